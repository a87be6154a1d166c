"""Who is in a report, how they rank, and what the page calls them."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from battlepy.common.text import plain
from battlepy.entries.source import Person
from battlepy.match.labels import numbered
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.tally import Tally
from battlepy.report.html.people import PeopleRedactor
from battlepy.report.html.privacy import Redactor, Spec
from battlepy.store.reading import ResultsFile, SavedMatch
from battlepy.tournament.formats.knockout import Bracket
from battlepy.tournament.history import previous_ranks
from battlepy.tournament.standings import Basis, rank

type Key = tuple[str, str, bool]
"""Id, fingerprint, and whether it is the second side of a match against itself."""


class Roster:
    """All but `unrecognisable` can be published: each `agent` in `standings` is a public spec."""

    def __init__(self, results: ResultsFile, matches: Sequence[SavedMatch]) -> None:
        lineup = results.lineup() or Lineup(())
        self._results, self._people = results, lineup.people
        entrants = {(e.agent, e.fingerprint, False): e for e in lineup.entrants}
        # The latest first, so that of two versions it is the newer that keeps an agent's links.
        for match in sorted(matches, key=lambda match: -match.number):
            for key, entrant, side in zip(
                _keys(match), match.pairing, match.tally.sides, strict=True
            ):
                entrants.setdefault(key, entrant._replace(name=side.name))
        self._paths = Redactor(
            [*map(Spec.of, entrants.values()), *map(Spec.unparted, lineup.disqualified)],
            [os.path.expanduser("~"), os.getcwd(), sys.prefix],
        )
        self._names = PeopleRedactor(lineup.people.values())
        self._text = cache(self._redacted)
        self._specs = numbered({key: self._spec(e.spec, Spec.of(e)) for key, e in entrants.items()})
        self._entrants = {self._specs[key]: entrant for key, entrant in entrants.items()}
        public = [Entrant(spec, self._name(spec), "") for spec in self._entrants]
        self._public = {
            e.agent: self._specs[e.agent, e.fingerprint, False] for e in lineup.entrants
        }
        tallies = {lineup.key(match.pairing, match.repeat): match.tally for match in matches}
        self.bracket = Bracket(lineup, tallies, results.settings.seed)
        """It alone has the true ids, which `place_of` takes."""
        basis = Basis.of(lineup, tallies, results.settings.seed)
        basis = basis._replace(previous_ranks=previous_ranks(results)).renamed(self._public)
        ranked = [self._public_tally(match) for match in matches if lineup.is_ranked(match.repeat)]
        self.standings = rank(public, ranked, basis)
        self.aliases = self._aliases()
        """By public spec: what links call each. It stays when entries come, go and change."""
        self.disqualified = sorted(
            (self._spec(spec, Spec.unparted(spec)), self._text(why, self._people.get(spec)))
            for spec, why in lineup.disqualified.items()
        )
        self._places = {standing.agent: place for place, standing in enumerate(self.standings)}

    def places(self, match: SavedMatch) -> list[int]:
        """Each side's index in `standings`."""
        return [self._places[self._specs[key]] for key in _keys(match)]

    def place_of(self, agent: str) -> int:
        return self._places[self._public[agent]]

    def unrecognisable(self) -> Iterator[tuple[str, str]]:
        """The true spec and the label of each entry that its author cannot find by name."""
        for standing in self.standings:
            spec = self._entrants[standing.agent].spec
            if spec in self._people and standing.agent in standing.label:
                yield spec, standing.label

    def message(self, place: int, text: str) -> str:
        """One line, of what the agent at this index in `standings` said."""
        entrant = self._entrants[self.standings[place].agent]
        return self._text(text, self._people.get(entrant.spec))

    def _redacted(self, text: str, author: Person | None) -> str:
        return plain(self._names.text(self._paths.text(text), author))

    def _spec(self, given: str, spec: Spec) -> str:
        if person := self._people.get(given):
            return f"Entry {self._results.alias(given, person)}"
        return plain(self._names.text(self._paths.spec(spec), None))

    def _name(self, public_spec: str) -> str:
        entrant = self._entrants[public_spec]
        person = self._people.get(entrant.spec)
        name = self._text(entrant.name, person)
        # An agent that never loaded goes by its spec.
        if entrant.name == entrant.spec:
            return public_spec
        is_own = name == plain(entrant.name) and name not in (entrant.agent, "Agent")
        return public_spec if person and not is_own else name

    def _aliases(self) -> dict[str, str]:
        aliases, uses = {}, Counter[str]()
        for spec, entrant in self._entrants.items():
            # Format 1 has no ids. The public spec is the id that it gets if its run is continued.
            agent = spec if entrant.file is None else entrant.agent
            alias = self._results.alias(agent, self._people.get(entrant.spec))
            uses[alias] += 1
            aliases[spec] = alias if uses[alias] == 1 else f"{alias}-{uses[alias]}"
        return aliases

    def _public_tally(self, match: SavedMatch) -> Tally:
        first, second = (
            replace(side, agent=self._specs[key])
            for key, side in zip(_keys(match), match.tally.sides, strict=True)
        )
        return Tally((first, second), match.tally.draws)


def _keys(match: SavedMatch) -> tuple[Key, Key]:
    one, two = match.pairing
    return (one.agent, one.fingerprint, False), (two.agent, two.fingerprint, one.agent == two.agent)
