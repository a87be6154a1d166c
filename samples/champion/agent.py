"""The hooks, which pass the game to the gunner and the hider and keep an eye on the clock."""

from battlepy import default_config
from battlepy.player import Cell, Player
from battlepy.ship import RIGHT, UP

from .board import Board
from .gunner import Gunner
from .hider import Hider
from .ideas import Idea, ideas_from
from .stories import Outcome

# Learning cannot stop halfway, so it runs only if the clock allows this much for each position.
SECONDS_A_POSITION = 25e-6
STORIES_A_SECOND = 40_000  # of clock; building them takes about a quarter of it
RESERVE = 0.3  # the share of the clock left when careful aim stops, which only a short clock nears


class Champion(Player):
    """Learns where its opponent hides ships and where it searches, and uses both against it."""

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Champion"
        self.ideas = ideas_from(kwargs.get("argstring"))
        sizes = dict(self.currentGame.shipSpecs)
        self.board = Board(self.boardWidth, self.boardHeight, list(sizes.values()))
        self.gunner = Gunner(self.board, sizes, self.ideas)
        self.hider = Hider(self.board, self.ideas)
        self.clock = default_config.TIMEOUT_LENGTH / 1e6
        self.learns = self.clock > SECONDS_A_POSITION * len(self.board.positions)
        self.hides = self.learns and Idea.HIDING in self.ideas
        self.hasFired = False
        self.outcome: Outcome | None = None

    def newGame(self) -> None:
        # A draw calls neither gameWon nor gameLost, so the last game is studied here.
        self.recordOutcome()
        if self.learns and self.hasFired:
            self.gunner.learn()
            if self.hides:
                self.hider.learn()
        self.hasFired = False
        self.gunner.new_game(effort=int(STORIES_A_SECOND * self.clock))
        self.hider.new_game()

    def placeShips(self) -> None:
        ships = sorted(self.ships, key=lambda ship: ship.size)
        if self.hides and (fleet := self.hider.choose_fleet()):
            for ship, position in zip(ships, fleet, strict=True):
                stern = self.board.points[position.cells[0]]
                ship.placeShip(stern, UP if position.vertical else RIGHT)
        else:
            self.placeShipsRandomly()
        self.hider.placed(ships)

    def fireShot(self) -> Cell:
        self.hasFired = True
        if self.gunner.stories.all and self.timeLeft < RESERVE * self.clock:
            self.gunner.give_up_stories()
        self.recordOutcome()
        return self.board.points[self.gunner.aim()]

    def shotMissed(self, shot: Cell) -> None:
        self.outcome = Outcome(self.board.cell_at[shot])

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        self.outcome = Outcome(self.board.cell_at[shot], hit=True, name=shipName)

    def shipSunk(self, shipName: str | None) -> None:
        if self.outcome:
            self.outcome.sunk = True

    def recordOutcome(self) -> None:
        """Pass on the last shot's outcome, now that any sinking has been announced."""
        if self.outcome:
            self.gunner.record(self.outcome)
            self.outcome = None

    def opponentShot(self, shot: Cell) -> None:
        if self.hides and shot in self.board.cell_at:
            self.hider.watch(self.board.cell_at[shot])
