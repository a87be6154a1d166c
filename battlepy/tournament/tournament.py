"""A tournament: who may play, and then, round by round, every match that is missing."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from battlepy.common.errors import LoadError
from battlepy.entries.gather import Entries
from battlepy.entries.source import Source
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.rounds import Format, Round
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Watcher
from battlepy.tournament.formats.interface import OneRound, Pairer, by_lot
from battlepy.tournament.formats.knockout import Bracket, Knockout
from battlepy.tournament.formats.swiss import Swiss
from battlepy.tournament.jobs import try_loading
from battlepy.tournament.plan import Plan
from battlepy.tournament.schedule import Schedule
from battlepy.tournament.workers import Job, Workers

if TYPE_CHECKING:
    from battlepy.store.writing import Store
    from battlepy.tournament.standings import Standing

type Seeder = Callable[[Sequence[Source]], list[str]]
"""Gives their ids, the best first."""


class Tournament:
    """Call `admit`, then `play`. Its results so far can be read at any time."""

    def __init__(
        self, entries: Entries, settings: Settings, plan: Plan, store: Store | None = None
    ) -> None:
        self.settings = settings
        self.lineup = Lineup((), entries.disqualified)
        self.confinement_gap: str | None = None
        self.is_admitted = False
        self.notes: list[str] = []
        """What is taken from the results file, what is played again, and what had to change."""
        self.schedule = Schedule(settings, entries.sources, store)
        self._entries, self._plan, self._store = entries, plan, store
        self._seeding: list[str] = []

    @property
    def tallies(self) -> list[Tally]:
        """Those of the finished matches, in an order that does not depend on when they ended."""
        return [tally for _, tally in sorted(self.schedule.tallies.items())]

    @property
    def share_done(self) -> float:
        if self.lineup.format.is_fixed and not self.lineup.rounds_of(Format.KNOCKOUT):
            return self.schedule.share_done
        return (len(self.schedule.tallies) + self.schedule.under_way) / self.lineup.match_count

    def standings(self) -> list[Standing]:
        # Imported this late so that NumPy is not in the workers, which are forked before.
        from battlepy.tournament.standings import standings_of

        return standings_of(
            self.lineup, self.schedule.tallies, self.settings.seed, self._previous_ranks
        )

    def bracket(self) -> Bracket:
        return Bracket(self.lineup, self.schedule.tallies, self.settings.seed)

    def admit(self, workers: Workers) -> None:
        """Loads each entry once, so that one which cannot is in no match."""
        entries = self._entries
        disqualified, entrants = dict(entries.disqualified), []
        work = partial(try_loading, self.settings)
        for entry in workers.run(Job(work, (source,)) for source in entries.sources.values()):
            self.confinement_gap = self.confinement_gap or entry.confinement_gap
            if entry.problem:
                disqualified[entry.agent] = entry.problem
            else:
                entrants.append(Entrant.of(entries.sources[entry.agent], entry.name))
        for spec in sorted(entries.gauntlet & disqualified.keys()):
            raise LoadError(disqualified[spec])
        lineup = Lineup(
            tuple(sorted(entrants)),
            dict(sorted(disqualified.items())),
            tuple(sorted(entries.sources[spec].id for spec in entries.gauntlet)),
            entries.people,
            origin=entries.origin,
        )
        self.lineup = self._plan.fitted(lineup)
        if self.lineup.finals < self._plan.finals:
            self.notes.append(f"Only {len(entrants):,} entries loaded, so all play in the finals.")
        if self.lineup.swiss_rounds < (self._plan.rounds or 0):
            self.notes.append(f"Only {len(entrants):,} entries loaded, so all meet each other.")
        if self._store and self.lineup.ranked_match_count:
            self._resume(self._store)
        self.is_admitted = True

    def seed_bracket(self, seeder: Seeder) -> None:
        """Between `admit` and `play`. Only a knockout that has not begun asks the seeder."""
        if self.lineup.format is Format.KNOCKOUT and not self.lineup.rounds:
            self._seeding = seeder([self._entries.sources[e.spec] for e in self.lineup.entrants])

    def play(self, workers: Workers, watch: Watcher | None = None) -> Generator[None]:
        """Yields whenever there is progress. Only this process's matches can be watched.

        It stops after a round in which a match stayed unplayed, since the next depends on it.
        """
        round = self.lineup.rounds[-1] if self.lineup.rounds else self._add_round()
        while round:
            yield from self.schedule.play(self.lineup.matches_in(round), workers, watch)
            round = None if self.schedule.unplayed else self._add_round()

    def _resume(self, store: Store) -> None:
        from battlepy.tournament.resuming import plan_notes, rounds_that_hold

        earlier = None if store.is_blank else store.lineup()
        self.lineup = store.add_lineup(self.lineup)
        if earlier and not self.lineup.rounds:
            self.notes += plan_notes(earlier, self.lineup)
            for round in rounds_that_hold(earlier, self.lineup):
                self._keep_round(round)
        self.notes += self.schedule.resume(self.lineup)

    def _add_round(self) -> Round | None:
        lineup, results = self.lineup, self.schedule.tallies
        round = self._pairer().next_round(lineup.rounds_of(lineup.format), results)
        if not round and lineup.finals:
            played = lineup.rounds_of(Format.KNOCKOUT)
            finals = Knockout([] if played else self._finalists(), self.settings.seed)
            round = finals.next_round(played, results)
        if round:
            self._keep_round(round)
            self.schedule.take_saved(self.lineup)
        return round

    def _keep_round(self, round: Round) -> None:
        if self._store:
            self._store.add_round(round)
        self.lineup = replace(self.lineup, rounds=(*self.lineup.rounds, round))

    def _pairer(self) -> Pairer:
        lineup, seed = self.lineup, self.settings.seed
        if lineup.format is Format.SWISS:
            agents = [entrant.agent for entrant in lineup.entrants]
            return Swiss(agents, lineup.swiss_rounds, seed, lineup.repeats)
        if lineup.format is Format.KNOCKOUT:
            return Knockout(self._seeding, seed)
        return OneRound(lineup.format)

    def _finalists(self) -> list[str]:
        ranks = {standing.agent: standing.rank for standing in self.standings()}
        drawn = by_lot(ranks, self.settings.seed, "finals")
        return sorted(drawn, key=ranks.__getitem__)[: self.lineup.finals]

    @cached_property
    def _previous_ranks(self) -> dict[str, int]:
        if not (self._store and self.lineup.ranked_match_count):
            return {}
        from battlepy.tournament.history import previous_ranks

        return previous_ranks(self._store)
