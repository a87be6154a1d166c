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
    yield f"Already saved: {len(kept):,} of {counted(lineup.match_count, 'match', 'matches')}."
    missing: Counter[str] = Counter()
    for entrant in lineup.entrants:
        rivals = len(lineup.entrants) - 1 if lineup.gauntlet in (None, entrant.agent) else 1
        missing[entrant.agent] = rivals * lineup.repeats
    missing.subtract(agent for *agents, _ in kept for agent in set(agents))
    versions = Versions(lineup)
    latest = {versions.successor(entrant): entrant for match in saved for entrant in match.pairing}
    for entrant in dict.fromkeys(lineup.entrants):
        if not missing[entrant.agent]:
            continue
        matches = counted(missing[entrant.agent], "match", "matches")
        if entrant not in latest:
            yield f"{entrant.spec} has no saved match yet, and plays {matches}."
        elif change := change_between(latest[entrant], entrant):
            yield f"{entrant.spec} plays {matches} again: {change}."
