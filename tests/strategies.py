"""Rules, fleets and whole games for property tests."""

from random import Random

from hypothesis import reject
from hypothesis import strategies as st

from battlepy import Grid, Rules
from battlepy.game.referee import Referee
from battlepy.game.rules import RulesError
from battlepy.seats.scripted import ScriptedSeat

coordinates = st.integers(-(2**31), 2**31 - 1)


@st.composite
def rules(draw):
    width, height = draw(st.sampled_from([(10, 10), (1, 7), (4, 3), (16, 16), (26, 26), (15, 17)]))
    sizes = draw(st.lists(st.integers(1, min(max(width, height), 5)), min_size=1, max_size=4))
    fleet = [(f"Ship {number}", size) for number, size in enumerate(sizes)]
    naming = draw(st.sampled_from([{}, {"hide_ship_names": True}, {"name_when_sunk": True}]))
    try:
        return Rules(width, height, fleet, **naming)
    except RulesError:
        reject()


@st.composite
def grids(draw):
    return Grid.random(Random(draw(st.integers(0, 999))), draw(rules()))


@st.composite
def records(draw):
    """Games with repeats and shots off the board. A few are draws."""
    played_by, generator = draw(rules()), Random(draw(st.integers(0, 999)))
    strays = draw(st.lists(st.tuples(coordinates, coordinates), max_size=3))

    def script():
        shots = [*played_by.cells, *strays, *generator.choices(played_by.cells, k=9)]
        generator.shuffle(shots)
        return Grid.random(generator, played_by), shots[: generator.choice([3, 9999, 9999])]

    seats = ScriptedSeat("one", script), ScriptedSeat("two", script)
    return Referee(played_by, seats).play(draw(st.integers(0, 1)))
