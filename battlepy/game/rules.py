"""The rules of a match: board, fleet and clock."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from itertools import islice
from operator import index
from random import Random
from typing import Any

from battlepy.common.errors import UsageError
from battlepy.game.placements import (
    Cell,
    Drawer,
    Placement,
    all_placements,
    board_cells,
    draw_fleet,
    placements_by_cells,
    surroundings,
)

type Fleet = tuple[tuple[str, int], ...]

DEFAULT_FLEET: Fleet = (
    ("Carrier", 5),
    ("Battleship", 4),
    ("Destroyer", 3),
    ("Submarine", 3),
    ("Patrol Boat", 2),
)
NAMED_RULES: dict[str, dict[str, Any]] = {
    "standard": {},
    "sea-battle": {
        "fleet": (
            ("Battleship", 4),
            *((f"Cruiser {number}", 3) for number in (1, 2)),
            *((f"Destroyer {number}", 2) for number in (1, 2, 3)),
            *((f"Submarine {number}", 1) for number in (1, 2, 3, 4)),
        ),
        "hide_ship_names": True,
        "no_touching": True,
        "fire_again": True,
    },
}
MAX_SIDE = 26
MAX_SHIPS = 35
MAX_NAME_LENGTH = 40
MIN_CLOCK, MAX_CLOCK = 0.001, 86_400
PLACEMENT_TRIES = 100
SHOTS_PER_CELL = 20
# A fleet is too crowded unless this many of this many random tries are legal.
ROOMY_FLEETS, ROOMY_TRIES = 10, 20_000


class RulesError(UsageError):
    """No game can be played by these rules."""


@dataclass(frozen=True)
class Rules:
    """What both sides play by. `clock` is each agent's seconds for one game.

    A field with `help` becomes a switch of every command, and is saved and sent like the others.
    """

    width: int = 10
    height: int = 10
    fleet: Fleet = DEFAULT_FLEET
    clock: float = 1.0
    hide_ship_names: bool = field(
        default=False, metadata={"help": "Do not say which ship was hit."}
    )
    name_when_sunk: bool = field(
        default=False, metadata={"help": "Name a ship when it sinks, but not when it is hit."}
    )
    no_touching: bool = field(
        default=False, metadata={"help": "Ships may not touch, even at a corner."}
    )
    fire_again: bool = field(default=False, metadata={"help": "A hit earns another shot."})

    @classmethod
    def named(cls, name: str, **changes: Any) -> Rules:
        """A well-known game, with any of its fields changed."""
        if (usual := NAMED_RULES.get(name.strip().lower())) is None:
            raise RulesError(f"no rules are named {name!r}. Choose {' or '.join(NAMED_RULES)}.")
        if changes.get("name_when_sunk"):
            usual = usual | {"hide_ship_names": False}
        return cls(**usual | changes)

    def __post_init__(self) -> None:
        self._check_types()
        if not (1 <= self.width <= MAX_SIDE and 1 <= self.height <= MAX_SIDE):
            raise RulesError(
                f"a board of {self.board} is not possible. Give each side 1 to {MAX_SIDE} cells."
            )
        if not MIN_CLOCK <= self.clock <= MAX_CLOCK:
            raise RulesError(
                f"a clock of {self.clock:g} s is not possible. Give {MIN_CLOCK} to {MAX_CLOCK} s."
            )
        if self.hide_ship_names and self.name_when_sunk:
            raise RulesError(
                "--hide-ship-names never names a ship, and --name-when-sunk names one that sinks. "
                "Give only one of them."
            )
        self._check_ships()
        self._check_room()

    def _check_types(self) -> None:
        ships = self.fleet.items() if isinstance(self.fleet, Mapping) else self.fleet
        try:
            fleet = tuple((str(name), index(size)) for name, size in ships)
        except TypeError, ValueError:
            raise RulesError(
                f'{self.fleet!r} is not a fleet. Give names and sizes, as in [("Canoe", 2)].'
            ) from None
        object.__setattr__(self, "fleet", fleet)
        for side in self.width, self.height:
            if not hasattr(side, "__index__"):
                raise RulesError(f"a side of the board is a whole number, not {side!r}.")
        for switch in self.switches:
            if isinstance(switch, str):
                raise RulesError(f"a rule is switched with True or False, not {switch!r}.")

    def _check_ships(self) -> None:
        if not 1 <= len(self.fleet) <= MAX_SHIPS:
            raise RulesError(f"a fleet has 1 to {MAX_SHIPS} ships, not {len(self.fleet)}.")
        names = [name.casefold() for name, _ in self.fleet]
        longest = max(self.width, self.height)
        for name, size in self.fleet:
            if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
                raise RulesError(
                    f"a ship's name is 1 to {MAX_NAME_LENGTH} printable characters, not {name!r}."
                )
            if names.count(name.casefold()) > 1:
                raise RulesError(f"two ships are named {name!r}. Give each a name of its own.")
            if not 1 <= size <= longest:
                raise RulesError(
                    f"{name} has size {size}, but ships on a {self.board} board "
                    f"have size 1 to {longest}. Change the fleet or the board."
                )

    def _check_room(self) -> None:
        # A fixed seed, so that the same rules always get the same answer.
        random = Random(0).random
        tries = (self._draw(random) for _ in range(ROOMY_TRIES))
        if len(list(islice(filter(None, tries), ROOMY_FLEETS))) < ROOMY_FLEETS:
            raise RulesError(
                f"this fleet is too crowded to place at random on a {self.board} board. "
                "Use a larger board, or fewer or shorter ships."
            )

    def __getstate__(self) -> dict[str, object]:
        # Leaves the cached tables behind when a match travels to a worker.
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def board(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def shot_limit(self) -> int:
        """The game is a draw once both sides together have fired twice this many shots."""
        return SHOTS_PER_CELL * self.width * self.height

    @cached_property
    def switches(self) -> tuple[bool, ...]:
        """The fields that have `help`, in their order."""
        return tuple(getattr(self, each.name) for each in fields(self) if each.metadata)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return board_cells(self.width, self.height)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(size for _, size in self.fleet)

    @cached_property
    def placements(self) -> tuple[tuple[Placement, ...], ...]:
        """For each ship, everywhere that it can lie."""
        return tuple(all_placements(self.width, self.height, size) for size in self.sizes)

    @cached_property
    def placements_by_cells(self) -> tuple[dict[frozenset[Cell], Placement], ...]:
        """For each ship, its placements by their cells."""
        return tuple(placements_by_cells(self.width, self.height, size) for size in self.sizes)

    def on_board(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def space_of(self, placement: Placement) -> int:
        """The mask of the cells that a ship there keeps other ships from."""
        if self.no_touching:
            return surroundings(placement, self.width, self.height)
        return placement.mask

    def fleet_drawer(self, kept: Sequence[Placement | None]) -> Drawer:
        """Gives one try at placing the ships that are `None`, uniform over the legal ways."""
        if self.no_touching:
            from battlepy.game.spaced_fleets import spaced_fleets

            return spaced_fleets(self.width, self.height, self.sizes).drawer(kept)
        pairs = zip(kept, self.placements, strict=True)
        return partial(draw_fleet, [(place,) if place else anywhere for place, anywhere in pairs])

    @cached_property
    def _draw(self) -> Drawer:
        return self.fleet_drawer([None] * len(self.fleet))

    def random_placements(self, random: Callable[[], float]) -> tuple[Placement, ...]:
        """A placement for each ship, uniform over whole legal fleets."""
        while True:
            if fleet := self._draw(random):
                return fleet


DEFAULT_RULES = Rules()


def require_rules(rules: object) -> None:
    """For what a caller of the Python API gives as `rules`."""
    if not isinstance(rules, Rules):
        raise RulesError(
            f'rules={rules!r} is not a Rules. Write Rules.named("sea-battle") or Rules(8, 8).'
        )


def parse_board(text: str) -> tuple[int, int]:
    """Reads `"10x8"` as `(width, height)`."""
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*", text)
    if not found:
        raise RulesError(f"{text!r} is not a board. Write its width and height, as in 10x10.")
    return int(found[1]), int(found[2])


def parse_fleet(text: str) -> Fleet:
    """Reads `"Carrier:5,Patrol Boat:2"`."""
    fleet = []
    for ship in filter(None, map(str.strip, text.split(","))):
        name, colon, size = (part.strip() for part in ship.rpartition(":"))
        if not (name and colon and re.fullmatch(r"\d{1,9}", size)):
            raise RulesError(
                f'{ship!r} is not a ship. Write NAME:SIZE, as in "Carrier:5,Patrol Boat:2".'
            )
        if re.search(r":\s*\d", name):
            raise RulesError(f"{ship!r} is more than one ship. Put a comma between them.")
        fleet.append((name, int(size)))
    return tuple(fleet)


def format_fleet(fleet: Fleet) -> str:
    return ",".join(f"{name}:{size}" for name, size in fleet)
