"""`samples.random_player`, written on the API that the original engine has."""

import random

import light


class Agent(light.Agent):
    def newGame(self):
        pass

    def fireShot(self):
        return random.choice(light.CELLS)
