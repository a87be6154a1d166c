"""The champion's covers and its endgame, against answers found by brute force."""

from collections import Counter
from functools import cache
from itertools import chain, combinations
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from samples.champion.board import Board, mask_of
from samples.champion.cover import Covers
from samples.champion.endgame import Endgame

SMALL = Board(4, 3, [2], no_touching=False)


def cells_in_smallest_covers(positions):
    cells = {cell for position in positions for cell in position}
    for size in range(len(cells)):
        sets = map(set, combinations(cells, size))
        if covers := [each for each in sets if all(each & position for position in positions)]:
            return set().union(*covers)
    return cells


@given(st.permutations(range(12)))
def test_the_covers_for_a_ship_of_two_cells_are_exact_after_every_shot(shots):
    covers, positions = Covers(SMALL), [set(position.cells) for position in SMALL.positions]
    for shot in shots:
        positions = [position for position in positions if shot not in position]
        density = [sum(cell in position for position in positions) for cell in range(12)]
        assert covers.cells(2, density) == cells_in_smallest_covers(positions)


@cache
def fewest_misses(places, hits, cell):
    """In all these places of a lone ship together, by the best play after a shot at this cell."""
    missed = frozenset(place for place in places if cell not in place)
    afloat = frozenset(place for place in places - missed if place - hits - {cell})
    misses = len(missed)
    for left, hit in (missed, hits), (afloat, hits | {cell}):
        cells = frozenset().union(*left) - hit
        misses += min((fewest_misses(left, hit, other) for other in cells), default=0)
    return misses


def test_the_endgame_tells_the_better_of_equally_likely_cells():
    wasted = Counter()
    for seed in range(30):
        water = mask_of(Random(seed).sample(range(12), 3))
        positions = [position for position in SMALL.positions if not position.mask & water]
        places = frozenset(frozenset(position.cells) for position in positions)
        counts = Counter(chain(*places))
        misses = {cell: fewest_misses(places, frozenset(), cell) for cell in counts}
        cells = sorted(counts, key=lambda cell: (counts[cell], misses[cell]), reverse=True)
        best = Endgame([[(None, position)] for position in positions], hits=0).best(cells)
        wasted["likeliest"] += misses[cells[0]] - min(misses.values())
        wasted["endgame"] += misses[best] - min(misses.values())
    assert wasted["endgame"] < wasted["likeliest"] / 2
