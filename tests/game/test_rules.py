"""The rules, as agents meet them."""

from contextlib import suppress
from copy import deepcopy
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import Grid, Player, Rules, play_game, play_match
from battlepy.game.grid import Result
from battlepy.game.record import Ending
from battlepy.game.rules import RulesError, format_fleet, parse_board, parse_fleet
from battlepy.ship import RIGHT
from tests.strategies import records

SMALL = Rules(3, 2, [("Boat", 2)])
HOOKS = ("newGame", "shotHit", "shotMissed", "shipSunk", "opponentShot", "gameWon", "gameLost")
WINNING, LOSING = [(0, 0), (1, 0)], [(2, 1)]


def scripted(shots, log=None, **overrides):
    """An agent whose boat is at (0, 0) and (1, 0). It repeats its last shot."""
    log = [] if log is None else log

    class Agent(Player):
        def placeShips(self):
            self.shots = list(shots)
            self.ships[0].placeShip((0, 0), RIGHT)

        def fireShot(self):
            log.append(("fireShot",))
            return self.shots.pop(0) if len(self.shots) > 1 else self.shots[0]

    for hook in HOOKS:
        setattr(Agent, hook, lambda self, *given, hook=hook: log.append((hook, *given)))
    return type("Agent", (Agent,), overrides)


def fail(self, *_):
    raise ValueError("oops")


def test_hooks_come_in_the_manuals_order_for_the_last_shot_too():
    winner, loser = [], []
    play_game(scripted(WINNING, winner), scripted(LOSING, loser), rules=SMALL)
    assert winner == [
        *[("newGame",), ("fireShot",), ("shotHit", (0, 0), "Boat"), ("opponentShot", (2, 1))],
        *[("fireShot",), ("shotHit", (1, 0), "Boat"), ("shipSunk", "Boat"), ("gameWon",)],
    ]
    assert loser == [
        *[("newGame",), ("opponentShot", (0, 0)), ("fireShot",), ("shotMissed", (2, 1))],
        *[("opponentShot", (1, 0)), ("gameLost",)],
    ]


def test_sides_take_turns_to_fire_first():
    games = list(play_match(scripted(WINNING), scripted(WINNING), 4, rules=SMALL))
    assert [(game.first, game.winner) for game in games] == [(0, 0), (1, 1)] * 2


def test_repeats_and_shots_off_the_board_are_misses_and_only_repeats_reach_the_opponent():
    shots, mine, theirs = [(0, 0), (0, 0), (-1, 7), (1, 0)], [], []
    play_game(scripted(shots, mine), scripted(LOSING, theirs), rules=SMALL)
    assert [call[1] for call in mine if call[0] == "shotMissed"] == [(0, 0), (-1, 7)]
    assert [call[1] for call in theirs if call[0] == "opponentShot"] == [(0, 0), (0, 0), (1, 0)]


def test_hidden_ship_names_are_none():
    log, rules = [], Rules(3, 2, SMALL.fleet, hide_ship_names=True)
    play_game(scripted(WINNING, log), scripted(LOSING), rules=rules)
    assert {("shotHit", (1, 0), None), ("shipSunk", None)} <= set(log)


def test_with_name_when_sunk_only_the_sinking_is_named():
    log, rules = [], Rules(3, 2, SMALL.fleet, name_when_sunk=True)
    play_game(scripted(WINNING, log), scripted(LOSING), rules=rules)
    told = [call for call in log if call[0] in ("shotHit", "shipSunk")]
    assert told == [("shotHit", (0, 0), None), ("shotHit", (1, 0), None), ("shipSunk", "Boat")]


def test_the_two_rules_for_names_cannot_be_combined():
    with pytest.raises(RulesError, match="Give only one"):
        Rules(hide_ship_names=True, name_when_sunk=True)


@pytest.mark.parametrize(
    ("rule", "attribute"),
    [("hide_ship_names", "hideShipNames"), ("name_when_sunk", "nameWhenSunk")],
)
def test_an_agent_reads_each_rule_from_current_game(rule, attribute):
    read = []

    class Reader(scripted(WINNING)):
        def initPlayer(self):
            read.append(getattr(self.currentGame, attribute))

    for on in (False, True):
        play_game(Reader, scripted(LOSING), rules=Rules(3, 2, SMALL.fleet, **{rule: on}))
    assert read == [False, True]


def test_draw_comes_after_twenty_shots_a_cell_and_calls_no_verdict():
    log = []
    game = play_game(scripted(LOSING, log), scripted(LOSING, log), rules=SMALL)
    assert (game.ending, game.winner, len(game.shots)) == (Ending.DRAW, None, 240)
    assert log.count(("shotMissed", (2, 1))) == log.count(("opponentShot", (2, 1))) == 240
    assert not {("gameWon",), ("gameLost",)} & set(log)


@pytest.mark.parametrize(
    "shot", [[1, 0], (1.0, 0.0), (np.int8(1), np.uint64(0)), np.array([1, 0]), (True, False)]
)
def test_any_pair_of_whole_numbers_is_a_shot_and_reaches_hooks_as_ints(shot):
    log = []
    assert play_game(scripted([(0, 0), shot], log), scripted(LOSING), rules=SMALL).winner == 0
    assert repr(log[-3]) == "('shotHit', (1, 0), 'Boat')"


@pytest.mark.parametrize(
    "shot", [None, "A5", "12", (1.5, 2), (2**31, 0), (1, 2, 3), (float("nan"), 0), {1, 2}, ("1", 2)]
)
def test_anything_else_forfeits_and_shows_the_value(shot):
    game = play_game(scripted([shot]), scripted(LOSING), rules=SMALL)
    assert (game.winner, game.forfeit.reason) == (1, "bad_shot")
    assert repr(shot) in game.forfeit.message


@pytest.mark.parametrize("hook", ["placeShips", "fireShot", *HOOKS[:-1]])
def test_exception_in_any_hook_hands_the_game_to_an_opponent_who_hears_so(hook):
    log = []
    failing = scripted([(2, 1), *WINNING], **{hook: fail})
    game = play_game(failing, scripted(LOSING, log), rules=SMALL)
    assert (game.winner, game.forfeit.reason) == (1, "exception")
    assert 'raise ValueError("oops")' in game.forfeit.traceback
    assert "local.py" not in game.forfeit.traceback
    assert [call for call in log if call[0].startswith("game")] == [("gameWon",)]


def test_exception_in_game_lost_is_reported_and_changes_nothing():
    game = play_game(scripted(WINNING), scripted(LOSING, gameLost=fail), rules=SMALL)
    assert (game.winner, game.ending) == (0, Ending.SUNK)
    assert [(side, fault.reason) for side, fault in game.late_faults] == [(1, "exception")]


def test_first_failure_loses_when_both_fail():
    failing = scripted(WINNING, newGame=fail)
    assert [game.winner for game in play_match(failing, failing, 2, rules=SMALL)] == [1, 0]


def test_placement_is_retried_with_the_same_ships_and_forfeits_after_100():
    seen = []

    def place(self):
        seen.append(self.ships[0])
        self.ships[0].placeShip((2, 0), RIGHT)
        assert not self.isShipPlacedLegally(self.ships[0])

    one, _ = play_match(scripted(WINNING, placeShips=place), scripted(WINNING), 2, rules=SMALL)
    assert one.forfeit.reason == "placement"
    assert "Boat is off the 3x2 board at (3, 0)" in one.forfeit.message
    assert (len(seen), len(set(seen))) == (200, 2)


def test_ships_show_their_hits_but_changing_them_moves_nothing():
    states = []

    def dodge(self, shot):
        states.append((set(self.ships[0].hits), self.ships[0].isSunk()))

    def flee(self, shot):
        self.ships[0].placeShip((0, 1), RIGHT)
        self.ships.clear()

    play_game(scripted(WINNING), scripted(LOSING, opponentShot=dodge), rules=SMALL)
    assert states == [({(0, 0)}, False), ({(0, 0), (1, 0)}, True)]
    game = play_game(scripted(WINNING), scripted(LOSING, shotMissed=flee), rules=SMALL)
    assert (game.winner, game.ending) == (0, Ending.SUNK)


def test_copies_that_an_agent_swaps_in_are_its_fleet():
    hits = []

    def place(self):
        self.shots, self.ships = LOSING, deepcopy(self.ships)
        self.ships[0].placeShip((0, 0), RIGHT)

    agent = scripted(
        LOSING, placeShips=place, gameLost=lambda self: hits.extend(self.ships[0].hits)
    )
    assert play_game(scripted(WINNING), agent, rules=SMALL).ending == Ending.SUNK
    assert sorted(hits) == WINNING


def test_instance_is_the_agents_own():
    class Wilful(Player):
        def __init__(self):
            self._game = self._shot = self.timeLeft = self.boardWidth = "mine"

        def placeShips(self):
            self.ships.reverse()
            self.placeShipsRandomly()

        def fireShot(self):
            assert self.timeLeft == self.boardWidth == "mine"
            return 0, 0

    games = list(play_match(Wilful, "samples.hunt_target", 2))
    assert [(game.winner, game.ending) for game in games] == [(1, Ending.SUNK)] * 2


def test_current_game_holds_the_rules_and_nothing_else():
    views = []
    agent = scripted(WINNING, newGame=lambda self: views.append(self.currentGame))
    play_game(agent, scripted(LOSING), rules=SMALL)
    assert views[0]._asdict() == {
        "boardWidth": 3,
        "boardHeight": 2,
        "shipSpecs": [("Boat", 2)],
        "hideShipNames": False,
        "nameWhenSunk": False,
        "noTouching": False,
        "fireAgain": False,
    }


@given(records())
def test_referee_agrees_with_the_grid(record):
    moves = list(record.moves())
    assert not any(move.grid.all_sunk for move in moves[:-1])
    if record.winner is None:
        assert len(record.shots) == 2 * record.fleets[0].rules.shot_limit
        assert not moves[-1].grid.all_sunk
    else:
        assert (moves[-1].side, moves[-1].result) == (record.winner, Result.SUNK)
        assert moves[-1].grid.all_sunk


def test_board_and_fleet_may_be_typed_loosely():
    assert parse_board(" 12 X 8 ") == (12, 8)
    assert parse_fleet(" Canoë : 2 , Big Boat:3,") == (("Canoë", 2), ("Big Boat", 3))


@pytest.mark.parametrize("text", ["Carrier:5 Canoe:2", "Carrier:5;Canoe:2"])
def test_ships_with_no_comma_between_are_not_taken_for_one(text):
    with pytest.raises(RulesError, match="Put a comma between them"):
        parse_fleet(text)


@pytest.mark.parametrize(
    "wrong", [{"fleet": [5, 4]}, {"fleet": "A:2"}, {"width": "8"}, {"fire_again": "no"}]
)
def test_a_rule_of_the_wrong_type_is_refused_and_quoted(wrong):
    with pytest.raises(RulesError) as refusal:
        Rules(**wrong)
    assert repr(*wrong.values()) in str(refusal.value)


def test_a_fleet_may_be_a_dict():
    assert Rules(3, 2, {"Boat": 2}) == SMALL


@given(st.text("0123456789xX :,-ab\n²٣", max_size=12))
def test_any_text_is_a_board_or_fleet_or_is_refused(text):
    with suppress(RulesError):
        assert parse_board("x".join(map(str, parse_board(text)))) == parse_board(text)
    with suppress(RulesError):
        assert parse_fleet(format_fleet(parse_fleet(text))) == parse_fleet(text)


@given(st.integers(-1, 27), st.integers(-1, 27), st.lists(st.integers(-1, 9), max_size=3))
def test_any_rules_can_be_played_or_are_refused(width, height, sizes):
    with suppress(RulesError):
        rules = Rules(width, height, [(f"Ship {n}", size) for n, size in enumerate(sizes)])
        assert len(Grid.random(Random(1), rules).occupants()) == sum(sizes) > 0
