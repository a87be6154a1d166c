import ctypes

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        ctypes.string_at(0)
