"""How today's entrants ranked in the run before."""

from collections import Counter

from battlepy.match.lineup import Lineup
from battlepy.store.reading import ResultsFile, matches_of
from battlepy.store.versions import Versions
from battlepy.tournament.standings import standings_of


def previous_ranks(results: ResultsFile) -> dict[str, int]:
    """In the last earlier tournament that was played to its end. It is empty if there is none.

    They are by today's ids. One who has left keeps its place, under an empty id.
    """
    *earlier, latest = [run for run in results.lineups() if not run.is_battle] or [Lineup(())]
    # Adding finals, or moving the entries, does not make another week of it.
    while earlier and earlier[-1].contest == latest.contest:
        earlier.pop()
    saved = [match for match in results.matches() if match.finished] if earlier else []
    for lineup in reversed(earlier):
        tallies = {key: match.tally for key, match in matches_of(lineup, saved).items()}
        if sum(lineup.is_ranked(repeat) for *_, repeat in tallies) == lineup.ranked_match_count:
            ids = _todays_ids(lineup, latest)
            standings = standings_of(lineup, tallies, results.settings.seed)
            return {ids.get(standing.agent, ""): standing.rank for standing in standings}
    return {}


def _todays_ids(earlier: Lineup, latest: Lineup) -> dict[str, str]:
    """By the earlier ones. Moodle numbers students anew for each assignment, so names count too."""
    successor = Versions(latest).successor
    ids = {e.agent: today.agent for e in earlier.entrants if (today := successor(e))}
    before, now = _ids_by_student(earlier), _ids_by_student(latest)
    taken = set(ids.values())
    return {before[name]: now[name] for name in before.keys() & now if now[name] not in taken} | ids


def _ids_by_student(lineup: Lineup) -> dict[str, str]:
    """Without those who share a name."""
    counts = Counter(person.name for person in lineup.people.values())
    return {
        person.name: entrant.agent
        for entrant in lineup.entrants
        if (person := lineup.people.get(entrant.spec)) and person.name and counts[person.name] == 1
    }
