"""The champion: it never forfeits, it repeats for a seed, and each of its ideas works."""

import random
from statistics import fmean

import pytest

from battlepy import LoadError, Player, Rules, play_game, play_match
from battlepy.authoring.score import score_agents
from battlepy.game.grid import Result
from battlepy.testing import next_shot
from samples.champion import Champion
from samples.champion.ideas import Idea
from tests.samples.test_samples import BOARDS, fleet_of

CHAMPION = "samples.champion"
ODD_BOARDS = BOARDS | {"largest": (26, 26, [26, 9, 5, 2])}
PATIENT = Rules(clock=60)  # so that a slow machine plays the same games
# For each switch: an opponent that its idea applies to, enough games, and what it changes first.
FIRST_CHANGES = {
    "lattice": ("learner", 2, "shots"),
    "endgame": ("learner", 12, "shots"),
    "prior": ("edge_hugger", 5, "shots"),
    "recall": ("fixed_fleet 5", 15, "shots"),
    "spacing": ("spacer", 25, "shots"),
    "hiding": ("learner", 1, "fleet"),
    "bandit": ("learner", 8, "fleet"),
    "encore": ("spacer", 8, "fleet"),
}


class Unruly(Player):
    """Fires off the board and repeats itself, and forfeits at any point of most games."""

    def placeShips(self):
        if random.random() < 0.2:
            raise RuntimeError("no fleet")
        self.placeShipsRandomly()

    def fireShot(self):
        if random.random() < 0.05:
            raise RuntimeError("no shot")
        return random.randint(-2, self.boardWidth + 1), random.randint(-2, self.boardHeight + 1)


def play(opponent, games, rules=PATIENT, champion=CHAMPION):
    records = list(play_match(champion, opponent, games, seed=1, rules=rules, trust=True))
    for record in records:
        shots = record.shots_by(0)
        assert [fault for side, fault in record.faults if side == 0] == []
        assert len(set(shots) & set(rules.cells)) == len(shots)
    return records


def win_rate(records):
    return fmean(record.winner == 0 for record in records)


def shots_to_win(records):
    return fmean(len(record.shots_by(0)) for record in records if record.winner == 0)


def mean_shots(games, rules):
    [score] = score_agents(CHAMPION, games=games, seed=1, rules=rules, trust=True).scores
    assert score.sunk == games
    return score.mean.value


@pytest.mark.parametrize("hidden", [False, True], ids=["named", "hidden"])
@pytest.mark.parametrize("board", ODD_BOARDS)
def test_it_fires_only_new_shots_on_any_board(board, hidden):
    width, height, sizes = ODD_BOARDS[board]
    rules = Rules(width, height, fleet_of(sizes), clock=60, hide_ship_names=hidden)
    assert not any(record.faults for record in play("samples.hunt_target", 2, rules=rules))


def test_it_outlasts_wild_shots_and_early_forfeits():
    records = play(Unruly, 40)
    assert win_rate(records) == 1
    assert {bool(record.shots) for record in records} == {False, True}


def test_it_still_sinks_the_fleet_when_its_time_is_nearly_up(monkeypatch):
    monkeypatch.setattr(Player, "timeLeft", 0.001)
    records = play("samples.random_player", 20)
    assert win_rate(records) == 1
    assert 50 < shots_to_win(records) < 80


def test_a_seed_gives_the_same_games_in_the_sandbox_and_out():
    sandboxed = play_match(CHAMPION, "samples.density", 15, seed=1, rules=PATIENT)
    assert list(sandboxed) == play("samples.density", 15)


def test_an_unknown_switch_is_refused_with_the_choices():
    with pytest.raises(LoadError, match=r"unknown switch 'no-luck'.*no-lattice"):
        play_game(f"{CHAMPION} no-luck", "samples.density", trust=True)


@pytest.mark.parametrize("hidden", [False, True], ids=["named", "hidden"])
def test_it_sinks_uniform_fleets_in_few_shots(hidden):
    assert mean_shots(50, Rules(clock=60, hide_ship_names=hidden)) < 47.5


def test_without_names_it_sees_that_a_sunk_pair_leaves_a_third_hit_unexplained():
    hits = {"Patrol Boat": [(0, 0), (1, 0)], "Carrier": [(2, 0)]}
    shot = next_shot(CHAMPION, hits=hits, rules=Rules(hide_ship_names=True))
    assert shot in {(3, 0), (4, 0), (2, 1), (2, 2)}


@pytest.mark.parametrize(
    ("opponent", "least"),
    [
        ("samples.density", 0.75),
        ("samples.hunt_target", 0.65),
        ("benchmarks.sparring.learner", 0.55),
        ("benchmarks.sparring.cold_placer", 0.8),
    ],
)
def test_it_wins_a_short_match(opponent, least):
    assert win_rate(play(opponent, 60)) >= least


@pytest.mark.parametrize(
    ("opponent", "games", "most"),
    [("fixed_fleet", 15, 18), ("fixed_fleet 5", 40, 23), ("edge_hugger", 40, 28)],
)
def test_it_learns_where_ships_lie(opponent, games, most):
    assert shots_to_win(play(f"benchmarks.sparring.{opponent}", games)[-10:]) < most


def test_it_learns_that_ships_never_touch():
    records = play("benchmarks.sparring.spacer", 90)[-20:]
    beside_a_wreck = 0
    for record in records:
        wrecks = set()
        for move in record.moves():
            if move.side == 0:
                x, y = move.shot
                beside_a_wreck += bool(wrecks & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)})
                if move.result is Result.SUNK:
                    wrecks |= {c for c in move.grid.hits if move.grid.ship_at(c) == move.ship}
    assert beside_a_wreck < len(records) / 2


def play_with(switches, opponent, games):
    """A spec's text is part of the seed, so this gives the switches without changing the spec."""

    class Switched(Champion):
        def initPlayer(self):
            super().initPlayer(argstring=switches)

    return play(f"benchmarks.sparring.{opponent}", games, champion=Switched)


@pytest.mark.parametrize("idea", Idea)
def test_each_switch_changes_its_own_part_of_play(idea):
    opponent, games, part = FIRST_CHANGES[idea]
    usual, switched = (play_with(words, opponent, games) for words in ("", f"no-{idea}"))
    changes = [pair for pair in zip(usual, switched, strict=True) if pair[0] != pair[1]]
    assert changes
    one, other = changes[0]
    assert ("shots" if one.fleets == other.fleets else "fleet") == part


def test_only_a_switch_changes_the_games():
    assert play_with("", "spacer", 5) == play_with(" ", "spacer", 5)


def test_with_every_switch_in_its_spec_it_learns_nothing():
    spec = " ".join([CHAMPION, *(f"no-{idea}" for idea in FIRST_CHANGES)])
    records = play("benchmarks.sparring.fixed_fleet", 15, champion=spec)
    assert fmean(len(record.shots_by(0)) for record in records[-10:]) > 30
