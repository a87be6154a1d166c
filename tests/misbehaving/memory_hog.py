from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        self.hoard = bytearray(2**31)
