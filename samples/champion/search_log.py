"""How long a shooter's search takes to reach each position, whether or not a ship was there.

One game gives a value for every position, not only those in use. A shot beside a damaged ship is
no part of the search. A position that such a shot reaches first, or that no shot reaches, is
censored, as in survival analysis: it gets the time that it lasted plus the average wait from then.
"""

from collections import Counter

from .board import Board, Table


class SearchLog:
    """One side's first shot at each cell in one game."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.searching: dict[int, bool] = {}  # by cell, in the order fired

    def record(self, cell: int, *, searching: bool) -> None:
        self.searching.setdefault(cell, searching)

    def slowness(self) -> Table:
        """Each position's log-rank score: -1 if found at once, 0 on average, above if slow."""
        searched = [*self.searching.values(), False]
        turns = [len(self.searching)] * len(self.board.points)
        for turn, cell in enumerate(self.searching):
            turns[cell] = turn
        table: Table = []
        for positions in self.board.of_size.values():
            reached = [min(turns[position.run]) for position in positions]
            scores: dict[int, float] = {}
            hazard, at_risk = 0.0, len(reached)
            for turn, count in sorted(Counter(reached).items()):
                if searched[turn]:
                    hazard += count / at_risk
                scores[turn] = hazard - searched[turn]
                at_risk -= count
            table += map(scores.__getitem__, reached)
        return table
