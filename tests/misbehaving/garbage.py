import os

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        os.write(4, b"\xff" * 9)
