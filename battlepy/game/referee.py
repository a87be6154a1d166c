"""The referee: it holds both fleets, resolves every shot and returns the record."""

from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, GameRecord
from battlepy.game.rules import Rules
from battlepy.game.seat import FaultError, Seat
from battlepy.game.target import MISSED, ShotResult, Target

type News = tuple[ShotResult | None, Cell | None]
type Faults = list[tuple[int, Fault]]

NO_NEWS: News = (None, None)


class Referee:
    """Plays games between two seats."""

    def __init__(self, rules: Rules, seats: tuple[Seat, Seat]) -> None:
        self.rules = rules
        self.seats = seats

    def play(self, first: int) -> GameRecord:
        """One game, in which side `first` fires first."""
        faults: Faults = []
        shots: list[Cell] = []
        mine, theirs = self._start(first, faults), self._start(1 - first, faults)
        if mine is None or theirs is None:
            winner: int | None = 1 - faults[0][0]
            news = {0: NO_NEWS, 1: NO_NEWS}
        else:
            winner, news = self._take_turns(first, mine, theirs, shots, faults)
        winner, forfeited = self._end(winner, news, faults)
        return GameRecord(
            first,
            (theirs, mine) if first else (mine, theirs),
            tuple(shots),
            winner,
            faults.pop(0)[1] if forfeited else None,
            tuple(faults),
            (self.seats[0].seconds, self.seats[1].seconds),
        )

    def _start(self, side: int, faults: Faults) -> Grid | None:
        try:
            return self.seats[side].start()
        except FaultError as error:
            faults.append((side, error.fault))
            return None

    def _take_turns(
        self, first: int, mine: Grid, theirs: Grid, shots: list[Cell], faults: Faults
    ) -> tuple[int | None, dict[int, News]]:
        """Returns the winner, and what each side has still to hear."""
        # The one turn loop. It swaps plain locals, and makes no call for a miss, which keeps the
        # referee's share of a shot near 0.1 µs.
        fire, other_fire = self.seats[first].turn, self.seats[1 - first].turn
        target, other_target = Target(theirs), Target(mine)
        side, other = first, 1 - first
        result: ShotResult | None = None
        other_result: ShotResult | None = None
        shot: Cell | None = None
        try:
            for _ in range(2 * self.rules.shot_limit):
                shot = fire(result, shot)
                shots.append(shot)
                if shot in target.intact:
                    result = target.fire(shot)
                    if not target.intact:
                        return side, {side: (result, None), other: (other_result, shot)}
                else:
                    result = MISSED
                side, other = other, side
                fire, other_fire = other_fire, fire
                target, other_target = other_target, target
                result, other_result = other_result, result
        except FaultError as error:
            faults.append((side, error.fault))
            return other, {side: NO_NEWS, other: (other_result, None)}
        return None, {side: (result, shot), other: (other_result, None)}

    def _end(
        self, winner: int | None, news: dict[int, News], faults: Faults
    ) -> tuple[int | None, bool]:
        """Tells both sides how it ended. Returns the winner, and whether the first fault decided.

        The winner hears first, because a fault of its own still hands the game over.
        """
        forfeited = bool(faults)
        for side in list(news) if winner is None else (winner, 1 - winner):
            won = None if winner is None else side == winner
            error = self._tell(side, news.pop(side), won, faults)
            if not error or forfeited or (error.in_verdict and won is False):
                continue
            other = 1 - side
            if other != winner:
                self._tell(other, news.get(other, NO_NEWS), True, faults)
            if not error.in_verdict:
                self._tell(side, NO_NEWS, False, faults)
            return other, True
        return winner, forfeited

    def _tell(self, side: int, news: News, won: bool | None, faults: Faults) -> FaultError | None:
        try:
            self.seats[side].tell(*news, won)
        except FaultError as error:
            faults.append((side, error.fault))
            return error
        return None
