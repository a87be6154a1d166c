from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import Grid, Rules
from battlepy.game.grid import (
    AlreadyPlacedError,
    GridError,
    NotPlacedError,
    OffBoardError,
    OverlapError,
    Result,
    cell_at,
    label_of,
    letter_of_number,
    number_of_letter,
)
from battlepy.ship import DOWN, LEFT, RIGHT, UP
from tests.strategies import grids

# The worked example of REST Games' battleship-php, and its answers in reading order.
LAYOUT = "0300222200 0300000000 0310000000 0010005000 0010005000 0010044400 0010000000" + "0" * 30
ANSWERS = "0100111200 0100000000 0210000000 0010001000 0010002000 0010011200 0020000000" + "0" * 30
LAYOUT, ANSWERS = LAYOUT.replace(" ", ""), ANSWERS.replace(" ", "")
EXAMPLE = (
    Grid()
    .place("Carrier", cell_at("C", 3), DOWN)
    .place("Battleship", cell_at("A", 5), RIGHT)
    .place("Destroyer", cell_at("A", 2), DOWN)
    .place("Submarine", cell_at("F", 6), RIGHT)
    .place("Patrol Boat", cell_at("D", 7), DOWN)
)


def test_worked_example_renders_reads_back_and_plays_to_the_end():
    assert EXAMPLE.to_string() == LAYOUT
    grid, answers = Grid.from_string(LAYOUT), ""
    assert grid == EXAMPLE
    assert not grid.all_sunk
    for letter in "ABCDEFGHIJ":
        for number in range(1, 11):
            grid, result = grid.shoot(cell_at(letter, number))
            answers += str(result.value)
    assert answers == ANSWERS
    assert grid.all_sunk


def test_all_ships_are_placed_only_once_each_is():
    two = Grid().place("Carrier", (0, 0), UP).place("Submarine", (1, 0), UP)
    assert [Grid().all_placed, two.all_placed, EXAMPLE.all_placed] == [False, False, True]


def test_placing_and_shooting_leave_the_old_grid_as_it_was():
    empty = Grid()
    assert empty.place("Carrier", (0, 0), UP) != empty
    assert empty.to_string() == "0" * 100
    assert EXAMPLE.shoot(cell_at("C", 3))[0].hits
    assert not EXAMPLE.hits


def test_ships_have_their_sizes():
    assert [len(EXAMPLE.cells_of(ship)) for ship in range(5)] == [5, 4, 3, 3, 2]


def test_ship_is_the_same_from_either_end():
    assert Grid().place("Carrier", (0, 0), RIGHT) == Grid().place("Carrier", (4, 0), LEFT)


@pytest.mark.parametrize(
    ("name", "stern", "orientation", "error", "words"),
    [
        ("Battleship", (7, 9), RIGHT, OffBoardError, r"off the 10x10 board at \(10, 9\)"),
        ("Battleship", (2, 2), DOWN, OffBoardError, r"\(2, -1\)"),
        ("Carrier", (5, 5), UP, AlreadyPlacedError, "Carrier is already placed"),
        ("Submarine", (2, 3), LEFT, OverlapError, r"Submarine overlaps Carrier at \(0, 3\)"),
        ("Canoe", (5, 5), UP, GridError, "no ship 'Canoe'"),
        ("Submarine", (5, 5), 7, GridError, "no orientation"),
    ],
)
def test_illegal_placement_says_what_is_wrong(name, stern, orientation, error, words):
    with pytest.raises(error, match=words):
        Grid().place("Carrier", (0, 0), UP).place(name, stern, orientation)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LAYOUT[:99], "100 digits, not 99"),
        (LAYOUT.replace("5", "0"), "Patrol Boat is not placed"),
        (LAYOUT[:99] + "6", "not '6'"),
        (LAYOUT[:99] + "5", "covers 3 cells"),
        (LAYOUT.replace("5", "0", 1)[:99] + "5", "straight"),
    ],
)
def test_bad_grid_string_says_what_is_wrong(text, words):
    with pytest.raises(GridError, match=words):
        Grid.from_string(text)


def test_grid_string_may_be_saved_as_windows_saves_it():
    rows = [LAYOUT[start : start + 10] for start in range(0, 100, 10)]
    assert Grid.from_string("\ufeff" + " \r\n".join(rows) + "\r\n\r\n") == EXAMPLE


def test_nobody_fires_at_an_unfinished_grid_or_off_the_board():
    with pytest.raises(NotPlacedError):
        Grid().shoot((0, 0))
    with pytest.raises(OffBoardError):
        EXAMPLE.shoot((10, 0))


def test_hit_cell_answers_hit_again_and_then_sunk_again():
    grid, results = EXAMPLE, []
    for letter in "DDEED":
        grid, result = grid.shoot(cell_at(letter, 7))
        results.append(result)
    assert results == [Result.HIT] * 2 + [Result.SUNK] * 3


def test_cells_have_a_letter_and_a_number():
    assert (cell_at("A", 1), cell_at("j", 10), label_of((2, 7))) == ((0, 9), (9, 0), ("C", 3))
    assert (letter_of_number(3), number_of_letter("C")) == ("C", 3)


@pytest.mark.parametrize(
    "label", [("K", 1), ("A", 0), ("A", 11), ("", 1), ("AB", 1), ("\u0131", 1)]
)
def test_label_off_the_board_is_refused(label):
    with pytest.raises(OffBoardError):
        cell_at(*label)


def test_every_legal_fleet_is_equally_likely():
    # Placing one ship and then the other would give some fleets twice the share of others.
    rules, generator = Rules(5, 1, [("A", 2), ("B", 2)]), Random(1)
    counts = Counter(Grid.random(generator, rules).to_string() for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


@given(grids())
def test_any_grid_survives_its_string(grid):
    assert Grid.from_string(grid.to_string(), grid.rules) == grid


@given(st.integers(0, 99), st.text(max_size=2))
def test_any_edit_of_a_grid_string_is_read_exactly_or_refused(place, edit):
    text = LAYOUT[:place] + edit + LAYOUT[place + 1 :]
    try:
        grid = Grid.from_string(text)
    except GridError:
        return
    assert grid.to_string() == "".join(text.lstrip("\ufeff").split())


@pytest.mark.parametrize("cell", [[0, 0], (0.0, 0.0), np.array([0, 0]), [np.int8(0), False]])
def test_any_pair_of_whole_numbers_is_a_cell(cell):
    grid = Grid(Rules(3, 2, [("Boat", 2)])).place("Boat", cell, RIGHT)
    after, result = grid.shoot(cell)
    assert (result, repr(set(after.hits)), grid.ship_at(cell)) == (Result.HIT, "{(0, 0)}", 0)
    assert label_of(cell) == ("J", 1)


@pytest.mark.parametrize("cell", [(0.5, 0), (0, 0, 0), "A1", None])
def test_anything_else_is_refused_and_is_no_miss(cell):
    grid = Grid.random(Random(0))
    for use in (grid.shoot, grid.ship_at, label_of):
        with pytest.raises(GridError, match="is no cell"):
            use(cell)
