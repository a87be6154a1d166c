"""Placements: the straight runs of cells where a ship can lie."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from numbers import Real
from typing import Any

type Cell = tuple[int, int]

UP, DOWN, LEFT, RIGHT = 0, 1, 2, 3
VECTORS = {UP: (0, 1), DOWN: (0, -1), LEFT: (-1, 0), RIGHT: (1, 0)}


@dataclass(frozen=True, slots=True)
class Placement:
    """One position of one ship, wholly on the board."""

    cells: tuple[Cell, ...]
    number: int = field(repr=False, compare=False)
    """Its place in `all_placements`. Results files hold it, so that order is fixed for good."""
    mask: int = field(repr=False, compare=False)
    """One bit for each cell, so that an overlap is one `&`."""


type Drawer = Callable[[Callable[[], float]], tuple[Placement, ...] | None]
"""One try at a random fleet, given a source of numbers from 0 to 1."""


def whole_pair(value: Any) -> Cell | None:
    """A tuple of two `int`, from a tuple, list or array of two whole numbers of any type."""
    try:
        if isinstance(value, tuple | list) or getattr(value, "shape", None) == (2,):
            x, y = value
            return _whole(x), _whole(y)
    except TypeError, ValueError, OverflowError:
        pass
    return None


def _whole(value: Any) -> int:
    if isinstance(value, Real) and not hasattr(value, "__index__") and value % 1 == 0:
        value = int(float(value))
    return int(operator.index(value))


def run_of_cells(stern: Cell, orientation: int, size: int) -> list[Cell]:
    """The cells of a ship that starts at `stern`, on the board or not."""
    x, y = stern
    dx, dy = VECTORS[orientation]
    return [(x + dx * step, y + dy * step) for step in range(size)]


@cache
def board_cells(width: int, height: int) -> tuple[Cell, ...]:
    """Every cell, row by row from the bottom left: `(x, y)` is number `y * width + x`."""
    return tuple((x, y) for y in range(height) for x in range(width))


@cache
def all_placements(width: int, height: int, size: int) -> tuple[Placement, ...]:
    """Every placement for a ship of this size: the horizontal ones, then the vertical ones."""
    cells = board_cells(width, height)
    runs = [range(n, n + size) for n, (x, _) in enumerate(cells) if x + size <= width]
    if size > 1:
        runs += [
            range(n, n + size * width, width)
            for n, (_, y) in enumerate(cells)
            if y + size <= height
        ]
    return tuple(
        Placement(tuple([cells[n] for n in run]), number, sum([1 << n for n in run]))
        for number, run in enumerate(runs)
    )


@cache
def placements_by_cells(width: int, height: int, size: int) -> dict[frozenset[Cell], Placement]:
    """Finds the placement that a set of cells makes, if it makes one."""
    return {
        frozenset(placement.cells): placement for placement in all_placements(width, height, size)
    }


def draw_fleet(
    choices: Sequence[Sequence[Placement]], random: Callable[[], float]
) -> tuple[Placement, ...] | None:
    """One try at a random fleet: `None` if two ships overlap.

    Starting again, instead of moving the one ship, is what makes every fleet equally likely.
    """
    fleet = []
    taken = 0
    for placements in choices:
        placement = placements[int(random() * len(placements))]
        if taken & placement.mask:
            return None
        taken |= placement.mask
        fleet.append(placement)
    return tuple(fleet)


@cache
def surroundings(placement: Placement, width: int, height: int) -> int:
    """The mask of its cells and of those that touch them, even at a corner."""
    (left, bottom), (right, top) = placement.cells[0], placement.cells[-1]
    columns = range(max(left - 1, 0), min(right + 2, width))
    rows = range(max(bottom - 1, 0), min(top + 2, height))
    return sum([1 << y * width + x for y in rows for x in columns])
