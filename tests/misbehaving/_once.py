"""The base of the agents in this folder, each of which has one way to fail."""

from samples.hunt_target import Agent as Proper


class WhenFirst(Proper):
    """Calls `misbehave` in the games in which it fires first, and plays the others properly."""

    def newGame(self):
        super().newGame()
        self.is_first = True

    def opponentShot(self, shot):
        self.is_first = False

    def fireShot(self):
        if self.is_first:
            self.misbehave()
        return super().fireShot()
