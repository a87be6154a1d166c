"""Both environments and `PolicyPlayer` show just what the referee tells an agent's hooks."""

from dataclasses import replace
from itertools import product
from random import Random

import gymnasium
import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from battlepy import Grid, Player, Rules, play_game
from battlepy.game.rules import RulesError
from battlepy.policy import FIRST_SHIP, HIT, MISS, SUNK, PolicyPlayer
from tests import strategies

ID = "battlepy.gym:Battleship-v0"
SWITCHES = [
    naming | {"no_touching": no_touching, "fire_again": fire_again}
    for naming in ({}, {"hide_ship_names": True}, {"name_when_sunk": True})
    for no_touching, fire_again in product([False, True], repeat=2)
]


def refereed(rules, fleet_map, actions):
    """Plays a real game. Returns what the policy saw before each shot, and what it was told.

    That is one `(planes, mask, was_hit)` for the start, and one for each shot.
    """
    ships = [
        [(int(x), int(y)) for y, x in np.argwhere(fleet_map == ship + 1)]
        for ship in range(len(rules.fleet))
    ]
    Grid.of_cells(rules, ships)  # The fleet is legal.
    names = [] if rules.hide_ship_names else [name for name, _ in rules.fleet]
    blank = np.zeros((FIRST_SHIP + len(names), rules.height, rules.width), np.int8)
    seen, told = [], [(blank, np.ones(len(rules.cells), np.int8), None)]

    def mark(plane, shot, name):
        planes = told[-1][0]
        planes[plane, shot[1], shot[0]] = 1
        if name:
            planes[FIRST_SHIP + names.index(name), shot[1], shot[0]] = 1

    def note(shot, was_hit, name=None):
        planes, mask, _ = told[-1]
        told.append((planes.copy(), mask.copy(), was_hit))
        told[-1][1][shot[1] * rules.width + shot[0]] = 0
        if was_hit or not planes[HIT, shot[1], shot[0]]:
            mark(HIT if was_hit else MISS, shot, name)

    class Shooter(PolicyPlayer):
        def newGame(self):
            self.actions = iter(actions)

        def chooseAction(self, observation, mask):
            seen.append((observation, mask))
            return next(self.actions)

        def shotMissed(self, shot):
            note(shot, False)

        def shotHit(self, shot, shipName):
            super().shotHit(shot, shipName)
            self.last = shot
            note(shot, True, shipName)

        def shipSunk(self, shipName):
            mark(SUNK, self.last, shipName)

    class Victim(Player):
        def placeShips(self):
            for ship, cells in zip(self.ships, ships, strict=True):
                ship.locations = set(cells)

        def fireShot(self):
            return -1, -1

    record = play_game(Shooter, Victim, rules=rules)
    assert (record.ending, record.winner) == ("sunk", 0)
    assert len(seen) == len(told) - 1
    for (planes, mask), wanted in zip(seen, told, strict=False):
        assert_same(planes, mask, wanted)
    return told


def assert_same(planes, mask, wanted):
    assert planes.dtype == mask.dtype == np.int8
    assert np.array_equal(planes, wanted[0])
    assert np.array_equal(mask, wanted[1])


def shots_with_repeats(rules, generator):
    cells = range(len(rules.cells))
    actions = [*cells, *generator.choices(cells, k=len(cells) // 2)]
    generator.shuffle(actions)
    return actions


def expected_steps(rules, fleet_map, generator):
    """Each `(action, what is told, reward, terminated)` of one game, after its start."""
    actions = shots_with_repeats(rules, generator)
    start, *rest = refereed(rules, fleet_map, actions)
    steps = zip(actions, rest, strict=False)
    return start, [(action, told, told[2] - 1, told is rest[-1]) for action, told in steps]


def check_single(rules, seed):
    env, generator = gymnasium.make(ID, rules=rules), Random(seed)
    for game in range(2):
        planes, info = env.reset(seed=None if game else seed)
        start, steps = expected_steps(rules, env.unwrapped.fleet_map(), generator)
        assert_same(planes, info["action_mask"], start)
        for action, told, *outcome in steps:
            planes, reward, terminated, truncated, info = env.step(action)
            assert_same(planes, info["action_mask"], told)
            assert [reward, terminated, truncated] == [*outcome, False]


def check_vector(rules, seed, count=2):
    envs, generator = gymnasium.make_vec(ID, count, rules=rules), Random(seed)
    planes, info = envs.reset(seed=seed)
    waiting, started = [[] for _ in range(count)], [0] * count
    fresh = range(count)
    while True:
        for game in fresh:
            fleet_map = envs.unwrapped.fleet_map()[game]
            start, waiting[game] = expected_steps(rules, fleet_map, generator)
            assert_same(planes[game], info["action_mask"][game], start)
            started[game] += 1
        if min(started) > 2:
            return
        steps = [each.pop(0) if each else None for each in waiting]
        actions = [step[0] if step else generator.randrange(len(rules.cells)) for step in steps]
        planes, rewards, terminated, truncated, info = envs.step(actions)
        fresh = [game for game, step in enumerate(steps) if not step]
        assert not truncated.any()
        for game, step in enumerate(steps):
            assert (rewards[game], terminated[game]) == (step[2:] if step else (0, False))
            if step:
                assert_same(planes[game], info["action_mask"][game], step[1])


@pytest.mark.parametrize("check", [check_single, check_vector])
@pytest.mark.parametrize("switches", SWITCHES, ids=lambda on: "+".join(filter(on.get, on)))
@settings(max_examples=5)
@given(rules=strategies.rules().filter(lambda r: len(r.cells) < 300), seed=st.integers(0, 999))
def test_every_variant(check, switches, rules, seed):
    plain = {"hide_ship_names": False, "name_when_sunk": False, "clock": 600}
    try:
        rules = replace(rules, **plain | switches)
    except RulesError:
        reject()
    check(rules, seed)


@pytest.mark.parametrize("check", [check_single, check_vector])
def test_sea_battle_and_the_most_ships_on_the_largest_board(check):
    check(Rules.named("sea-battle", clock=600), 1)
    fleet = [("Longest", 26), *((f"Buoy {number}", 1) for number in range(34))]
    check(Rules(26, 26, fleet, clock=600), 1)
