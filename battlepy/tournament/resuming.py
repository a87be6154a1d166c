"""What a run takes from its results file, and telling the user what it plays again, and why."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from battlepy.common.text import counted
from battlepy.match.lineup import Lineup, MatchKey
from battlepy.match.rounds import Round
from battlepy.store.reading import SavedMatch
from battlepy.store.versions import Versions, change_between


def rounds_that_hold(earlier: Lineup, lineup: Lineup) -> list[Round]:
    """Those of the run before, if the contest is the same. A zip is unpacked anew for each run."""
    if earlier.contest != lineup.contest:
        return []
    same_finals = earlier.finals == lineup.finals
    return list(earlier.rounds) if same_finals else earlier.rounds_of(lineup.format)


def plan_notes(earlier: Lineup, lineup: Lineup) -> Iterator[str]:
    """A forgotten option would otherwise change the standings or drop the bracket in silence."""
    if earlier.format is not lineup.format:
        yield (
            f"Note: the last run had --format {earlier.format.value}, and this one has "
            f"{lineup.format.value}. Give the same format to go on with that run."
        )
    elif earlier.finals and not lineup.finals:
        yield f"Note: the last run had --finals {earlier.finals}. Give that to keep the bracket."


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
