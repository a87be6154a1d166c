"""What counts as a shot."""

import reprlib
from typing import Any

from battlepy.common.text import clip
from battlepy.game.placements import Cell, whole_pair
from battlepy.game.record import Reason
from battlepy.game.seat import FaultError

COORDINATES = range(-(2**31), 2**31)


def as_shot(value: Any) -> Cell:
    """A tuple of two `int`, from any pair of whole numbers, or else a `bad_shot` forfeit."""
    if (shot := whole_pair(value)) and shot[0] in COORDINATES and shot[1] in COORDINATES:
        return shot
    shown = clip(reprlib.repr(value), 200) + " (Is a `return` missing?)" * (value is None)
    raise FaultError.of(Reason.BAD_SHOT, "fireShot returned no (x, y) of whole numbers", shown)
