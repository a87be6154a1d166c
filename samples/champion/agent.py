"""The hooks. They pass the game on to targeting and placing, and check the time left."""

from battlepy import default_config
from battlepy.player import Cell, Player
from battlepy.ship import RIGHT, UP

from .board import Board
from .hypotheses import Outcome
from .ideas import Idea, ideas_from
from .placing import Placing
from .targeting import Targeting

# Learning cannot stop halfway, so it runs only if the clock allows this much for each position.
SECONDS_PER_POSITION = 25e-6
ENDGAME_CLOCK = 0.2  # nor can the endgame's choice of a shot, so it needs a clock this long
HYPOTHESES_PER_SECOND = 40_000  # building this many takes about a quarter of a second
RESERVE = 0.3  # with less than this share of the clock left, it aims by a simple rule


class Champion(Player):
    """Learns where its opponent hides ships and where it searches, and uses both against it."""

    def initPlayer(self, *args: object, **kwargs: str | None) -> None:
        self.name = "Champion"
        self.ideas = ideas_from(kwargs.get("argstring"))
        self.clock = default_config.TIMEOUT_LENGTH / 1e6
        if self.clock < ENDGAME_CLOCK:
            self.ideas.discard(Idea.ENDGAME)
        game = self.currentGame
        self.sizes = dict(game.shipSpecs)
        sizes = list(self.sizes.values())
        self.board = Board(self.boardWidth, self.boardHeight, sizes, game.noTouching)
        hitsAreNamed = not (game.hideShipNames or game.nameWhenSunk)
        self.targeting = Targeting(self.board, self.sizes, self.ideas, hitsAreNamed)
        self.placing = Placing(self.board, self.ideas)
        self.learns = self.clock > SECONDS_PER_POSITION * len(self.board.positions)
        self.hides = self.learns and Idea.HIDING in self.ideas
        self.hasFired = False
        self.outcome: Outcome | None = None

    def newGame(self) -> None:
        # A draw calls neither gameWon nor gameLost, so it learns from the last game here.
        self.recordOutcome()
        if self.learns and self.hasFired:
            self.targeting.learn()
            if self.hides:
                self.placing.learn()
        self.hasFired = False
        self.targeting.new_game(budget=int(HYPOTHESES_PER_SECOND * self.clock))
        self.placing.new_game()

    def placeShips(self) -> None:
        ships = sorted(self.ships, key=lambda ship: ship.size)
        if self.hides and (fleet := self.placing.choose_fleet()):
            for ship, position in zip(ships, fleet, strict=True):
                stern = self.board.points[position.cells[0]]
                ship.placeShip(stern, UP if position.vertical else RIGHT)
        else:
            self.placeShipsRandomly()
        self.placing.record_fleet(ships)

    def fireShot(self) -> Cell:
        self.hasFired = True
        if self.targeting.hypotheses.all and self.timeLeft < RESERVE * self.clock:
            self.targeting.drop_hypotheses()
        self.recordOutcome()
        shot, points = self.targeting.aim(), self.board.points
        if self.isExplaining:
            text, chances = self.targeting.explanation(shot)
            self.explain(text, heat={points[cell]: chance for cell, chance in chances.items()})
        return points[shot]

    def shotMissed(self, shot: Cell) -> None:
        self.outcome = Outcome(self.board.cell_at[shot])

    def shotHit(self, shot: Cell, shipName: str | None) -> None:
        self.outcome = Outcome(self.board.cell_at[shot], hit=True, name=shipName)

    def shipSunk(self, shipName: str | None) -> None:
        if self.outcome:
            self.outcome.sunk = True
            self.outcome.size = self.sizes[shipName] if shipName else None

    def recordOutcome(self) -> None:
        """Pass on the last shot's outcome, now that any sinking has been announced."""
        if self.outcome:
            self.targeting.record(self.outcome)
            self.outcome = None

    def opponentShot(self, shot: Cell) -> None:
        if self.hides and shot in self.board.cell_at:
            self.placing.record_shot(self.board.cell_at[shot])
