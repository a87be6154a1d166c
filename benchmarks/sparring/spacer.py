"""A density shooter whose ships never touch, even at a corner."""

from itertools import combinations, product

from samples.density import Density


class Spacer(Density):
    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        super().initPlayer()
        self.name = "Spacer"

    def placeShips(self) -> None:
        self.placeShipsRandomly()
        while self.shipsTouch():
            self.placeShipsRandomly()

    def shipsTouch(self) -> bool:
        return any(
            abs(x - otherX) <= 1 and abs(y - otherY) <= 1
            for one, other in combinations(self.ships, 2)
            for (x, y), (otherX, otherY) in product(one.locations, other.locations)
        )


Agent = Spacer
