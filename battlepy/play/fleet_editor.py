"""A person's fleet as it is placed, ship by ship, with every step open to undo."""

from random import Random

from battlepy.game.grid import Grid, TouchingError
from battlepy.game.placements import Cell, run_of_cells
from battlepy.game.rules import Rules
from battlepy.play.cells import DIRECTION_NAMES, MoveError, cell_name

RANDOM_TRIES = 100_000


class FleetEditor:
    def __init__(self, rules: Rules, generator: Random) -> None:
        self._rules = rules
        self._generator = generator
        self._steps = [Grid(rules, (None,) * len(rules.fleet))]

    @property
    def grid(self) -> Grid:
        return self._steps[-1]

    @property
    def next_ship(self) -> int | None:
        """The ship that was picked up last, or else the first that is not on the board."""
        waiting = [ship for ship, placement in enumerate(self.grid.placements) if not placement]
        for grid in reversed(self._steps):
            for ship in waiting:
                if grid.placements[ship]:
                    return ship
        return next(iter(waiting), None)

    @property
    def next_size(self) -> int:
        return self._in_hand()[1]

    @property
    def can_undo(self) -> bool:
        return len(self._steps) > 1

    def place(self, stern: Cell, direction: int) -> None:
        if problem := self._obstacle(stern, direction):
            raise MoveError(problem)
        name, _ = self._in_hand()
        self._steps.append(self.grid.place(name, stern, direction))

    def open_directions(self, stern: Cell) -> list[int]:
        """The directions in which the next ship fits from here. There is at least one."""
        if (ship := self.grid.ship_at(stern)) is not None:
            raise MoveError(f"Your {self._rules.fleet[ship][0]} is on {self._name(stern)}.")
        directions = [way for way in DIRECTION_NAMES if not self._obstacle(stern, way)]
        if not directions:
            name, _ = self._in_hand()
            raise MoveError(f"The {name} fits in no direction from {self._name(stern)}.")
        return directions

    def lift(self, cell: Cell) -> None:
        """Takes the ship on this cell off the board, to be placed again."""
        lifted = self.grid.ship_at(cell)
        if lifted is None:
            raise MoveError(f"You have no ship on {self._name(cell)}.")
        placements = [
            None if ship == lifted else placement
            for ship, placement in enumerate(self.grid.placements)
        ]
        self._steps.append(Grid.of_placements(self._rules, placements))

    def place_at_random(self) -> None:
        """Places the ships that are left, or all of them anew if none is left."""
        kept = self._steps[0] if self.grid.all_placed else self.grid
        draw = self._rules.fleet_drawer(kept.placements)
        tries = (draw(self._generator.random) for _ in range(RANDOM_TRIES))
        if not (fleet := next(filter(None, tries), None)):
            raise MoveError("The other ships find no room beside these. Take one back.")
        self._steps.append(Grid(self._rules, fleet))

    def undo(self) -> None:
        if not self.can_undo:
            raise MoveError("There is nothing to take back.")
        self._steps.pop()

    def _in_hand(self) -> tuple[str, int]:
        if self.next_ship is None:
            raise MoveError("Every ship is placed already.")
        return self._rules.fleet[self.next_ship]

    def _obstacle(self, stern: Cell, direction: int) -> str | None:
        name, size = self._in_hand()
        way = f" {DIRECTION_NAMES[direction]}" if size > 1 else ""
        attempt = f"From {self._name(stern)}{way}, the {name} would"
        for cell in run_of_cells(stern, direction, size):
            if not self._rules.on_board(cell):
                return f"{attempt} leave the board: it is {size} cells long."
            if (ship := self.grid.ship_at(cell)) is not None:
                return f"{attempt} cross your {self._rules.fleet[ship][0]} at {self._name(cell)}."
        try:
            self.grid.place(name, stern, direction)
        except TouchingError:
            return f"{attempt} touch another ship, which these rules forbid."
        return None

    def _name(self, cell: Cell) -> str:
        return cell_name(cell, self._rules)
