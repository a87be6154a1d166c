"""Standings for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from battlepy.common.text import plain
from battlepy.match.lineup import Lineup
from battlepy.report.results_json import Json, disqualified_json, person_json, standing_json
from battlepy.tournament.formats.knockout import Bracket
from battlepy.tournament.standings import Standing

COLUMNS = (
    *("rank", "agent", "name", "points", "match_wins", "match_draws", "match_losses"),
    *("game_wins", "games", "elo", "elo_low", "elo_high", "forfeits"),
    *("id", "file", "student", "student_id", "disqualified"),
    *("byes", "previous_rank", "rank_change", "knockout_place"),
)


def standings_csv(lineup: Lineup, standings: Sequence[Standing], bracket: Bracket) -> bytes:
    """The disqualified come last, with the reason and no rank."""
    places = bracket.places if bracket.winner else {}
    ranked = [
        standing_json(s)
        | person_json(lineup, s.entrant.spec)
        | {"forfeits": s.forfeits.total(), "knockout_place": places.get(s.agent)}
        for s in standings
    ]
    barred = [row | {"disqualified": row["reason"]} for row in disqualified_json(lineup)]
    return csv_table(COLUMNS, [*ranked, *barred])


def csv_table(columns: Sequence[str], rows: Iterable[Json]) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    text = io.StringIO()
    # All text is quoted, so that a spreadsheet which also splits at semicolons keeps it whole.
    writer = csv.writer(text, quoting=csv.QUOTE_STRINGS)
    writer.writerow(columns)
    for row in rows:
        cells = map(row.get, columns)
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running the cell as a formula."""
    cell = plain(cell)
    return f"'{cell}" if normalize("NFKC", cell).lstrip().startswith(tuple("=+-@")) else cell
