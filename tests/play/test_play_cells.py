"""What a person types, and the fleet that they place with it."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy.game.grid import Grid
from battlepy.game.placements import DOWN, LEFT, RIGHT, UP
from battlepy.game.rules import DEFAULT_RULES
from battlepy.play.cells import MoveError, cell_name, parse_cell, parse_stern
from battlepy.play.fleet_editor import FleetEditor

cells = st.sampled_from(DEFAULT_RULES.cells)
directions = st.sampled_from([UP, DOWN, LEFT, RIGHT])


def test_rows_run_down_from_a_and_columns_across_from_zero():
    assert [parse_cell(text) for text in ("A0", "B4", "J9")] == [(0, 9), (4, 8), (9, 0)]


@pytest.mark.parametrize(
    "text", ["b4", "B 4", "b,4", "4b", "4, B", "(B, 4)", "b-4", "\ufeffB4\r\n", "\uff22\uff14"]
)
def test_a_cell_is_read_however_it_is_typed(text):
    assert parse_cell(text) == (4, 8)


@pytest.mark.parametrize("text", ['"B4"', "B4!", "b4.", "Fire at B4", "shoot b 4"])
def test_a_shot_may_be_put_as_a_sentence(text):
    assert parse_cell(text) == (4, 8)


@pytest.mark.parametrize("text", ["b4-b7", "B4 to E4"])
def test_a_ship_given_by_both_ends_is_told_of_directions(text):
    with pytest.raises(MoveError, match="only one end"):
        parse_stern(text)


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
    editor = FleetEditor(DEFAULT_RULES, Random(seed))
    history = [editor.grid]
    for stern, direction in moves:
        if len(history) < len(DEFAULT_RULES.fleet):
            with suppress(MoveError):
                editor.place(stern, direction)
                history.append(editor.grid)
    editor.place_at_random()
    assert Grid.from_string(editor.grid.to_string()) == editor.grid
    assert history[-1].occupants().items() <= editor.grid.occupants().items()
    for grid in reversed(history):
        editor.undo()
        assert editor.grid == grid
    assert not editor.can_undo


def test_a_stern_with_no_room_is_refused_before_a_direction_is_asked_for():
    editor = FleetEditor(DEFAULT_RULES, Random(0))
    editor.place(parse_cell("B0"), RIGHT)
    editor.place(parse_cell("A1"), RIGHT)
    with pytest.raises(MoveError, match="Destroyer fits in no direction from A0"):
        editor.open_directions(parse_cell("A0"))
