"""The light agent, with as many steps of arithmetic before each shot as its argstring says."""

import light


class Agent(light.Agent):
    def initPlayer(self, *args, **kwargs):
        self.steps = range(int(kwargs["argstring"]))

    def fireShot(self):
        total = 0
        for step in self.steps:
            total += step
        return self.targets.pop()
