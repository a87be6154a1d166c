import time

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        time.sleep(3600)
