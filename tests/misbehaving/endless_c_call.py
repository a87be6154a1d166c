from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        sum(range(10**18))
