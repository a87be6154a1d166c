"""A density shooter that places its ships where its opponent has fired least."""

from collections import Counter
from math import exp

from battlepy.player import Cell
from benchmarks.sparring.placing import Line, WeightedPlacer


class ColdPlacer(WeightedPlacer):
    """Takes the line fired at least. With the argstring `soft`, it only favours such lines."""

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer()
        self.greed = 20 if kwargs.get("argstring") == "soft" else 500
        self.shotsAt = Counter[Cell]()
        self.games = 0

    def newGame(self) -> None:
        super().newGame()
        self.games += 1

    def opponentShot(self, shot: Cell) -> None:
        self.shotsAt[shot] += 1

    def odds(self, lines: list[Line]) -> list[float]:
        heat = [sum(map(self.shotsAt.__getitem__, line)) / len(line) / self.games for line in lines]
        coldest = min(heat)
        return [exp(self.greed * (coldest - value)) for value in heat]


Agent = ColdPlacer
