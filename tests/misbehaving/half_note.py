import os
import time

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        os.write(4, b"j\xff\0\0\0[")
        time.sleep(3600)
