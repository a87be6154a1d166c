"""A whole match as arrays, straight from its packed rows, since unpacking each game is slow."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from battlepy.game.record import SIDES
from battlepy.store.outcomes import forfeit_in, require
from battlepy.store.packing import PackedGame
from battlepy.store.reading import ResultsFile, SavedMatch

type Counts = NDArray[np.int64]

DRAW = 2
BATCH = 4096
_WINNER_CODES = {0: 0, 1: 1, None: DRAW}


class MatchArrays(NamedTuple):
    winners: NDArray[np.int8]
    """For each game: the side, or `DRAW`."""
    shots: NDArray[np.int32]
    """For each game: the winner's shots."""
    forfeited: NDArray[np.bool]
    ships: Counts
    """For each side and cell: the games with a ship there. One more column counts all fleets."""
    openings: Counts
    """The same for early shots. The last column counts the games in which the side fired."""


class ArrayReader:
    """Cells are numbered as in `Rules.cells`. A side's first `early` shots are its opening."""

    def __init__(self, results: ResultsFile, early: int) -> None:
        rules = results.settings.options.rules
        self._results, self._early = results, early
        self._nowhere = results.packer.off_board
        self._shot_type = np.dtype(f"<{results.packer.shot_type}")
        self._placement_counts = np.array([len(placements) for placements in rules.placements])
        self._first_placements = self._placement_counts.cumsum() - self._placement_counts
        self._placement_cells = np.array(
            [
                [y * rules.width + x for x, y in placement.cells]
                + [self._nowhere] * (max(rules.sizes) - len(placement.cells))
                for placements in rules.placements
                for placement in placements
            ]
        )

    def read(self, match: SavedMatch) -> MatchArrays:
        """The match has a game or more."""
        rows = self._results.packed_games(match.number, 1, match.tally.games)
        with self._results.parsing():
            parts = [self._read_batch(batch) for batch in batched(rows, BATCH, strict=False)]
            winners, shots, forfeited, ships, openings = zip(*parts, strict=True)
            whole = MatchArrays(
                np.concatenate(winners),
                np.concatenate(shots),
                np.concatenate(forfeited),
                np.sum(ships, 0),
                np.sum(openings, 0),
            )
            counted = [side.wins for side in match.tally.sides] + [match.tally.draws]
            require(np.bincount(whole.winners, minlength=3).tolist() == counted)
        return whole

    def _read_batch(self, games: Sequence[PackedGame]) -> MatchArrays:
        firsts, winners, fleets1, fleets2, _, _, _, _, faults, _ = zip(*games, strict=True)
        require(set(firsts).issubset(SIDES))
        shots_by = self._results.packer.shots_by
        shots = [[shots_by(game, side) for game in games] for side in SIDES]
        lengths = np.array([list(map(len, own)) for own in shots], np.int32)
        lengths //= self._shot_type.itemsize
        codes = np.fromiter(map(_WINNER_CODES.__getitem__, winners), np.int8)
        return MatchArrays(
            codes,
            np.where(codes == 1, lengths[1], lengths[0]),
            np.fromiter(map(forfeit_in, faults) if any(faults) else bytes(len(games)), np.bool),
            np.array([self._ships(fleets1), self._ships(fleets2)]),
            np.array([self._opening(shots[side], lengths[side]) for side in SIDES]),
        )

    def _ships(self, fleets: Sequence[bytes | None]) -> Counts:
        placed = list(filter(None, fleets))
        placements = np.frombuffer(b"".join(placed), "<u2").reshape(
            len(placed), len(self._placement_counts)
        )
        require((placements < self._placement_counts).all())
        return self._count(
            self._placement_cells.take(placements + self._first_placements, 0), len(placed)
        )

    def _opening(self, shots: Sequence[bytes], lengths: NDArray[np.int32]) -> Counts:
        # A string type of fixed width cuts or pads every game in one call.
        heads = np.array(shots, f"S{self._early * self._shot_type.itemsize}").view(self._shot_type)
        cells = heads.reshape(-1, self._early).astype(np.int16)
        require(cells.min() >= 0 and cells.max() <= self._nowhere)
        cells[np.arange(self._early) >= lengths[:, None]] = self._nowhere
        cells.sort()
        # A cell counts once in a game, however often it is fired at.
        cells[:, 1:][cells[:, 1:] == cells[:, :-1]] = self._nowhere
        return self._count(cells, np.count_nonzero(lengths))

    def _count(self, cells: NDArray[np.integer], games: int | np.integer) -> Counts:
        counts = np.bincount(cells.ravel(), minlength=self._nowhere + 1)
        counts[self._nowhere] = games
        return counts
