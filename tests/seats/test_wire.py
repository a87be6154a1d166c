"""What an agent's process sends back is parsed strictly."""

import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlepy import Grid, Rules
from battlepy.game.record import Fault, Reason
from battlepy.game.target import hit_results
from battlepy.sandbox.mailbox import READ_SIZE
from battlepy.seats import wire
from tests.strategies import coordinates, grids

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.sampled_from(list(Reason)),
    lambda values: st.lists(values, max_size=5),
)
notes = json_values.map(lambda value: wire.NOTE + wire.sized(json.dumps(value).encode()))
scraps = st.builds(bytes.__add__, st.sampled_from([b"", b"x", b"f", b"j"]), st.binary())


def read(data, rules=None):
    stream = io.BytesIO(b"" if isinstance(data, int) else data)
    start = data if isinstance(data, int) else stream.read(READ_SIZE)
    return wire.wire_for(rules or Rules()).read_reply(start, stream.read)


@settings(max_examples=500)
@given(notes | scraps | st.integers(-(2**37), 0) | st.integers(-(2**63), 2**63))
def test_any_bytes_are_a_well_formed_reply_or_garbled(data):
    with suppress(wire.GarbledError):
        match read(data):
            case Grid() as grid:
                assert len(grid.occupants()) == 17
            case wire.Ready(name, hints):
                assert len("".join([name, *hints]).encode()) < 10_000
            case wire.Failed(fault):
                assert fault.reason in Reason
            case reply:
                assert list(map(type, reply)) == [int, int]


@pytest.mark.parametrize(
    "data",
    [
        wire.DONE - 1,
        wire.DONE,
        wire.FLEET + b"\xff" * 20,
        wire.NOTE + b"\xff\xff\xff\xff",
        wire.NOTE + wire.sized(b"[" * 90_000),
        wire.NOTE + wire.sized(b"9" * 90_000),
        wire.write_shot((1, 1)) * 2,
    ],
    ids=[
        "overlapping fleet",
        "no fleet",
        "too many ships",
        "endless note",
        "deep note",
        "huge number",
        "two shots",
    ],
)
def test_forgery_is_garbled(data):
    with pytest.raises(wire.GarbledError):
        read(data)


@given(grids(), coordinates, coordinates, st.text(max_size=300))
def test_honest_replies_arrive_whole(grid, x, y, text):
    failed = wire.Failed(Fault(Reason.CLOCK, text, text), True)
    assert read(wire.wire_for(grid.rules).write_fleet(grid), grid.rules) == grid
    assert read(wire.write_shot((x, y))) == (x, y)
    assert read(wire.write_note(failed)) == failed


def test_hidden_ship_is_not_given_away_by_the_numbers():
    rules = Rules(hide_ship_names=True)
    assert len({wire.Wire(rules).turns[hit] for hit, _ in hit_results(rules)}) == 1


@given(st.randoms(use_true_random=True))
def test_largest_fleet_arrives_whole(generator):
    rules = Rules(26, 26, tuple((f"Ship {number}", 2) for number in range(35)))
    grid = Grid.random(generator, rules)
    assert read(wire.wire_for(rules).write_fleet(grid), rules) == grid
