import os

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        while True:
            os.write(4, bytes(2**16))
