"""The grid: one side's fleet on its board, and the hits that it has taken."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from random import Random
from typing import NamedTuple

from battlepy.common.errors import UsageError
from battlepy.game.placements import VECTORS, Cell, Placement, run_of_cells, whole_pair
from battlepy.game.rules import DEFAULT_RULES, Rules

ROW_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
WATER = "0"
SHIP_DIGITS = "123456789" + ROW_LETTERS


class Result(IntEnum):
    """What a shot did."""

    MISS = 0
    HIT = 1
    SUNK = 2


class GridError(UsageError):
    """Something that the grid does not allow."""


class OffBoardError(GridError):
    """A cell, or part of a ship, is outside the board."""


class OverlapError(GridError):
    """Two ships share a cell."""


class TouchingError(GridError):
    """Two ships touch where the rules forbid it."""


class AlreadyPlacedError(GridError):
    """A ship is placed for the second time."""


class NotPlacedError(GridError):
    """A ship that is needed on the board is not there."""


def number_of_letter(letter: str, rules: Rules = DEFAULT_RULES) -> int:
    """The row's number, counted from the top: `"A"` is 1."""
    letters = tuple(ROW_LETTERS[: rules.height])
    if letter.upper() not in letters or not letter.isascii():
        raise OffBoardError(f"there is no row {letter!r}: rows are A to {letters[-1]}")
    return letters.index(letter.upper()) + 1


def letter_of_number(number: int, rules: Rules = DEFAULT_RULES) -> str:
    """The row's letter, counted from the top: 1 is `"A"`."""
    if not 1 <= number <= rules.height:
        raise OffBoardError(f"there is no row {number}: rows are 1 to {rules.height}")
    return ROW_LETTERS[number - 1]


def cell_at(letter: str, number: int, rules: Rules = DEFAULT_RULES) -> Cell:
    """The `(x, y)` of a row letter and a column number from 1: A1 is the top left."""
    if not 1 <= number <= rules.width:
        raise OffBoardError(f"there is no column {number}: columns are 1 to {rules.width}")
    return number - 1, rules.height - number_of_letter(letter, rules)


def label_of(cell: Cell, rules: Rules = DEFAULT_RULES) -> tuple[str, int]:
    """The reverse of `cell_at`."""
    cell = _cell_on_board(cell, rules)
    return letter_of_number(rules.height - cell[1], rules), cell[0] + 1


def _as_cell(value: object) -> Cell:
    if not (cell := whole_pair(value)):
        raise GridError(f"{value!r} is no cell: give two whole numbers, as in (3, 4)")
    return cell


def _cell_on_board(value: object, rules: Rules) -> Cell:
    if not rules.on_board(cell := _as_cell(value)):
        raise OffBoardError(f"{cell} is off the {rules.board} board")
    return cell


def _reading_order(rules: Rules) -> list[Cell]:
    return [(x, y) for y in reversed(range(rules.height)) for x in range(rules.width)]


def _placement_error(rules: Rules, ship: int, cells: frozenset[Cell]) -> GridError:
    """Why these cells are no placement for this ship."""
    name, size = rules.fleet[ship]
    if not cells:
        return NotPlacedError(f"{name} is not placed")
    if outside := cells.difference(rules.cells):
        return OffBoardError(f"{name} is off the {rules.board} board at {min(map(repr, outside))}")
    if len(cells) != size:
        return GridError(f"{name} has size {size}, but covers {len(cells)} cells")
    return GridError(f"{name} does not lie in one straight, unbroken line")


class Grid(NamedTuple):
    """Immutable: `place` and `shoot` return a new grid. Ships are known by their fleet index."""

    rules: Rules = DEFAULT_RULES
    placements: tuple[Placement | None, ...] = ()
    """Where each ship lies, in fleet order; empty until the first is placed."""
    hits: frozenset[Cell] = frozenset()

    @classmethod
    def of_placements(cls, rules: Rules, placements: Sequence[Placement | None]) -> Grid:
        taken = 0
        for placement in placements:
            if placement:
                if taken & placement.mask:
                    raise _overlap(rules, placements)
                taken |= placement.mask
        if rules.no_touching:
            _require_apart(rules, placements)
        return cls(rules, tuple(placements))

    @classmethod
    def of_cells(cls, rules: Rules, ships: Iterable[Iterable[Cell]]) -> Grid:
        """A whole fleet, from each ship's cells in fleet order."""
        placements: list[Placement] = []
        for finder, ship in zip(rules.placements_by_cells, ships, strict=True):
            cells = frozenset(ship)
            if not (placement := finder.get(cells)):
                raise _placement_error(rules, len(placements), cells)
            placements.append(placement)
        return cls.of_placements(rules, placements)

    @classmethod
    def random(cls, generator: Random, rules: Rules = DEFAULT_RULES) -> Grid:
        """Uniform over whole legal fleets."""
        return cls(rules, rules.random_placements(generator.random))

    @classmethod
    def from_string(cls, text: str, rules: Rules = DEFAULT_RULES) -> Grid:
        """Reads what `to_string` writes. Spaces and line breaks are ignored."""
        digits = "".join(text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}").upper().split())
        if len(digits) != len(rules.cells):
            raise GridError(
                f"a {rules.board} grid has {len(rules.cells)} digits, not {len(digits)}"
            )
        ships: dict[str, list[Cell]] = {digit: [] for digit in SHIP_DIGITS[: len(rules.fleet)]}
        for cell, digit in zip(_reading_order(rules), digits, strict=True):
            if digit in ships:
                ships[digit].append(cell)
            elif digit != WATER:
                raise GridError(f"a grid holds the digits 0 to {max(ships)}, not {digit!r}")
        return cls.of_cells(rules, ships.values())

    def to_string(self) -> str:
        """A digit for each cell, row by row from the top: 0 for water, ships from 1."""
        digits = {cell: SHIP_DIGITS[ship] for cell, ship in self.occupants().items()}
        return "".join([digits.get(cell, WATER) for cell in _reading_order(self.rules)])

    def place(self, name: str, stern: Cell, orientation: int) -> Grid:
        """Adds the named ship, from `stern` towards `UP`, `DOWN`, `LEFT` or `RIGHT`."""
        names = [known for known, _ in self.rules.fleet]
        if name not in names:
            raise GridError(f"there is no ship {name!r}: the fleet is {', '.join(names)}")
        if orientation not in VECTORS:
            raise GridError(f"{orientation!r} is no orientation: use UP, DOWN, LEFT or RIGHT")
        ship = names.index(name)
        placements = list(self.placements or [None] * len(names))
        if placements[ship]:
            raise AlreadyPlacedError(f"{name} is already placed")
        cells = frozenset(run_of_cells(_as_cell(stern), orientation, self.rules.sizes[ship]))
        placements[ship] = self.rules.placements_by_cells[ship].get(cells)
        if not placements[ship]:
            raise _placement_error(self.rules, ship, cells)
        return self.of_placements(self.rules, placements)

    def shoot(self, cell: Cell) -> tuple[Grid, Result]:
        """A cell that was hit before answers `HIT` again, or `SUNK` once its ship has sunk."""
        if not self.all_placed:
            raise NotPlacedError("nobody can fire until every ship is placed")
        cell = _cell_on_board(cell, self.rules)
        ship = self.ship_at(cell)
        if ship is None:
            return self, Result.MISS
        after = self._replace(hits=self.hits | {cell})
        return after, Result.SUNK if after.is_sunk(ship) else Result.HIT

    def occupants(self) -> dict[Cell, int]:
        """A new dict from each occupied cell to its ship."""
        return {
            cell: ship
            for ship, placement in enumerate(self.placements)
            if placement
            for cell in placement.cells
        }

    def ship_at(self, cell: Cell) -> int | None:
        cell = _as_cell(cell)
        for ship, placement in enumerate(self.placements):
            if placement and cell in placement.cells:
                return ship
        return None

    def cells_of(self, ship: int) -> tuple[Cell, ...]:
        """Empty while the ship is not placed."""
        placement = self.placements[ship] if self.placements else None
        return placement.cells if placement else ()

    def is_sunk(self, ship: int) -> bool:
        cells = self.cells_of(ship)
        return bool(cells) and self.hits.issuperset(cells)

    @property
    def all_placed(self) -> bool:
        return bool(self.placements) and all(self.placements)

    @property
    def all_sunk(self) -> bool:
        return len(self.hits) == sum(self.rules.sizes)


def _overlap(rules: Rules, placements: Sequence[Placement | None]) -> OverlapError:
    claims = [
        (cell, name)
        for (name, _), placement in zip(rules.fleet, placements, strict=True)
        if placement
        for cell in placement.cells
    ]
    last_claims = dict(claims)
    cell, name = next((cell, name) for cell, name in claims if last_claims[cell] != name)
    return OverlapError(f"{last_claims[cell]} overlaps {name} at {cell}")


def _require_apart(rules: Rules, placements: Sequence[Placement | None]) -> None:
    placed = [(name, p) for (name, _), p in zip(rules.fleet, placements, strict=True) if p]
    for number, (name, placement) in enumerate(placed):
        space = rules.space_of(placement)
        for other_name, other in placed[:number]:
            if space & other.mask:
                raise TouchingError(f"{name} touches {other_name}")
