"""Keeps its fleet while it wins, and fires first where it has hit most."""

from collections import Counter

from battlepy.player import Cell
from benchmarks.sparring.habit import Habit


class Streak(Habit):
    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer()
        self.name = "Streak"
        self.hitCounts = Counter[Cell]()

    def newGame(self) -> None:
        super().newGame()
        self.unfired = dict.fromkeys(sorted(self.unfired, key=lambda cell: -self.hitCounts[cell]))

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        super().shotHit(shot, shipName)
        self.hitCounts[shot] += 1

    def gameLost(self) -> None:
        self.fleet = []


Agent = Streak
