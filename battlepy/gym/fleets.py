"""Where the fleets come from: uniform draws, or an agent."""

import random
import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from battlepy.common.errors import LoadError
from battlepy.common.text import plain
from battlepy.entries.freeze import freeze
from battlepy.game.grid import Grid
from battlepy.game.rules import Rules
from battlepy.game.seat import FaultError, Seat
from battlepy.match.api import Agent, source_of
from battlepy.match.opening import confinement_gap, open_agent
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput

FIRST_BATCH, LARGEST_BATCH = 16, 1024
_TRIES_AT_ONCE = 8192


class UniformFleets:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def restart(self) -> None:
        """It keeps nothing that an earlier seed gave."""

    def draw(self, generator: np.random.Generator) -> Grid:
        return Grid(self._rules, self._rules.random_placements(generator.random))


class AgentFleets:
    """A fresh instance places each batch, so no process or thread stays open during training."""

    def __init__(self, agent: Agent, options: AgentOptions) -> None:
        self._source, self._options = freeze(source_of(agent), trust=options.trust), options
        if gap := confinement_gap([self._source], options):
            print(f"Note: agents are not confined: {gap}.", file=sys.stderr)
        self.restart()

    def restart(self) -> None:
        """Forgets the fleets that an earlier seed gave."""
        self._waiting: list[Grid] = []
        self._batch = FIRST_BATCH

    def draw(self, generator: np.random.Generator) -> Grid:
        if not self._waiting:
            self._waiting = self._place_batch(int.from_bytes(generator.bytes(32)))[::-1]
            self._batch = min(4 * self._batch, LARGEST_BATCH)
        return self._waiting.pop()

    def _place_batch(self, seed: int) -> list[Grid]:
        output, spec = CapturedOutput(self._options.output_limit), self._source.spec
        # Opening a class seeds the global generator, which the training may be using.
        trainers_state = random.getstate()
        try:
            with open_agent(self._source, self._options, seed, output) as seat:
                return [_place(seat) for _ in range(self._batch)]
        except FaultError as error:
            # Leaving its failures out would change its habits.
            message = plain(f"{spec} failed to place a fleet: {error}")
            advice = "Run `battlepy check` on it, with the same rules."
            raise LoadError(f"{message}. {advice}", error.fault.traceback) from None
        finally:
            random.setstate(trainers_state)
            for line in output.take(lambda _: spec):
                print(line, file=sys.stderr)


def _place(seat: Seat) -> Grid:
    grid = seat.start()
    # It runs no hook, but shows an overrun of the clock.
    seat.tell(None, None, None)
    return grid


def fleet_source(agent: Agent | None, options: AgentOptions) -> UniformFleets | AgentFleets:
    return UniformFleets(options.rules) if agent is None else AgentFleets(agent, options)


def fleet_maps(rules: Rules, grids: Sequence[Grid]) -> NDArray[np.int8]:
    """As `[fleet, y, x]`: 0 for water, and ships from 1."""
    maps = np.zeros((len(grids), rules.height, rules.width), np.int8)
    for fleet_map, grid in zip(maps, grids, strict=True):
        for (x, y), ship in grid.occupants().items():
            fleet_map[y, x] = ship + 1
    return maps


class FleetMaps:
    """Hands out many fleets at once, each as a flat map."""

    def __init__(self, agent: Agent | None, options: AgentOptions) -> None:
        self._rules = rules = options.rules
        self._source = fleet_source(agent, options)
        # Plain tries find too few fleets whose ships do not touch, so the game draws those.
        self._in_bulk = agent is None and not rules.no_touching
        self._cell_numbers = [
            np.array([place.cells for place in places]) @ (1, rules.width)
            for places in rules.placements
        ]
        """For each ship, as `[placement, part]`."""
        self._masks = [
            np.array([_words(place.mask, len(rules.cells)) for place in places], np.uint64).T.copy()
            for places in rules.placements
        ]
        """For each ship, as `[word, placement]`."""
        self.restart()

    def restart(self) -> None:
        self._source.restart()
        self._waiting = np.zeros((0, len(self._rules.cells)), np.int8)

    def take(self, count: int, generator: np.random.Generator) -> NDArray[np.int8]:
        if not self._in_bulk:
            grids = [self._source.draw(generator) for _ in range(count)]
            return fleet_maps(self._rules, grids).reshape(count, len(self._rules.cells))
        while len(self._waiting) < count:
            self._waiting = np.concatenate([self._waiting, self._draw_many(generator)])
        taken, self._waiting = self._waiting[:count], self._waiting[count:]
        return taken

    def _draw_many(self, generator: np.random.Generator) -> NDArray[np.int8]:
        """As `draw_fleet` does: a try with an overlap is dropped whole, which keeps it uniform."""
        tries = [
            generator.integers(len(cells), size=_TRIES_AT_ONCE) for cells in self._cell_numbers
        ]
        taken = np.zeros((len(self._masks[0]), _TRIES_AT_ONCE), np.uint64)
        overlaps = taken.copy()
        for masks, chosen in zip(self._masks, tries, strict=True):
            covered = masks.take(chosen, axis=1)
            overlaps |= taken & covered
            taken |= covered
        legal = np.flatnonzero(~overlaps.any(axis=0))
        area = len(self._rules.cells)
        maps = np.zeros(len(legal) * area, np.int8)
        starts = np.arange(0, len(maps), area)[:, None]
        for ship, (cells, chosen) in enumerate(zip(self._cell_numbers, tries, strict=True), 1):
            maps[starts + cells.take(chosen[legal], axis=0)] = ship
        return maps.reshape(-1, area)


def _words(mask: int, bits: int) -> list[int]:
    return [(mask >> start) % 2**64 for start in range(0, bits, 64)]
