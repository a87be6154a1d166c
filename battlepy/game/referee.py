"""The referee: it holds both fleets, resolves every shot and returns the record."""

from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, GameRecord
from battlepy.game.rules import Rules
from battlepy.game.seat import MISSED, FaultError, Seat, ShotResult, hit_results

type News = tuple[ShotResult | None, Cell | None]
type Faults = list[tuple[int, Fault]]

NO_NEWS: News = (None, None)


class Referee:
    """Plays games between two seats."""

    def __init__(self, rules: Rules, seats: tuple[Seat, Seat]) -> None:
        self.rules = rules
        self.seats = seats
        self._hit = hit_results(rules, Result.HIT)
        self._sunk = hit_results(rules, Result.SUNK)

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
        winner, forfeited = self._announce(winner, news, faults)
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
        # The one turn loop. It swaps plain locals, and strikes cells out of a dict instead of
        # making a grid for each hit, which keeps the referee's share of a shot near 0.1 µs.
        fire, other_fire = self.seats[first].turn, self.seats[1 - first].turn
        targets, other_targets = theirs.occupants(), mine.occupants()
        afloat, other_afloat = list(self.rules.sizes), list(self.rules.sizes)
        result: ShotResult | None = None
        other_result: ShotResult | None = None
        shot: Cell | None = None
        try:
            for _ in range(2 * self.rules.shot_limit):
                shot = fire(result, shot)
                shots.append(shot)
                if shot in targets:
                    ship = targets.pop(shot)
                    afloat[ship] -= 1
                    result = self._hit[ship] if afloat[ship] else self._sunk[ship]
                    if not targets:
                        side = (first + len(shots) - 1) % 2
                        return side, {side: (result, None), 1 - side: (other_result, shot)}
                else:
                    result = MISSED
                fire, other_fire = other_fire, fire
                targets, other_targets = other_targets, targets
                afloat, other_afloat = other_afloat, afloat
                result, other_result = other_result, result
        except FaultError as error:
            side = (first + len(shots)) % 2
            faults.append((side, error.fault))
            return 1 - side, {side: NO_NEWS, 1 - side: (other_result, None)}
        return None, {first: (result, shot), 1 - first: (other_result, None)}

    def _announce(
        self, winner: int | None, news: dict[int, News], faults: Faults
    ) -> tuple[int | None, bool]:
        """Tells both sides how it ended. Returns the winner, and whether the first fault decided.

        The winner hears first, because a fault of its own still hands the game over.
        """
        forfeited = bool(faults)
        waiting = list(news) if winner is None else [winner, 1 - winner]
        while waiting:
            side = waiting.pop(0)
            won = None if winner is None else side == winner
            try:
                self.seats[side].tell(*news[side], won)
            except FaultError as error:
                faults.append((side, error.fault))
                if not forfeited and not (error.in_verdict and won is False):
                    if winner is None and not waiting:
                        waiting.append(1 - side)
                    if not error.in_verdict:
                        waiting.append(side)
                    winner, forfeited = 1 - side, True
            news[side] = NO_NEWS
        return winner, forfeited
