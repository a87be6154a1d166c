from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        self.misbehave()
