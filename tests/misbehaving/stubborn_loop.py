from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        while True:
            try:
                while True:
                    abs(0)
            except BaseException:
                continue
