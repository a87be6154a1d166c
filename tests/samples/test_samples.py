"""The ladder of samples: each shoots as its idea promises, under any rules."""

from itertools import pairwise, product
from random import Random

import pytest

from battlepy import Grid, Rules, play_match
from battlepy.authoring.score import score_agents
from battlepy.game.record import Ending
from battlepy.testing import next_shot, play_against
from samples.champion import Champion
from samples.density import Density

LADDER = ["rando_shotdrissian", "follower", "depth_first", "hunt_target", "density"]
BOARDS = {
    "one cell": (1, 1, [1]),
    "one column": (1, 12, [4, 2, 1]),
    "crowded": (5, 5, [5, 4, 3, 3, 2]),
    "35 ships": (26, 14, [1, 1, 1, 2, 3] * 7),
}


VARIANTS = {
    "name when sunk": Rules(clock=60, name_when_sunk=True),
    "no touching": Rules(clock=60, no_touching=True),
    "fire again": Rules(clock=60, fire_again=True),
    "sea battle": Rules.named("sea-battle", clock=60),
    "sea battle, named when sunk": Rules.named("sea-battle", clock=60, name_when_sunk=True),
}
STEPS = (-1, 0, 1)
INFORMED = ["density", "champion"]


def fleet_of(sizes):
    return tuple((f"Ship {number}", size) for number, size in enumerate(sizes))


def mean_shots(games, **rules):
    specs = [f"samples.{name}" for name in LADDER]
    scoring = score_agents(*specs, games=games, seed=1, rules=Rules(**rules), trust=True)
    assert [score.sunk for score in scoring.scores] == [games] * len(LADDER)
    return {name: score.mean for name, score in zip(LADDER, scoring.scores, strict=True)}


def test_each_rung_needs_fewer_shots_than_the_one_below():
    means = mean_shots(500)
    assert all(lower.low > higher.high for lower, higher in pairwise(means.values()))
    assert means["depth_first"].low < 60
    assert means["hunt_target"].low < 52
    assert means["density"].low < 44.8


def test_ladder_keeps_its_order_with_hidden_names():
    means = mean_shots(200, hide_ship_names=True)
    assert all(lower.value > higher.value for lower, higher in pairwise(means.values()))


@pytest.mark.parametrize("hidden", [False, True], ids=["named", "hidden"])
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("sample", LADDER)
def test_sample_fires_only_new_shots_on_any_board(sample, board, hidden):
    width, height, sizes = BOARDS[board]
    rules = Rules(width, height, fleet_of(sizes), clock=60, hide_ship_names=hidden)
    spec = f"samples.{sample}"
    for record in play_match(spec, "samples.random_player", 2, seed=1, rules=rules, trust=True):
        shots = record.shots_by(0)
        assert not record.faults
        assert len(set(shots) & set(rules.cells)) == len(shots)


@pytest.mark.parametrize("sample", LADDER[1:])
def test_sample_fires_next_to_a_hit(sample):
    shot = next_shot(f"samples.{sample}", hits=[(4, 4)])
    assert shot in {(3, 4), (5, 4), (4, 3), (4, 5)}


@pytest.mark.parametrize("sample", LADDER[2:])
def test_sample_turns_round_at_the_end_of_a_line(sample):
    shot = next_shot(f"samples.{sample}", hits={"Destroyer": [(4, 4), (5, 4)]}, misses=[(6, 4)])
    assert shot == (3, 4)


def test_density_opens_in_the_middle_and_breaks_ties_at_random():
    openings = {next_shot("samples.density", seed=seed) for seed in range(20)}
    assert openings == {(4, 4), (4, 5), (5, 4), (5, 5)}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("sample", ["random_player", *LADDER, "champion"])
def test_sample_plays_every_variant_without_a_forfeit(sample, variant):
    match = play_match(
        f"samples.{sample}", "samples.follower", 4, seed=1, rules=VARIANTS[variant], trust=True
    )
    assert [(record.ending, record.faults) for record in match] == [(Ending.SUNK, ())] * 4


@pytest.mark.parametrize("variant", ["no touching", "sea battle"])
@pytest.mark.parametrize("sample", INFORMED)
def test_sample_never_fires_where_a_ship_would_touch_another(sample, variant):
    rules = VARIANTS[variant]
    for seed in range(5):
        grid = Grid.random(Random(seed), rules)
        game = play_against(f"samples.{sample}", grid, seed=seed)
        water = set()
        for number, (x, y) in enumerate(game.shots, 1):
            assert (x, y) not in water
            if (ship := grid.ship_at((x, y))) is not None:
                water |= set(product((x - 1, x + 1), (y - 1, y + 1)))
                cells = grid.cells_of(ship)
                if set(cells) <= set(game.shots[:number]):
                    water |= {(a + i, b + j) for a, b in cells for i, j in product(STEPS, STEPS)}


@pytest.mark.parametrize("sample", INFORMED)
def test_the_name_of_a_sunk_ship_shows_that_a_hit_belongs_to_another(sample):
    """Three hits in a row end in a sinking. Unnamed, that would most likely be a ship of three."""
    hits = {"Carrier": [(2, 0)], "Patrol Boat": [(1, 0), (0, 0)]}
    shot = next_shot(f"samples.{sample}", hits=hits, rules=VARIANTS["name when sunk"])
    assert shot in {(3, 0), (4, 0), (2, 1), (2, 2)}


@pytest.mark.parametrize("sample", [Density, Champion])
def test_explaining_covers_every_open_cell_and_changes_no_shot(sample):
    def shots_and_heat(explaining):
        heats = []

        class Explaining(sample):
            isExplaining = explaining

            def explain(self, text, heat):
                heats.append(heat)

        return play_against(Explaining, rules=Rules(clock=60)).shots, heats

    shots, heats = shots_and_heat(True)
    assert shots_and_heat(False) == (shots, [])
    assert [len(heat) for heat in heats] == list(range(100, 100 - len(shots), -1))
    assert all(heat[shot] > 0 for shot, heat in zip(shots, heats, strict=True))
    assert sample is Density or sum(heats[0].values()) == pytest.approx(17)
