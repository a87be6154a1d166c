"""Showing a game as the shooter knows it."""

import numpy as np
from numpy.typing import NDArray

from battlepy.common.errors import UsageError
from battlepy.game.grid import Grid
from battlepy.game.rules import Rules
from battlepy.policy import HIT, MISS, SUNK, Planes

type Frame = str | NDArray[np.uint8]

FRAMES_A_SECOND = 4
CELL_PIXELS = 24
_COLOURS = np.array([(0, 0, 95), (175, 215, 255), (255, 135, 0), (175, 0, 0)], np.uint8)
"""Unknown, miss, hit and sunk, as on the terminal's board."""


def checked_mode(mode: str | None, modes: list[str]) -> str | None:
    if mode is not None and mode not in modes:
        raise UsageError(f"there is no render_mode {mode!r}. Choose from {', '.join(modes)}.")
    return mode


def frame(mode: str, rules: Rules, planes: Planes, fleet_map: Planes) -> Frame:
    return _picture(planes) if mode == "rgb_array" else _text(rules, planes, fleet_map)


def _text(rules: Rules, planes: Planes, fleet_map: Planes) -> str:
    from battlepy.terminal.board import TIGHT, Board

    def cells(chosen: NDArray[np.int8 | np.bool_]) -> list[tuple[int, int]]:
        return [rules.cells[number] for number in np.flatnonzero(chosen)]

    grid = Grid.of_cells(rules, [cells(fleet_map == ship + 1) for ship in range(len(rules.fleet))])
    board = Board(grid, cells(planes[MISS] | planes[HIT]), hidden=True, simple=True)
    return "".join(
        "".join(part.text for part in line).rstrip() + "\n" for line in board.lines(TIGHT)
    )


def _picture(planes: Planes) -> NDArray[np.uint8]:
    kinds = planes[MISS] + 2 * planes[HIT] + planes[SUNK]
    colours: NDArray[np.uint8] = _COLOURS[kinds[::-1]]
    picture = colours.repeat(CELL_PIXELS, axis=0).repeat(CELL_PIXELS, axis=1)
    picture[::CELL_PIXELS] = picture[:, ::CELL_PIXELS] = 0
    return picture
