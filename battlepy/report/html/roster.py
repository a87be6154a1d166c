"""Who is in a report, how they rank, and what the page calls them."""

from collections.abc import Sequence
from dataclasses import replace

from battlepy.match.labels import numbered
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.tally import Tally
from battlepy.report.html.privacy import Redactor
from battlepy.store.reading import SavedMatch
from battlepy.tournament.standings import rank

type Key = tuple[str, str, bool]
"""Spec, fingerprint, and whether it is the second side of a match against itself."""


class Roster:
    """Nothing in `standings` or `disqualified` holds a path: each `agent` is a public spec."""

    def __init__(self, lineup: Lineup | None, matches: Sequence[SavedMatch]) -> None:
        names = {(e.spec, e.fingerprint, False): e.name for e in lineup.entrants} if lineup else {}
        for match in matches:
            for key, side in zip(_keys(match), match.tally.sides, strict=True):
                names.setdefault(key, side.name)
        barred = lineup.disqualified if lineup else {}
        self.redactor = redactor = Redactor([*(spec for spec, _, _ in names), *barred])
        self._specs = numbered({key: redactor.spec(key[0]) for key in names})
        entrants = [
            # An agent that never loaded goes by its spec.
            Entrant(
                self._specs[key], self._specs[key] if name == key[0] else redactor.text(name), ""
            )
            for key, name in names.items()
        ]
        self.standings = rank(entrants, list(map(self._public_tally, matches)))
        self.disqualified = [
            (redactor.spec(spec), redactor.text(why)) for spec, why in barred.items()
        ]
        self._places = {standing.agent: place for place, standing in enumerate(self.standings)}

    def places(self, match: SavedMatch) -> list[int]:
        """Each side's index in `standings`."""
        return [self._places[self._specs[key]] for key in _keys(match)]

    def _public_tally(self, match: SavedMatch) -> Tally:
        first, second = (
            replace(side, agent=self._specs[key])
            for key, side in zip(_keys(match), match.tally.sides, strict=True)
        )
        return Tally((first, second), match.tally.draws)


def _keys(match: SavedMatch) -> tuple[Key, Key]:
    one, two = match.pairing
    return (one.spec, one.fingerprint, False), (two.spec, two.fingerprint, one.spec == two.spec)
