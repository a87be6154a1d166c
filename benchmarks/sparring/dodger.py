"""Shoots like `learner`, and hides where its opponent has searched last."""

from math import exp

from battlepy.player import Cell
from benchmarks.sparring.learner import Learner
from benchmarks.sparring.placing import Line, WeightedPlacer

RATE = 0.05
GREED = 0.4  # for each turn that a line is expected to last


class Dodger(Learner, WeightedPlacer):
    """Keeps a moving average of the turn on which the opponent first fires at each line."""

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer(*args, **kwargs)
        self.name = "Dodger"
        self.lasts = {line: 0.0 for lines in self.linesOf.values() for line in lines}
        self.turnOf: dict[Cell, int] = {}

    def newGame(self) -> None:
        super().newGame()
        never = len(self.turnOf) + 10
        for line, average in self.lasts.items():
            turn = min(self.turnOf.get(cell, never) for cell in line)
            self.lasts[line] += RATE * (turn - average)
        self.turnOf = {}

    def opponentShot(self, shot: Cell) -> None:
        self.turnOf.setdefault(shot, len(self.turnOf))

    def odds(self, lines: list[Line]) -> list[float]:
        longest = max(self.lasts[line] for line in lines)
        return [exp(GREED * (self.lasts[line] - longest)) for line in lines]


Agent = Dodger
