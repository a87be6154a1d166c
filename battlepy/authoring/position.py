"""A position that a test makes up: some hits and misses, checked against the rules."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product
from math import dist

from battlepy.common.errors import UsageError
from battlepy.game.placements import Cell
from battlepy.game.rules import Rules
from battlepy.game.seat import FaultError
from battlepy.game.target import MISSED, ShotResult, hit_results
from battlepy.seats.shots import as_shot

__tracebackhide__ = True  # pytest shows the test's own line instead

type Hits = Mapping[str, Iterable[Cell]] | Iterable[Cell]


def as_cell(value: object) -> Cell:
    try:
        return as_shot(value)
    except FaultError:
        raise UsageError(f"{value!r} is no cell. Give a list of cells, as in [(3, 4)].") from None


def told_shots(hits: Hits, misses: Iterable[Cell], rules: Rules) -> dict[Cell, ShotResult]:
    """What each shot did, in the order to tell it: misses, sunk ships, then wounded ships."""
    missed, ships = list(map(as_cell, misses)), _hits_by_ship(hits, rules)
    fired = [*missed, *(cell for cells in ships.values() for cell in cells)]
    _require_fresh(fired, rules)
    if len(fired) - len(missed) == sum(rules.sizes):
        raise UsageError("these hits sink the whole fleet, so there is no next shot.")
    told = dict.fromkeys(missed, MISSED)
    for ship in sorted(ships, key=lambda ship: len(ships[ship]) < rules.sizes[ship]):
        cells = ships[ship]
        _require_placement(ship, cells, set(fired), rules)
        if rules.no_touching:
            _require_apart(cells, set(fired).difference(missed, cells))
        hit, sunk = hit_results(rules)[ship]
        told |= dict.fromkeys(cells, hit)
        if len(cells) == rules.sizes[ship]:
            told[cells[-1]] = sunk
    return told


def _hits_by_ship(hits: Hits, rules: Rules) -> dict[int, list[Cell]]:
    if not isinstance(hits, Mapping):
        hits = {max(rules.fleet, key=lambda ship: ship[1])[0]: hits}
    numbers = {name.casefold(): ship for ship, (name, _) in enumerate(rules.fleet)}
    ships: dict[int, list[Cell]] = {}
    for name, cells in hits.items():
        if (ship := numbers.get(str(name).strip().casefold())) is None:
            fleet = ", ".join(known for known, _ in rules.fleet)
            raise UsageError(f"there is no ship {name!r}: the fleet is {fleet}.")
        for cell in cells:
            ships.setdefault(ship, []).append(as_cell(cell))
    return ships


def _require_fresh(fired: list[Cell], rules: Rules) -> None:
    for cell, times in Counter(fired).items():
        if not rules.on_board(cell):
            raise UsageError(f"{cell} is off the {rules.board} board.")
        if times > 1:
            raise UsageError(f"{cell} is listed twice. A cell is one hit or one miss.")


def _require_placement(ship: int, cells: list[Cell], fired: set[Cell], rules: Rules) -> None:
    if not any(
        fired.intersection(placement.cells) == set(cells) for placement in rules.placements[ship]
    ):
        name, size = rules.fleet[ship]
        raise UsageError(
            f"the {name}, of size {size}, cannot lie on {cells} in this position. "
            f"Say which ship each hit is on, as in hits={{{name!r}: [{cells[0]}]}}."
        )


def _require_apart(cells: list[Cell], on_other_ships: set[Cell]) -> None:
    for cell, other in product(cells, on_other_ships):
        if dist(cell, other) < 2:
            raise UsageError(f"the ships at {cell} and {other} touch, which these rules forbid.")
