import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from battlepy.game.grid import Grid
from battlepy.game.placements import RIGHT, UP
from battlepy.game.rules import Rules
from battlepy.terminal.board import Board, Boards, short_name

RULES = Rules(4, 3, (("Cutter", 3), ("Tug", 2)))
GRID = Grid(RULES).place("Cutter", (0, 0), RIGHT).place("Tug", (3, 1), UP)
SHOTS = [(3, 1), (3, 2), (1, 0), (1, 0), (-5, 1), (0, 2)]


def drawn(renderable, width=80):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(renderable, crop=False)
    return [line.rstrip() for line in console.file.getvalue().splitlines()]


def test_symbols_alone_tell_ship_hit_miss_wreck_and_last_shot():
    assert drawn(Board(GRID, SHOTS, "Mine")) == [
        "  Mine",
        "2 [o] .  .  *",
        "1  .  .  .  *",
        "0  C  x  C  .",
        "   0  1  2  3",
    ]


def test_hidden_ship_shows_only_where_it_is_hit():
    assert drawn(Board(GRID, SHOTS, hidden=True))[2] == "0  .  x  .  ."


def test_simple_lettered_board_has_three_symbols_and_rows_from_the_top():
    board = Board(GRID, SHOTS, hidden=True, lettered=True, simple=True)
    assert drawn(board) == ["  0 1 2 3", "A o . . x", "B . . . x", "C . x . ."]


def test_last_shot_off_the_board_marks_no_cell():
    assert "[" not in "".join(drawn(Board(GRID, [(0, 0), (-1, 0)])))


@pytest.mark.parametrize(
    ("width", "max_height", "lines"), [(80, None, 11), (50, None, 11), (40, None, 23), (30, 20, 11)]
)
def test_two_boards_narrow_and_then_stack(width, max_height, lines):
    shown = drawn(Boards(Board(Grid()), Board(Grid()), max_height=max_height), width)
    assert len(shown) == lines
    assert max(map(len, shown)) <= width
    assert "".join(shown).count(".") == 200


@given(st.integers(2, 26), st.integers(1, 26), st.text(), st.integers(1, 3), st.booleans())
def test_any_board_with_any_title_is_a_printable_rectangle(width, height, title, pitch, lettered):
    grid = Grid(Rules(width, height, (("艦", 2),))).place("艦", (0, 0), RIGHT)
    board = Board(grid, [(width - 1, 0)], title, lettered=lettered)
    lines = ["".join(segment.text for segment in line) for line in board.lines(pitch)]
    assert {cell_len(line) for line in lines} == {board.width(pitch)}
    assert "".join(lines).isprintable()


def test_long_names_that_differ_at_their_ends_stay_apart():
    assert short_name(f"Agent ({'x' * 60}/a.py)") != short_name(f"Agent ({'x' * 60}/b.py)")
