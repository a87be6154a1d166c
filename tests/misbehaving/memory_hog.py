import time

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        self.hoard = b"x" * 2**27
        time.sleep(3600)
