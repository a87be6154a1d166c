"""Properties of the protocol's parsers, and of the translation between the two conventions."""

import json
from contextlib import suppress
from random import Random
from urllib.parse import unquote

import httpx
from hypothesis import given
from hypothesis import strategies as st

from battlepy.common.errors import LoadError
from battlepy.game.grid import Grid, Result
from battlepy.game.rules import DEFAULT_RULES
from battlepy.game.target import ShotResult, Target
from battlepy.rest import protocol
from battlepy.seats.remote.address import base_url

grids = st.integers().map(lambda seed: Grid.random(Random(seed)))
cells = st.sampled_from(DEFAULT_RULES.cells)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 11) | st.floats() | st.text("AJKa015", max_size=3),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)
messages = st.fixed_dictionaries(
    dict.fromkeys(["gameId", "letter", "number", "result"], values)
    | {"grid": values | st.text("0123456", min_size=100, max_size=100)}
)


def encoded(message):
    return json.dumps(message).encode()


def test_a1_is_the_top_left():
    assert protocol.write_shot((0, 9)) == {"letter": "A", "number": 1}
    assert protocol.write_shot((9, 8)) == {"letter": "B", "number": 10}


@given(grids, cells)
def test_what_one_end_writes_the_other_reads(grid, cell):
    assert protocol.read_grid(encoded(protocol.write_start("g", grid)), DEFAULT_RULES) == grid
    assert protocol.read_shot(encoded(shot := protocol.write_shot(cell))) == cell
    assert protocol.shot_in_path(shot["letter"], str(shot["number"])) == cell


@given(st.binary() | messages.map(encoded))
def test_any_reply_is_read_or_refused(reply):
    with suppress(protocol.ProtocolError):
        assert DEFAULT_RULES.on_board(protocol.read_shot(reply))
    with suppress(protocol.ProtocolError):
        assert protocol.read_grid(reply, DEFAULT_RULES).all_placed
    with suppress(protocol.ProtocolError):
        assert protocol.read_game_id(reply).isascii()
    with suppress(protocol.ProtocolError):
        protocol.check_answer(reply, Result.HIT)
        assert repr(json.loads(reply)["result"]) == "1"


@given(st.text(max_size=2), st.text("0129 ²-", max_size=3))
def test_any_path_is_read_or_refused(letter, number):
    with suppress(protocol.ProtocolError):
        assert DEFAULT_RULES.on_board(protocol.shot_in_path(letter, number))
    with suppress(protocol.ProtocolError):
        assert str(protocol.result_in_path(number).value) == number


@given(st.text(min_size=1) | st.text("./%2E", min_size=1))
def test_game_id_survives_the_trip_in_a_path(game_id):
    path = protocol.SHOT.format(id=protocol.read_game_id(encoded({"gameId": game_id})))
    *_, sent, action = httpx.URL(path).raw_path.decode().split("/")
    assert (unquote(sent), action) == (game_id, "shot")


@given(st.text("a1:/@[]?#%. é-") | st.text())
def test_any_url_is_read_or_refused(tail):
    with suppress(LoadError):
        url = base_url(f"http://{tail}")
        assert url.host
        assert not (url.query or url.userinfo)


@given(grids, st.data())
def test_translator_turns_each_convention_into_the_other(grid, data):
    shots = data.draw(st.lists(st.sampled_from(list(grid.occupants())) | cells, min_size=30))
    outward, inward = protocol.ResultTranslator(), protocol.ResultTranslator()
    target = Target(grid)
    for shot in [*shots, *grid.occupants()]:
        ours = target.fire(shot)
        grid, theirs = grid.shoot(shot)
        assert outward.to_protocol(shot, ours) is theirs
        assert inward.from_protocol(shot, theirs) == ShotResult(ours.kind)
        assert inward.all_sunk == grid.all_sunk
