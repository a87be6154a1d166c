"""A Swiss: in each round, entrants meet those who have done about as well."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import ceil, log2

from battlepy.match.rounds import Format, Pair, Round
from battlepy.tournament.formats.interface import Results, by_lot

ROUNDS_A_DOUBLING = 3

type _Places = list[tuple[int, int]]
"""Pairs of places in the standings. In an odd field, the place after the last is the bye."""


def most_rounds(entrants: int) -> int:
    """After these, everyone has met everyone."""
    return entrants - 1 + entrants % 2


def default_rounds(entrants: int) -> int:
    return min(ROUNDS_A_DOUBLING * ceil(log2(entrants)), _free_rounds(entrants))


def _free_rounds(entrants: int) -> int:
    """However so many are paired, each entrant has yet to meet half the field before the last."""
    return ceil(entrants / 2)


class Swiss:
    def __init__(self, agents: Sequence[str], rounds: int, seed: int, repeats: int = 1) -> None:
        self._agents = by_lot(agents, seed, "swiss")
        self._rounds, self._repeats = rounds, repeats

    def next_round(self, played: Sequence[Round], results: Results) -> Round | None:
        if len(played) >= self._rounds:
            return None
        met: dict[str | None, set[str | None]] = defaultdict(set)
        for one, two in (pair for earlier in played for pair in earlier.pairs):
            met[one].add(two)
            met[two].add(one)
        ranked = self._ranked(played, results)
        bye = [None] * (len(ranked) % 2)
        order: list[str | None] = [*ranked, *bye]

        def is_new(one: int, two: int) -> bool:
            return order[two] not in met[order[one]]

        if self._rounds <= _free_rounds(len(ranked)):
            places = _nearest(len(ranked), is_new)
        else:
            # Free choices could leave a late round with rematches only. A round robin's cannot.
            place_of = {agent: place for place, agent in enumerate(order)}
            unplayed = _round_robin([place_of[agent] for agent in (*self._agents, *bye)])
            places = min((pairs for pairs in unplayed if is_new(*pairs[0])), key=_distance)
        pairs: list[Pair] = [(ranked[a], order[b]) for a, b in sorted(map(sorted, places))]
        return Round(Format.SWISS, tuple(pairs))

    def _ranked(self, played: Sequence[Round], results: Results) -> list[str]:
        """By points, then by their opponents' points, then by games won, then by lot."""
        half_points, games, opposition = Counter[str](), Counter[str](), Counter[str]()
        meetings = [meeting for earlier in played for meeting in earlier.meetings]
        for meeting in meetings:
            for tally in (results[*meeting, repeat] for repeat in range(self._repeats)):
                for side, agent in enumerate(meeting):
                    half_points[agent] += 1 if tally.leader is None else 2 * (tally.leader == side)
                    games[agent] += tally.sides[side].wins
        for agent in (agent for earlier in played for agent in earlier.byes):
            half_points[agent] += 2 * self._repeats
        for one, two in meetings:
            opposition[one] += half_points[two]
            opposition[two] += half_points[one]
        return sorted(self._agents, key=lambda a: (-half_points[a], -opposition[a], -games[a]))


def _nearest(count: int, is_new: Callable[[int, int], bool]) -> _Places:
    """The bye goes to the lowest who has had none. Then each, from the top, takes the next."""
    waiting, pairs, stuck = list(range(count)), [], []
    if count % 2:
        lowest = next(place for place in reversed(waiting) if is_new(place, count))
        waiting.remove(lowest)
        pairs.append((lowest, count))
    while waiting:
        one = waiting.pop(0)
        if (two := next((place for place in waiting if is_new(one, place)), None)) is None:
            stuck.append(one)
        else:
            waiting.remove(two)
            pairs.append((one, two))
    # Two who have met split the lowest pair that suits them. Within the free rounds, one does.
    for one, two in zip(stuck[::2], stuck[1::2], strict=True):
        index, three, four = next(
            (index, three, four)
            for index, pair in reversed(list(enumerate(pairs)))
            for three, four in (pair, pair[::-1])
            if is_new(one, three) and is_new(two, four)
        )
        pairs[index : index + 1] = (one, three), (two, four)
    return pairs


def _round_robin(places: Sequence[int]) -> Iterator[_Places]:
    """Its rounds, by the circle method: one stays, and the others move round it."""
    *circle, fixed = places
    for turn, facing in enumerate(circle):
        steps = range(1, len(places) // 2)
        others = [(circle[turn - step], circle[(turn + step) % len(circle)]) for step in steps]
        yield [(facing, fixed), *others]


def _distance(pairs: _Places) -> int:
    return sum((one - two) ** 2 for one, two in pairs)
