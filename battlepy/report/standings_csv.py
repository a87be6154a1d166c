"""Standings for a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from unicodedata import normalize

from battlepy.common.text import plain
from battlepy.report.results_json import standing_json
from battlepy.tournament.standings import Standing

COLUMNS = (
    *("rank", "agent", "name", "points", "match_wins", "match_draws", "match_losses"),
    *("game_wins", "games", "elo", "elo_low", "elo_high", "forfeits"),
)


def standings_csv(standings: Sequence[Standing]) -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    text = io.StringIO()
    # All text is quoted, so that a spreadsheet which also splits at semicolons keeps it whole.
    writer = csv.writer(text, quoting=csv.QUOTE_STRINGS)
    writer.writerow(COLUMNS)
    for standing in standings:
        row = standing_json(standing) | {
            "agent": _as_text(standing.agent),
            "name": _as_text(standing.name),
            "forfeits": standing.forfeits.total(),
        }
        writer.writerow(row[column] for column in COLUMNS)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running the cell as a formula."""
    cell = plain(cell)
    return f"'{cell}" if normalize("NFKC", cell).lstrip().startswith(tuple("=+-@")) else cell
