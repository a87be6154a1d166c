"""Steps a second of the training environments, beside POPGym's Battleship.

    pip install popgym
    python -m benchmarks.gym

Every game is played on 10x10 with the standard fleet, by firing at the cells in a shuffled order.
Choosing the actions is not timed. Resets are, and the step that only resets a game is not counted.
"""

import argparse
from itertools import cycle, islice
from statistics import median
from time import perf_counter

import gymnasium
import numpy as np
import popgym  # noqa: F401 (it registers its environments)

from battlepy import Rules

OURS, THEIRS = "battlepy.gym:Battleship-v0", "popgym-BattleshipMedium-v0"
AREA = 100


def single(env, actions, steps):
    """A function that plays so many steps, and returns its steps a second."""
    env.reset(seed=0)
    shots = cycle(actions)

    def play():
        started = perf_counter()
        for action in islice(shots, steps):
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps / (perf_counter() - started)

    return play


def vector(count, steps, **options):
    envs = gymnasium.make_vec(OURS, count, **options)
    envs.reset(seed=0)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(AREA), (count, 1)), axis=1)
    shots = cycle(orders.T.copy())

    def play():
        endings = []
        started = perf_counter()
        for actions in islice(shots, steps):
            _, _, terminated, _, _ = envs.step(actions)
            endings.append(terminated)
        seconds = perf_counter() - started
        return (steps * count - np.count_nonzero(endings)) / seconds

    return play


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    order = np.random.default_rng(0).permutation(AREA).tolist()
    pairs = [divmod(cell, 10) for cell in order]

    def theirs():
        env = gymnasium.make(THEIRS)
        env.unwrapped.ship_sizes = list(Rules().sizes)
        return env

    # The first is the yardstick. They take turns, so that other load affects them equally.
    players = {
        "POPGym, unwrapped": single(theirs().unwrapped, pairs, 100_000),
        "BattlePy, unwrapped": single(gymnasium.make(OURS).unwrapped, order, 100_000),
        "POPGym, by make": single(theirs(), pairs, 100_000),
        "BattlePy, by make": single(gymnasium.make(OURS), order, 100_000),
        "1,024 by make_vec": vector(1024, 2000),
        "1,024, names hidden": vector(1024, 2000, rules=Rules(hide_ship_names=True)),
        "1,024, sea-battle": vector(1024, 200, rules="sea-battle"),
        "1,024, the champion's fleets": vector(1024, 200, fleets="samples.champion"),
    }
    rates = [[play() for play in players.values()] for _ in range(rounds)]
    medians = [median(column) for column in zip(*rates, strict=True)]
    for name, rate in zip(players, medians, strict=True):
        print(f"{name:<30}{rate / 1e6:6.2f} million steps a second {rate / medians[0]:6.2f}x")


if __name__ == "__main__":
    main()
