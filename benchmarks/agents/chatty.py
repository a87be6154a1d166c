"""The light agent, printing on every turn."""

import light


class Agent(light.Agent):
    def opponentShot(self, shot):
        print("they fired at", shot, "and I have", len(self.targets), "cells to try")
