import sys

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        sys.exit(0)
