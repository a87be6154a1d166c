"""The lines that the engine says, and those that it accepts."""

import re
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlepy import Rules, play_game
from battlepy.entries.locate import locate
from battlepy.game.explanation import read_explanations
from battlepy.game.grid import Grid, GridError
from battlepy.match.opening import open_agent
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from battlepy.seats.program.lines import MAX_ANSWER_BYTES, Lines, Reader, WrongLineError
from tests.languages.support import play_puppet, puppet

SMALL = Rules(width=3, height=2, fleet=(("Long Boat", 2), ("Raft", 1)), clock=60)
FLEET = "fleet 0 0 right 2 1 up"
RIVAL = """
def placeShips(self):
    self.ships[0].placeShip((1, 0), 3)
    self.ships[1].placeShip((0, 1), 0)
def newGame(self):
    self.cells = [(0, 1), (1, 1), (0, 0), (9, 9), (2, 0)]
"""
LINES = Lines(Rules())


def heard(folder, capsys, rules):
    """With `MS` for the time left, and `N` for a seed."""
    game = play_game(puppet(f"echo {FLEET}"), folder.agent("rival.py", RIVAL), rules=rules)
    assert (game.winner, game.faults) == (0, ())
    text = re.sub(r"(?m)^\[.*\] ", "", capsys.readouterr().err)
    return re.sub(
        r"(?m) (?:5\d{4}|60000)$", " MS", re.sub(r"seed \d+", "seed N", text)
    ).splitlines()


def test_a_game_as_a_program_hears_it(folder, capsys):
    assert heard(folder, capsys, SMALL)[1:] == [
        *("start", "seed N", "game MS"),
        *("turn none 0 -1 -1 MS", "turn miss 0 2 0 MS", "turn hit 1 -1 -1 MS"),
        *("turn sunk 1 0 0 MS", "news sunk 2 -1 -1 MS", "end won"),
    ]


@pytest.mark.parametrize(
    ("variant", "results"),
    [
        ("hide_ship_names", ["hit 0", "sunk 0", "sunk 0"]),
        ("name_when_sunk", ["hit 0", "sunk 1", "sunk 2"]),
        ("fire_again", ["hit 1", "sunk 1", "sunk 2"]),
    ],
)
def test_results_follow_the_variant(folder, capsys, variant, results):
    lines = heard(folder, capsys, replace(SMALL, **{variant: True}))
    assert re.findall(r"(?:hit|sunk) \d", " ".join(lines)) == results


def test_greeting_holds_the_rules_the_seed_and_the_argstring():
    lines = Lines(replace(SMALL, no_touching=True, fire_again=True))
    assert lines.greeting(2**31 + 7, "depth=3\nü", explaining=True).decode().splitlines() == [
        *("battlepy 1", "board 3 2", "ship 2 Long Boat", "ship 1 Raft"),
        *("rule no-touching", "rule fire-again", "seed 7", "args depth=3 ü", "explaining", "start"),
    ]


def test_program_is_told_where_its_random_fleet_lies(capsys):
    (game,) = play_puppet("echo")
    assert LINES.read_fleet(re.search("placed (.*)", capsys.readouterr().err)[1]) == game.fleets[0]


@pytest.mark.parametrize("way", ["crlf", "spaced", "pieces"])
def test_untidy_lines_play_as_tidy_ones(way):
    (game,) = play_puppet(way, rules=Rules(clock=60))
    assert not game.faults
    assert game.shots_by(0)[:12] == tuple((n % 10, n // 10) for n in range(12))


def test_shot_off_the_board_is_a_miss():
    (game,) = play_puppet("says fire -1 400")
    assert (game.faults, game.shots_by(0)[0]) == ((), (-1, 400))


@pytest.mark.parametrize(
    ("fleet", "reason", "words"),
    [
        ("fleet 0 0 right 1 0 up", "placement", "Raft"),
        ("fleet 2 0 right 0 1 up", "placement", "Long Boat"),
        ("fleet 0 0 right", "protocol", "'fleet 0 0 right'. (These rules have 2 ships"),
        ("fleet 0 0 east 2 1 up", "protocol", "X Y DIRECTION for each ship"),
    ],
)
def test_bad_fleet_forfeits(fleet, reason, words):
    forfeit = play_puppet(f"plain {fleet}", rules=SMALL)[0].forfeit
    assert forfeit.reason == reason
    assert words in forfeit.message


def test_remarks_explain_a_shot_and_a_wrong_heat_costs_nothing():
    def second_explanation(heat):
        source, options = locate(puppet(f"explains {heat}")), AgentOptions(SMALL, explain=True)
        with open_agent(source, options, 1, CapturedOutput(0)) as seat:
            seat.start()
            assert [seat.turn(None, (0, 0)) for _ in range(2)] == [(0, 0), (1, 0)]
            return read_explanations(seat.explanations(), SMALL)[2]

    heat = {(0, 0): 0, (1, 0): 1, (2, 0): 2.5, (0, 1): 3, (2, 1): 5}
    assert second_explanation("0 1 2.5 3 nan 5") == ("cell 1", heat)
    assert second_explanation("1 2") == ("cell 1; [heat needs a number for each cell]", {})
    assert not play_puppet("explains nonsense")[0].faults


def reader_of(data, size):
    pieces = (data[at : at + size] for at in range(0, len(data), size))
    return Reader(lambda: next(pieces, b""))


def outcome_of(data, size, due):
    understand = LINES.read_shot if due == "fire" else LINES.read_fleet
    try:
        return understand(reader_of(data, size).answer(due, lambda _, text: LINES.read_heat(text)))
    except (WrongLineError, GridError, EOFError) as error:
        assert len(str(error)) < 1500
        return type(error)


WORDS = ["fire", "FIRE", "fleet", "random", "explain", "heat", "up", "left", "nan", "1e999"]
WORDS += [
    "0",
    "7",
    "-1",
    "+3",
    "٣",
    "²",
    "1_0",
    "9" * 5000,
    "2147483648",
    "\0",
    "\x1b[2J",
    "\ufeff",
]
pieces = st.sampled_from([*WORDS, *" \t\r\n" * 3]).map(str.encode) | st.binary(max_size=3)
noise = st.lists(pieces, max_size=40).map(b" ".join)


@settings(max_examples=400)
@given(st.sampled_from(["fire", "fleet"]), st.booleans(), noise, st.integers(1, 9))
def test_any_bytes_give_a_move_or_a_fault_however_they_are_cut(due, starts_well, data, size):
    data = due.encode() * starts_well + b" " + data + b"\n"
    whole = outcome_of(data, len(data), due)
    assert outcome_of(data, size * (1 + len(data) // 500), due) == whole
    if type(whole) is tuple:
        assert [type(number) is int and abs(number) <= 2**31 for number in whole] == [True, True]


@given(
    st.tuples(*[st.integers(-99, 99)] * 2),
    st.lists(st.text(" \t", min_size=1, max_size=3), min_size=3, max_size=3),
    st.sampled_from(["", "\ufeff", "\r\n", "explain why not\n"]),
    st.sampled_from(["fire", "Fire"]),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(1, 30),
)
def test_shot_is_read_however_it_is_written(shot, gaps, before, word, end, size):
    line = f"{before}{word}{gaps[0]}{shot[0]}{gaps[1]}{shot[1]}{gaps[2]}{end}"
    assert outcome_of(line.encode(), size, "fire") == shot


@given(st.integers())
def test_any_fleet_is_read_as_it_is_told(seed):
    grid = Grid.random(Random(seed))
    assert outcome_of(LINES.placed(grid).replace(b"placed", b"fleet"), 7, "fleet") == grid


def test_answer_has_a_limit_that_remarks_count_against():
    remark = b"explain " + b"x" * (MAX_ANSWER_BYTES // 2) + b"\n"
    assert outcome_of(remark + b"fire 1 2\n", 4096, "fire") == (1, 2)
    assert outcome_of(remark * 2 + b"fire 1 2\n", 4096, "fire") is WrongLineError
