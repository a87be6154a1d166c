"""Telling the user what a run takes from its results file, and what it plays again, and why."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from battlepy.common.text import counted
from battlepy.match.lineup import Lineup, MatchKey
from battlepy.store.reading import SavedMatch
from battlepy.store.versions import Versions, change_between


def resume_notes(
    lineup: Lineup, saved: Sequence[SavedMatch], kept: Collection[MatchKey]
) -> Iterator[str]:
    if not saved:
        return
    versions = Versions(lineup)
    latest = {versions.successor(entrant): entrant for match in saved for entrant in match.pairing}
    if not (lineup.format.is_fixed or lineup.rounds):
        yield "The rounds are paired afresh. A saved match counts if its agents meet again."
        for entrant in lineup.entrants:
            if entrant in latest and (change := change_between(latest[entrant], entrant)):
                yield f"{entrant.spec} plays all its matches again: {change}."
        return
    yield f"Already saved: {len(kept):,} of {counted(lineup.match_count, 'match', 'matches')}."
    if not lineup.format.is_fixed:
        return
    missing: Counter[str] = Counter()
    size, runners = len(lineup.entrants), lineup.gauntlet or lineup.baselines
    for entrant in lineup.entrants:
        rivals = size - len(runners) if entrant.agent in runners else len(runners) or size - 1
        missing[entrant.agent] = rivals * lineup.repeats
    ranked = (agents for *agents, repeat in kept if lineup.is_ranked(repeat))
    missing.subtract(agent for agents in ranked for agent in set(agents))
    for entrant in dict.fromkeys(lineup.entrants):
        if not missing[entrant.agent]:
            continue
        matches = counted(missing[entrant.agent], "match", "matches")
        if entrant not in latest:
            yield f"{entrant.spec} has no saved match yet, and plays {matches}."
        elif change := change_between(latest[entrant], entrant):
            yield f"{entrant.spec} plays {matches} again: {change}."
