"""The opponents of a check. Each is awkward in one way, so that a fault points to its cause."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, reduce
from operator import or_
from random import Random

from battlepy.game.grid import Grid
from battlepy.game.placements import VECTORS, Cell, Placement
from battlepy.game.record import Reason
from battlepy.game.rules import Rules
from battlepy.game.seat import FaultError
from battlepy.seats.scripted import OFF_BOARD, FleetRevealingSeat, sparing_shots

type Preference = Callable[[Placement, set[Cell]], float]
"""How good a placement is, given the cells of the other ships."""


class Opponent:
    """One instance scripts one match."""

    name = "ordinary"
    habit = "fires at random"
    fires_first = False
    """In the first game. A fresh agent has to cope with either order."""
    fleet_matters = False

    def __init__(self, rules: Rules, generator: Random, agent: FleetRevealingSeat) -> None:
        self.rules, self.generator, self.agent = rules, generator, agent
        self.game = 0

    def script(self) -> tuple[Grid, Iterable[Cell]]:
        self.game += 1
        return self.fleet(), self.shots()

    def fleet(self) -> Grid:
        return Grid.random(self.generator, self.rules)

    def shots(self) -> Iterator[Cell]:
        """A generator, so that it runs only once the agent has placed its ships."""
        yield from self.shuffled(self.rules.cells)

    def learn(self, agent_shots: Iterable[Cell]) -> None:
        """Called after each game."""

    def shuffled[Item](self, items: Iterable[Item]) -> list[Item]:
        mixed = list(items)
        self.generator.shuffle(mixed)
        return mixed

    def fleet_by(self, preference: Preference) -> Grid:
        """Moves each ship of a random fleet to its best free placement, so it cannot get stuck."""
        fleet = list(self.rules.random_placements(self.generator.random))
        for ship in self.shuffled(range(len(fleet))):
            rest = fleet[:ship] + fleet[ship + 1 :]
            others = {cell for other in rest for cell in other.cells}
            taken = reduce(or_, map(self.rules.space_of, rest), 0)
            free = [place for place in self.rules.placements[ship] if not place.mask & taken]
            preferences = [preference(placement, others) for placement in free]
            most = max(preferences)
            best = [
                placement
                for placement, liked in zip(free, preferences, strict=True)
                if liked == most
            ]
            fleet[ship] = self.generator.choice(best)
        return Grid.of_placements(self.rules, fleet)


class OffBoard(Opponent):
    name = "off-board"
    habit = "fires off the board"
    fires_first = True

    def shots(self) -> Iterator[Cell]:
        # The agent is not told of these, so it gets turns with no `opponentShot` between them.
        for shot in super().shots():
            yield from (OFF_BOARD, shot)


class Repeater(Opponent):
    name = "repeats"
    habit = "fires at the same cells again"

    def shots(self) -> Iterator[Cell]:
        ships_first = list(sparing_shots(self.agent))[::-1]
        orders = ships_first, self.shuffled(ships_first), [self.generator.choice(ships_first)]
        for cell in orders[(self.game - 1) % len(orders)]:
            yield from (cell, cell)


class TouchingShips(Opponent):
    name = "touching"
    habit = "lays its ships against each other"
    fleet_matters = True

    def fleet(self) -> Grid:
        # The most contact lays ships side by side. Any contact also lays them end to end.
        enough = len(self.rules.cells) if self.game % 2 else 1
        return self.fleet_by(
            lambda placement, others: min(len(others & _around(placement)), enough)
        )


class ShipsOnEdges(Opponent):
    name = "edges"
    habit = "lines the edges and corners"
    fleet_matters = True

    def fleet(self) -> Grid:
        columns, rows = {0, self.rules.width - 1}, {0, self.rules.height - 1}
        corners_count_twice = sum if self.game % 2 else any
        worth = {
            (x, y): corners_count_twice([x in columns, y in rows]) for x, y in self.rules.cells
        }
        return self.fleet_by(lambda placement, _: sum(map(worth.__getitem__, placement.cells)))


class Unchanging(Opponent):
    name = "unchanging"
    habit = "plays every game alike"
    fires_first = True
    fleet_matters = True

    def __init__(self, rules: Rules, generator: Random, agent: FleetRevealingSeat) -> None:
        super().__init__(rules, generator, agent)
        self._script = self.fleet(), list(self.shots())

    def script(self) -> tuple[Grid, Iterable[Cell]]:
        return self._script


class NeverMisses(Opponent):
    name = "quick"
    habit = "wins without a miss"
    fires_first = True

    def shots(self) -> Iterator[Cell]:
        yield from self.shuffled(self.agent.fleet.occupants())


class Quitter(Opponent):
    name = "quits"
    habit = "forfeits, even before the first shot"
    fires_first = True

    def fleet(self) -> Grid:
        if self.game % 10 == 1:
            raise FaultError.of(Reason.PLACEMENT, "it placed no ships")
        return super().fleet()

    def shots(self) -> Iterator[Cell]:
        if self.game % 10 > 3:
            shots = list(super().shots())
            yield from shots[: self.generator.randint(0, len(shots) // 3)]
        raise FaultError.of(Reason.BAD_SHOT, "it gave up")


class Hider(Opponent):
    name = "long"
    habit = "never wins, and hides where you fire last"
    fleet_matters = True

    def __init__(self, rules: Rules, generator: Random, agent: FleetRevealingSeat) -> None:
        super().__init__(rules, generator, agent)
        self._danger: Counter[Cell] = Counter()

    def fleet(self) -> Grid:
        # The safest placement is found late. The safest cell may be one that is never fired at.
        danger = sum if self.game % 2 else min
        return self.fleet_by(
            lambda placement, _: -danger([self._danger[c] for c in placement.cells])
        )

    def shots(self) -> Iterator[Cell]:
        return sparing_shots(self.agent)

    def learn(self, agent_shots: Iterable[Cell]) -> None:
        for rank, cell in enumerate(filter(self.rules.on_board, dict.fromkeys(agent_shots))):
            self._danger[cell] += len(self.rules.cells) - rank


@cache
def _around(placement: Placement) -> frozenset[Cell]:
    return frozenset((x + dx, y + dy) for x, y in placement.cells for dx, dy in VECTORS.values())


OPPONENTS = {
    kind.name: kind
    for kind in (
        Opponent,
        OffBoard,
        Repeater,
        TouchingShips,
        ShipsOnEdges,
        Unchanging,
        NeverMisses,
        Quitter,
        Hider,
    )
}
"""The ordinary one comes first, so that a fault which needs no provoking is put down to it."""
