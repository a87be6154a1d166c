"""Putting the page together: its text, its figures, and its styles and scripts, all in one file."""

from collections.abc import Callable, Iterator, Sequence

from battlepy.common.text import counted, plain
from battlepy.match.lineup import Lineup
from battlepy.match.rounds import Format
from battlepy.report.html.figures import Figures
from battlepy.report.html.pairs import Pairs
from battlepy.report.html.rating_scale import RatingScale
from battlepy.report.html.roster import Roster
from battlepy.report.html.template import render
from battlepy.store.reading import ResultsFile, SavedMatch
from battlepy.tournament.standings import RANKED_BY

_STYLES = ("../../../web/static/theme.css", "report.css", "charts.css")
_KNOCKOUT_STYLES = ("bracket.css", "present.css")
_SCRIPTS = (
    *("../../../web/static/board.js", "dom.js", "data.js", "address.js", "links.js", "charts.js"),
    *("faults.js", "heat.js", "viewer.js", "crosstable.js", "bracket.js", "match.js"),
    *("agent.js", "scoreboard.js", "live_game.js", "present.js", "main.js"),
)
"""Each after those that it imports. They become one module, so no two may define the same name."""


def render_report(
    results: ResultsFile, title: str | None = None, notify: Callable[[str], None] | None = None
) -> str:
    """`notify` gets what is for the organiser alone."""
    lineup = results.lineup()
    matches = [match for match in results.current_matches() if match.tally.games]
    roster = Roster(results, matches)
    if notify:
        for spec, label in sorted(roster.unrecognisable()):
            notify(f"In the report, {spec} is called {label}")
    pairs = Pairs(results.settings, roster, matches)
    figures, standings = Figures(results, roster, pairs, matches), pairs.standings()
    format, bracket = lineup.format if lineup else Format.ROUND_ROBIN, roster.bracket
    return render(
        "page.html",
        _STYLES + _KNOCKOUT_STYLES * bool(bracket.rounds),
        _SCRIPTS,
        title=plain(title or "").strip() or f"{results.settings.command.capitalize()} results",
        ranked_by=RANKED_BY[format],
        is_knockout=format is Format.KNOCKOUT,
        has_bracket=bool(bracket.rounds),
        winner=bracket.winner and standings[roster.place_of(bracket.winner)],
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
