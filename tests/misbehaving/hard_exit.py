import os

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        os._exit(3)
