"""Computes for half of its clock in every game, a little at each turn."""

from time import thread_time

import light


class Agent(light.Agent):
    def fireShot(self):
        done = thread_time() + 0.005
        while thread_time() < done:
            pass
        return self.targets.pop()
