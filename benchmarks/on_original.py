"""Plays a round robin on the original engine's bare `Game.playGame()` loop.

Arguments: the folder that holds its `battlePy` package, the games a match, and the agents.
"""

import os
import sys
from importlib import import_module
from itertools import combinations


def create(spec):
    module, _, argstring = spec.partition(" ")
    return import_module(module).Agent(argstring=argstring or None)


def main(engine, games, *specs):
    sys.path[:1] = [engine, os.getcwd()]
    game_class = import_module("battlePy.game").Game
    for pair in combinations(specs, 2):
        players = [create(spec) for spec in pair]
        for _ in range(int(games)):
            game = game_class(*players)
            game.playGame()
            if game.exception:
                sys.exit(f"a forfeit spoils the measure: {game.traceback}")
            players.reverse()


if __name__ == "__main__":
    main(*sys.argv[1:])
