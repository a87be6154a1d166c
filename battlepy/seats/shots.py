"""What counts as a shot."""

import operator
import reprlib
from numbers import Real
from typing import Any

from battlepy.common.text import clip
from battlepy.game.placements import Cell
from battlepy.game.record import Reason
from battlepy.game.seat import FaultError

COORDINATES = range(-(2**31), 2**31)


def _whole(value: Any) -> int:
    if isinstance(value, Real) and not hasattr(value, "__index__") and value % 1 == 0:
        value = int(float(value))
    number = int(operator.index(value))
    if number not in COORDINATES:
        raise ValueError
    return number


def as_shot(value: Any) -> Cell:
    """A tuple of two `int`, from any pair of whole numbers, or else a `bad_shot` forfeit."""
    try:
        if isinstance(value, tuple | list) or getattr(value, "shape", None) == (2,):
            x, y = value
            return _whole(x), _whole(y)
    except TypeError, ValueError, OverflowError:
        pass
    shown = clip(reprlib.repr(value), 200)
    raise FaultError.of(Reason.BAD_SHOT, "fireShot returned no (x, y) of whole numbers", shown)
