"""A Battleship agent. It fires at random, but never at the same cell twice."""

import random

from battlepy.player import Cell, Player


class Starter(Player):
    # One instance plays the whole match, so what you set here lasts from game to game.
    def initPlayer(self, *args: object, **kwargs: object) -> None:
        self.name = "Starter"

    # A cell is (x, y), and (0, 0) is the bottom left.
    def newGame(self) -> None:
        self.untried = {(x, y) for x in range(self.boardWidth) for y in range(self.boardHeight)}
        self.wounded: dict[str | None, list[Cell]] = {}  # your hits on each ship still afloat

    # To choose the places yourself, call ship.placeShip((x, y), UP) on each of self.ships.
    # UP, DOWN, LEFT and RIGHT are in battlepy.ship.
    def placeShips(self) -> None:
        self.placeShipsRandomly()

    # Start here: while a ship is in self.wounded, the rest of it is next to those hits.
    def fireShot(self) -> Cell:
        return random.choice(list(self.untried))

    def shotMissed(self, shot: Cell) -> None:
        self.untried.discard(shot)

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        self.untried.discard(shot)
        self.wounded.setdefault(shipName, []).append(shot)

    # This follows the shotHit that sank the ship. If the rules name no hits, they are under None.
    def shipSunk(self, shipName: str | None) -> None:
        del self.wounded[shipName if shipName in self.wounded else None]

    # The shot is always on the board, but the opponent may have fired there before.
    def opponentShot(self, shot: Cell) -> None:
        pass


# The engine looks for this name.
Agent = Starter

if __name__ == "__main__":
    print(f'To play this agent, run: battlepy battle --p1 "{__file__}"')
