from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        raise type("Nasty", (Exception,), {"__str__": None, "__traceback__": 1})
