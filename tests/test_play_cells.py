"""What a person types, and the fleet that they place with it."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy.game.berths import DOWN, LEFT, RIGHT, UP
from battlepy.game.deployment import Deployment
from battlepy.game.grid import Grid
from battlepy.game.rules import DEFAULT_RULES
from battlepy.game.typed_cells import MoveError, cell_name, parse_cell, parse_stern

cells = st.sampled_from(DEFAULT_RULES.cells)
directions = st.sampled_from([UP, DOWN, LEFT, RIGHT])


def test_rows_run_down_from_a_and_columns_across_from_zero():
    assert [parse_cell(text) for text in ("A0", "B4", "J9")] == [(0, 9), (4, 8), (9, 0)]


@pytest.mark.parametrize(
    "text", ["b4", "B 4", "b,4", "4b", "4, B", "(B, 4)", "b-4", "\ufeffB4\r\n", "\uff22\uff14"]
)
def test_a_cell_is_read_however_it_is_typed(text):
    assert parse_cell(text) == (4, 8)


@given(cells, st.text(" \t,", max_size=3), st.booleans(), st.sampled_from([str.lower, str.upper]))
def test_every_cell_is_read_back_from_its_name(cell, gap, backwards, case):
    name = cell_name(cell)
    assert parse_cell(case(gap.join(reversed(name) if backwards else name))) == cell


@pytest.mark.parametrize(
    "text", ["B10", "K4", "b -3", "10b", "44", "bb", "b4 c5", "b" + "9" * 5000]
)
def test_an_impossible_cell_gets_a_short_message_with_the_ranges(text):
    with pytest.raises(MoveError, match="rows are A to J, and columns 0 to 9") as refusal:
        parse_cell(text)
    assert len(str(refusal.value)) < 150


@given(st.text() | st.text("abjkdrBJ0149 ,-()", max_size=6))
def test_any_text_is_a_cell_on_the_board_or_a_move_error(text):
    try:
        cell, direction = parse_stern(text)
    except MoveError as error:
        assert str(error).isprintable()
    else:
        assert DEFAULT_RULES.on_board(cell) and direction in (None, UP, DOWN, LEFT, RIGHT)


@pytest.mark.parametrize(
    ("text", "direction"),
    [("b4", None), ("B4 Down", DOWN), ("b4d", DOWN), ("4b,e", RIGHT), ("b 4 north", UP)],
)
def test_a_stern_may_have_its_direction_on_the_same_line(text, direction):
    assert parse_stern(text) == ((4, 8), direction)


@given(st.lists(st.tuples(cells, directions), max_size=8), st.integers())
def test_random_completes_any_start_and_undo_retraces_it(moves, seed):
    deployment = Deployment(DEFAULT_RULES, Random(seed))
    history = [deployment.grid]
    for stern, direction in moves:
        if len(history) < len(DEFAULT_RULES.fleet):
            with suppress(MoveError):
                deployment.place(stern, direction)
                history.append(deployment.grid)
    deployment.place_at_random()
    assert Grid.from_string(deployment.grid.to_string()) == deployment.grid
    assert history[-1].occupants().items() <= deployment.grid.occupants().items()
    for grid in reversed(history):
        deployment.undo()
        assert deployment.grid == grid
    assert not deployment.can_undo


def test_a_stern_with_no_room_is_refused_before_a_direction_is_asked_for():
    deployment = Deployment(DEFAULT_RULES, Random(0))
    deployment.place(parse_cell("B0"), RIGHT)
    deployment.place(parse_cell("A1"), RIGHT)
    with pytest.raises(MoveError, match="Destroyer fits in no direction from A0"):
        deployment.open_directions(parse_cell("A0"))
