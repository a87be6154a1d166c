"""Forfeits every game."""

import light


class Agent(light.Agent):
    def opponentShot(self, shot):
        raise KeyError(shot)
