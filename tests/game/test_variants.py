"""--no-touching, --fire-again and --rules sea-battle."""

from collections import Counter
from itertools import combinations, pairwise, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import Grid, Player, Rules, play_game, play_match
from battlepy.game.grid import Result, TouchingError
from battlepy.ship import RIGHT, UP
from battlepy.store.match_arrays import ArrayReader
from battlepy.store.outcomes import outcomes
from battlepy.store.reading import open_results

SEA_BATTLE = Rules.named("sea-battle")


def are_apart(fleet):
    return all(
        max(abs(x - other_x), abs(y - other_y)) > 1
        for one, other in combinations(fleet, 2)
        for (x, y), (other_x, other_y) in product(one.cells, other.cells)
    )


@pytest.mark.parametrize(
    ("width", "height", "sizes", "keep"),
    [
        (4, 3, (1, 3, 1), 0),
        (4, 4, (2, 2, 3), 0),
        (3, 3, (1, 1, 1, 1), 0),
        (7, 1, (2, 1), 0),
        (5, 4, (3, 2, 1), 1),
    ],
)
def test_every_fleet_without_touching_is_equally_likely(width, height, sizes, keep):
    rules = Rules(
        width, height, [(f"s{n}", size) for n, size in enumerate(sizes)], no_touching=True
    )
    kept = [rules.placements[0][6] if keep else None, *[None] * (len(sizes) - 1)]
    choices = [
        [place] if place else every for place, every in zip(kept, rules.placements, strict=True)
    ]
    legal = set(filter(are_apart, product(*choices)))
    draw, random, drawn = rules.fleet_drawer(kept), Random(1).random, Counter()
    for _ in range(60 * len(legal)):
        while not (fleet := draw(random)):
            pass
        drawn[fleet] += 1
    assert set(drawn) == legal
    chi_square = sum((count - 60) ** 2 / 60 for count in drawn.values())
    assert chi_square < len(legal) + 4 * (2 * len(legal)) ** 0.5


@given(st.integers())
def test_sea_battle_fleet_is_whole_and_apart(seed):
    fleet = Grid.random(Random(seed), SEA_BATTLE).placements
    assert [len(ship.cells) for ship in fleet] == [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]
    assert are_apart(fleet)


def test_ships_that_meet_at_a_corner_are_illegal_for_grid_agent_and_referee():
    rules = Rules(4, 4, [("Sloop", 2), ("Canoe", 2)], no_touching=True)
    with pytest.raises(TouchingError, match="Canoe touches Sloop"):
        Grid(rules).place("Sloop", (0, 0), RIGHT).place("Canoe", (2, 1), UP)
    answers = set()

    class Agent(Player):
        def placeShips(self):
            self.ships[0].placeShip((0, 0), RIGHT)
            for column in (3, 2):
                self.ships[1].placeShip((column, 1), UP)
                answers.add((column, self.isShipPlacedLegally(self.ships[1])))

    assert "touches" in play_game(Agent, "samples.follower", rules=rules).forfeit.message
    assert answers == {(3, True), (2, False)}


@pytest.mark.parametrize("trust", [False, True])
def test_hit_earns_another_shot_and_the_opponent_hears_each_in_order(folder, capsys, trust):
    methods = """
        def shotHit(self, shot, name): print(0, *shot)
        def shotMissed(self, shot): print(0, *shot)
        def opponentShot(self, shot): print(1, *shot)
    """
    folder.agent("bot.py", methods)
    rules = Rules(fire_again=True)
    games = list(play_match("bot", "samples.hunt_target", 4, rules=rules, seed=1, trust=trust))
    heard = [line.partition("] ")[2] for line in capsys.readouterr().err.splitlines()]
    moves = [list(game.moves()) for game in games]
    assert heard == [f"{m.side} {m.shot[0]} {m.shot[1]}" for game in moves for m in game]
    for game, played in zip(games, moves, strict=True):
        assert (played[-1].side, played[-1].grid.all_sunk) == (game.winner, True)
        assert game.shots_by(0) == tuple(move.shot for move in played if move.side == 0)
        for move, following in pairwise(played):
            assert (move.side == following.side) == (move.result is not Result.MISS)


def test_failing_on_a_hit_that_earns_another_shot_is_the_hearers_forfeit(folder):
    folder.agent(
        "bot.py", "def opponentShot(self, shot): assert not any(s.hits for s in self.ships)"
    )
    game = play_game("bot", "samples.density", rules=Rules(fire_again=True), seed=1)
    assert (game.winner, game.forfeit.hook, game.late_faults) == (1, "opponentShot", ())


@pytest.mark.parametrize("board", ["10x10", "20x13"])
def test_sea_battle_is_saved_and_counted_by_who_really_fired(folder, board):
    agents = "--p1", "samples.hunt_target", "--p2", "samples.depth_first"
    folder.run(
        "battle",
        *agents,
        "--rules",
        "Sea-Battle",
        "--board",
        board,
        "--games",
        6,
        "--save",
        "run.db",
        "--report",
        "page.html",
    )
    with open_results("run.db") as results:
        (match,) = results.matches()
        assert results.settings.options.rules.fleet == SEA_BATTLE.fleet
        shots = [len(game.shots_by(game.winner)) for game in results.games(1)]
        assert [outcome.shots for outcome in outcomes(results, match)] == shots
        assert ArrayReader(results, 10).read(match).shots.tolist() == shots
    assert sum(side.shots_to_win for side in match.tally.sides) == sum(shots)
    assert "with --rules sea-battle" in folder.run("battle", "--save", "run.db", code=2).stderr


def test_check_and_score_play_by_the_variants(folder):
    options = "--rules", "sea-battle", "--games", 4, "--seed", 1
    assert folder.json("check", "samples.hunt_target", *options)["passed"]
    assert folder.json("score", "samples.hunt_target", *options)["agents"][0]["sunk"] == 4


@pytest.mark.parametrize("rule", ["--no-touching", "--fire-again"])
def test_url_is_refused_a_rule_that_its_protocol_lacks(folder, rule):
    assert rule in folder.run("battle", "--p1", "http://127.0.0.1:1", rule, code=2).stderr
