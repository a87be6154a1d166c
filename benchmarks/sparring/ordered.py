"""What the parity hunters share: `hunt_target`, with the same search in every game."""

from battlepy.player import Cell
from samples.hunt_target import HuntTarget


class OrderedHunter(HuntTarget):
    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = type(self).__name__

    def rank(self, cell: Cell) -> tuple[float, ...]:
        """Within a colour of the checkerboard, the lowest is fired at first."""
        raise NotImplementedError

    def newGame(self) -> None:
        super().newGame()
        cells = sorted(self.unfired, key=lambda cell: (sum(cell) % 2, self.rank(cell)))
        self.unfired = dict.fromkeys(cells)
