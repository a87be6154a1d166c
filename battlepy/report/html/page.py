"""Putting the page together: its text, its figures, and its styles and scripts, all in one file."""

from collections.abc import Iterator, Sequence

from battlepy.common.text import counted
from battlepy.match.lineup import Lineup
from battlepy.report.html.figures import Figures
from battlepy.report.html.pairs import Pairs
from battlepy.report.html.rating_scale import RatingScale
from battlepy.report.html.roster import Roster
from battlepy.report.html.template import render
from battlepy.store.reading import ResultsFile, SavedMatch

_STYLES = ("../../../web/static/theme.css", "report.css", "charts.css")
_SCRIPTS = (
    *("../../../web/static/board.js", "dom.js", "data.js", "address.js", "links.js", "charts.js"),
    *("faults.js", "heat.js", "viewer.js", "crosstable.js", "match.js", "agent.js", "main.js"),
)
"""Each after those that it imports. They become one module, so no two may define the same name."""


def render_report(results: ResultsFile) -> str:
    lineup = results.lineup()
    matches = [match for match in results.current_matches() if match.tally.games]
    roster = Roster(results, matches)
    pairs = Pairs(results.settings, roster, matches)
    figures, standings = Figures(results, roster, pairs, matches), pairs.standings()
    return render(
        "page.html",
        _STYLES,
        _SCRIPTS,
        is_tournament=results.settings.command == "tournament",
        is_sequential=bool(results.settings.margin),
        rules=results.settings.options.rules,
        standings=standings,
        aliases=roster.aliases,
        disqualified=roster.disqualified,
        matches=len(matches),
        games=sum(match.tally.games for match in matches),
        notes=list(_notes(lineup, matches)),
        scale=RatingScale([standing.elo for standing in standings if standing.games]),
        figures=figures.as_json(),
        verdict=pairs.headline,
    )


def _notes(lineup: Lineup | None, matches: Sequence[SavedMatch]) -> Iterator[str]:
    if lineup and len(matches) < (planned := lineup.match_count):
        yield (
            f"This tournament is not finished: {len(matches):,} of "
            f"{counted(planned, 'match', 'matches')} played."
        )
    if lineup and lineup.gauntlet:
        yield (
            f"This is a gauntlet: {counted(len(lineup.gauntlet), 'agent')} played all the others, "
            "who did not play each other."
        )
    if cut := sum(not match.finished for match in matches):
        yield f"Interrupted: {counted(cut, 'match', 'matches')}. The games that were played count."
