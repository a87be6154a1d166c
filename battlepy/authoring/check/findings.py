"""A fault that a check has found, with what led up to it."""

from collections import Counter
from dataclasses import dataclass, field

from battlepy.authoring.check.opponents import Opponent
from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.record import Fault, GameRecord, Move

_RESULT_HOOKS = ("shotHit", "shotMissed", "shipSunk")


@dataclass
class Finding:
    """Faults of one kind at one place in the agent's code. It describes the first of them."""

    fault: Fault
    late: bool
    """Whether it came once the game was decided."""
    opponent: type[Opponent]
    game: int
    """From 1, in the match against that opponent."""
    fleet: Grid | None
    """The opponent's."""
    shot: Cell | None = None
    """The shot that provoked it, if one seems to have."""
    circumstance: str = ""
    counts: Counter[str] = field(default_factory=Counter)
    """How often it came against each opponent."""


def circumstances(fault: Fault, record: GameRecord, side: int) -> tuple[Cell | None, str]:
    """The shot that the agent on `side` was dealing with, if that helps, and a sentence on it."""
    own = record.shots_by(side)
    if record.winner == side and record.forfeit and not own:
        return None, "The opponent forfeited before the agent's first shot."
    moves = list(record.moves())
    if not moves:
        return None, ""
    if own and fault.hook in _RESULT_HOOKS:
        move = next(move for move in reversed(moves) if move.side == side)
        return move.shot, f"Its own shot at {move.shot} had just {_effect(move)}."
    if moves[-1].side == side:
        return None, ""
    shot = moves[-1].shot
    if not moves[-1].grid.rules.on_board(shot):
        return shot, "The opponent had just fired off the board, so opponentShot was not called."
    if moves[-1].repeated:
        return shot, f"The opponent had just fired at {shot} again."
    if fault.hook == "opponentShot":
        return shot, f"The opponent's shot at {shot} had just {_effect(moves[-1])}."
    return None, ""


def _effect(move: Move) -> str:
    if move.ship is None:
        return "missed"
    name, _ = move.grid.rules.fleet[move.ship]
    return f"{'sunk' if move.result is Result.SUNK else 'hit'} the {name}"
