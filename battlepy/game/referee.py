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
        mine, theirs = self._start(first, first, faults), self._start(1 - first, first, faults)
        if mine is None or theirs is None:
            winner, news = None, {0: NO_NEWS, 1: NO_NEWS}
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

    def _start(self, side: int, first: int, faults: Faults) -> Grid | None:
        try:
            return self.seats[side].start()
        except FaultError as error:
            if side == first:
                faults.append((side, error.fault))
            else:
                self._blame(side, error, faults)
            return None

    def _take_turns(
        self, first: int, mine: Grid, theirs: Grid, shots: list[Cell], faults: Faults
    ) -> tuple[int | None, dict[int, News]]:
        """Returns who has sunk a fleet, if anyone has, and what each side has still to hear."""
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
                    if self.rules.fire_again:
                        if error := self._tell(other, (other_result, shot), None):
                            self._blame(other, error, faults)
                            return None, {side: (result, None), other: NO_NEWS}
                        other_result = shot = None
                        continue
                else:
                    result = MISSED
                side, other = other, side
                fire, other_fire = other_fire, fire
                target, other_target = other_target, target
                result, other_result = other_result, result
        except FaultError as failure:
            self._blame(side, failure, faults)
            return None, {side: NO_NEWS, other: (other_result, None)}
        return None, {side: (result, shot), other: (other_result, None)}

    def _end(
        self, winner: int | None, news: dict[int, News], faults: Faults
    ) -> tuple[int | None, bool]:
        """Tells both sides how it ended. Returns the winner, and whether the first fault decided.

        The winner hears first, because a fault of its own still hands the game over.
        """
        heard = set()
        if not faults:
            for side in list(news) if winner is None else (winner, 1 - winner):
                won = None if winner is None else side == winner
                error = self._tell(side, news[side], won)
                news[side] = NO_NEWS
                if won is not None and (not error or error.in_verdict):
                    heard.add(side)
                if error and side in heard and not won:
                    faults.append((side, error.fault))
                elif error:
                    self._blame(side, error, faults)
                    break
            else:
                return winner, False
        loser = faults[0][0]
        for side in (1 - loser, loser):
            last = NO_NEWS if side == loser else news[side]
            if side not in heard and (error := self._tell(side, last, side != loser)):
                faults.append((side, error.fault))
        return 1 - loser, True

    def _blame(self, side: int, error: FaultError, faults: Faults) -> None:
        """Notes a failure, after any that the other side had before it.

        An overrun of the clock shows only when it is looked for. Telling nothing runs no hook.
        """
        if not faults and (earlier := self._tell(1 - side, NO_NEWS, None)):
            faults.append((1 - side, earlier.fault))
        faults.append((side, error.fault))

    def _tell(self, side: int, news: News, won: bool | None) -> FaultError | None:
        try:
            self.seats[side].tell(*news, won)
        except FaultError as error:
            return error
        return None
