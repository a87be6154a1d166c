"""The defence: put each ship where the opponent is forecast to be slow to look."""

import random
from collections.abc import Sequence
from math import exp, sqrt, sumprod
from typing import NamedTuple

from battlepy.ship import Ship

from .bandit import Results
from .board import Board, Position, mask_of
from .encore import Encore, Fleet
from .forecast import Forecast
from .ideas import Idea
from .slowness import SearchLog


class Style(NamedTuple):
    """How to choose a fleet."""

    greed: float  # how strongly the slowest positions are preferred
    apart: bool = False  # no ships touch, and each has water all round to waste shots in
    encore: bool = False  # the fleet with the best record plays again


BOLD, WARY, APART, ENCORE = Style(60), Style(6), Style(60, apart=True), Style(60, encore=True)
ELBOW_ROOM = 1.0
SHARED_WATER = 0.01  # a miss beside two ships is wasted only once


class Hider:
    def __init__(self, board: Board, ideas: set[Idea]) -> None:
        self.board, self.ideas = board, ideas
        self.forecast, self.encore = Forecast(board), Encore()
        self.styles = Results[Style](memory=100)
        self.style = BOLD
        self._by_mask = {position.mask: position for position in board.positions}
        self._room = [p.sides.bit_count() / (2 * p.size + 2) for p in board.positions]

    def new_game(self) -> None:
        self.search = SearchLog(self.board)
        self.fleet: Fleet = ()
        self._struck = 0

    def choose_fleet(self) -> Fleet | None:
        """A position for each ship, smallest first, or None if the board is too crowded."""
        if Idea.BANDIT in self.ideas:
            self.style = self.styles.sample(self._hunches())
        if self.style.encore and (best := self.encore.best()):
            return best
        return self._draw_fleet(self.style)

    def _hunches(self) -> dict[Style, float]:
        """Each style's likely worth, in standard deviations of a game's result."""
        slowness = self.forecast.slowness
        # Keeping apart gives up the best hiding places, which is free only if there are none.
        blind_spots = min(0.5, sqrt(sumprod(slowness, slowness) / len(slowness)))
        hunches = {BOLD: 0.5 * blind_spots - 0.15, APART: 0.4 - 1.4 * blind_spots, WARY: -0.2}
        return hunches | {ENCORE: -0.1} if Idea.ENCORE in self.ideas else hunches

    def _draw_fleet(self, style: Style) -> Fleet | None:
        fleet: list[Position] = []
        blocked = 0
        for size, count in self.board.fleet.items():
            positions, odds = self.board.of_size[size], self._odds(size, style)
            for _ in range(count):
                odds = [0 if p.mask & blocked else w for p, w in zip(positions, odds, strict=True)]
                if not any(odds):
                    return None
                if style.apart:
                    odds = [
                        w * SHARED_WATER if p.sides & blocked else w
                        for p, w in zip(positions, odds, strict=True)
                    ]
                [position] = random.choices(positions, odds)
                fleet.append(position)
                blocked |= position.mask | (position.sides if style.apart else 0)
        return tuple(fleet)

    def _odds(self, size: int, style: Style) -> list[float]:
        span = self.board.span[size]
        values = [
            slowness + ELBOW_ROOM * style.apart * room
            for slowness, room in zip(self.forecast.slowness[span], self._room[span], strict=True)
        ]
        top = max(values)
        return [exp(style.greed * (value - top)) + 1e-200 for value in values]

    def placed(self, ships: Sequence[Ship]) -> None:
        """Note where the ships, smallest first, now lie."""
        masks = (mask_of(map(self.board.cell_at.__getitem__, ship.locations)) for ship in ships)
        self.fleet = tuple(self._by_mask[mask] for mask in masks)

    def watch(self, cell: int) -> None:
        """Note an opponent's shot, which is a search unless it is next to a wounded ship's hit."""
        beside = mask_of(self.board.beside[cell]) & self._struck
        chasing = any(ship.mask & beside and ship.mask & ~self._struck for ship in self.fleet)
        self.search.note(cell, searching=not chasing)
        self._struck |= 1 << cell

    def learn(self) -> None:
        """Take in the game that has just ended."""
        if not self.search.searching:
            return
        self.forecast.learn(self.search.slowness(), self.fleet)
        shots = self._shots_needed()
        self.encore.add(self.fleet, shots)
        self.styles.add(self.style, shots)

    def _shots_needed(self) -> float:
        """The shots that the opponent fired, and a guess at how many more it would have needed."""
        fired = len(self.search.searching)
        unhit = sum((ship.mask & ~self._struck).bit_count() for ship in self.fleet)
        unfound = [ship.size for ship in self.fleet if not ship.mask & self._struck]
        search = (len(self.board.points) - fired) * sqrt(sum(size**-2 for size in unfound)) / 3
        return fired + unhit + len(unfound) + search
