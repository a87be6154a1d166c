"""Geometry, computed once a match. A cell is a number here, and a set of cells is a bit mask."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from battlepy.player import Cell

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
CORNERS = ((1, 1), (1, -1), (-1, 1), (-1, -1))

type Table = list[float]  # one number for each position, in the order of Board.positions


def mask_of(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in set(cells))


def cells_of(mask: int) -> Iterator[int]:
    while mask:
        cell = mask.bit_length() - 1
        mask ^= 1 << cell
        yield cell


@dataclass(frozen=True, slots=True, eq=False)
class Position:
    """One way to lay a ship of some size."""

    index: int
    size: int
    vertical: bool
    cells: tuple[int, ...]
    run: slice  # its cells in a list by cell: slicing is the quickest way to read them
    mask: int
    sides: int  # the cells that share a side with it
    corners: int  # the cells that share only a corner
    footprint: int  # the cells on which no other ship can lie


class Board:
    """Every position of every size in the fleet, and the tables that look them up."""

    def __init__(self, width: int, height: int, sizes: Sequence[int], no_touching: bool) -> None:
        self.width, self.height, self.no_touching = width, height, no_touching
        self.fleet = Counter(sorted(sizes))
        self.points: list[Cell] = list(product(range(width), range(height)))
        self.cell_at = {point: cell for cell, point in enumerate(self.points)}
        self.beside = [self._neighbours(point, SIDES) for point in self.points]
        self.diagonal = [self._neighbours(point, CORNERS) for point in self.points]
        self.symmetries = self._symmetries()

        self.positions: list[Position] = []
        self.span: dict[int, slice] = {}
        self.through: dict[int, list[list[Position]]] = {}
        for size in self.fleet:
            self._add_positions(size)
        self.of_size = {size: self.positions[span] for size, span in self.span.items()}
        self._groups = [self._symmetry_group(position) for position in self.positions]
        self._group_sizes = Counter(self._groups)

    def mean_along(self, by_cell: Sequence[float]) -> Table:
        """For each position, the mean of a per-cell quantity over its cells."""
        return [sum(by_cell[position.run]) / position.size for position in self.positions]

    def symmetrised(self, table: Table) -> Table:
        """Each position's value averaged with those of its reflections and rotations."""
        totals = dict.fromkeys(self._group_sizes, 0.0)
        for group, value in zip(self._groups, table, strict=True):
            totals[group] += value
        return [totals[group] / self._group_sizes[group] for group in self._groups]

    def centred(self, table: Table) -> Table:
        """The table less its mean for each size."""
        result: Table = []
        for span in self.span.values():
            values = table[span]
            mean = sum(values) / len(values)
            result += [value - mean for value in values]
        return result

    def coverage(self) -> list[float]:
        """For each cell, how often random fleets cover it, as a multiple of the average."""
        cover = [
            sum(
                count * len(self.through[size][cell]) / len(self.of_size[size])
                for size, count in self.fleet.items()
            )
            for cell in range(len(self.points))
        ]
        mean = sum(cover) / len(cover)
        return [value / mean for value in cover]

    def _neighbours(self, point: Cell, steps: Iterable[Cell]) -> list[int]:
        around = [(point[0] + dx, point[1] + dy) for dx, dy in steps]
        return [self.cell_at[other] for other in around if other in self.cell_at]

    def _symmetries(self) -> list[list[int]]:
        """Where each cell goes under each reflection and rotation, the identity first."""
        right, top = self.width - 1, self.height - 1
        images = [
            [(right - x if flip_x else x, top - y if flip_y else y) for x, y in self.points]
            for flip_x, flip_y in product((False, True), repeat=2)
        ]
        if self.width == self.height:
            images += [[(y, x) for x, y in image] for image in images]
        return [[self.cell_at[point] for point in image] for image in images]

    def _add_positions(self, size: int) -> None:
        start = len(self.positions)
        self.through[size] = [[] for _ in self.points]
        for (x, y), (dx, dy) in product(self.points, [(1, 0), (0, 1)] if size > 1 else [(1, 0)]):
            if (x + (size - 1) * dx, y + (size - 1) * dy) not in self.cell_at:
                continue
            cells = tuple(self.cell_at[x + i * dx, y + i * dy] for i in range(size))
            mask = mask_of(cells)
            sides = mask_of(other for cell in cells for other in self.beside[cell]) & ~mask
            corners = mask_of(self.diagonal[cells[0]] + self.diagonal[cells[-1]]) & ~sides
            footprint = mask | sides | corners if self.no_touching else mask
            run = slice(cells[0], cells[-1] + 1, 1 if dy else self.height)
            position = Position(
                len(self.positions), size, dy == 1, cells, run, mask, sides, corners, footprint
            )
            self.positions.append(position)
            for cell in cells:
                self.through[size][cell].append(position)
        self.span[size] = slice(start, len(self.positions))

    def _symmetry_group(self, position: Position) -> int:
        """A number that the position shares only with its reflections and rotations."""
        ends = [(image[position.cells[0]], image[position.cells[-1]]) for image in self.symmetries]
        return min(min(pair) * len(self.points) + max(pair) for pair in ends)
