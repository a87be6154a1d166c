"""How long a shooter's search takes to reach each position, whether or not a ship was there.

One game tells about every position, not only the five in use. A shot beside a wounded ship says
nothing about the search, and neither does the end of the game, so a position that they cut off
is credited with the time that it lasted plus the average wait from then on.
"""

from collections import Counter

from .board import Board, Table


class SearchLog:
    """One side's first shot at each cell in one game."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.searching: dict[int, bool] = {}  # by cell, in the order fired

    def note(self, cell: int, *, searching: bool) -> None:
        self.searching.setdefault(cell, searching)

    def slowness(self) -> Table:
        """Each position's log-rank score: -1 if found at once, 0 on average, above if slow."""
        kinds = [*self.searching.values(), False]
        turns = [len(self.searching)] * len(self.board.points)
        for turn, cell in enumerate(self.searching):
            turns[cell] = turn
        table: Table = []
        for positions in self.board.of_size.values():
            reached = [min(map(turns.__getitem__, position.cells)) for position in positions]
            scores: dict[int, float] = {}
            hazard, standing = 0.0, len(reached)
            for turn, count in sorted(Counter(reached).items()):
                if kinds[turn]:
                    hazard += count / standing
                scores[turn] = hazard - kinds[turn]
                standing -= count
            table += map(scores.__getitem__, reached)
        return table
