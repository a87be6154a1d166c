import contextlib

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        with contextlib.suppress(BaseException):
            __import__("inspect")
