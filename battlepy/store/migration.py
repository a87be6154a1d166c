"""From format 1 to format 2. Rows stay as they were saved, and are brought up to date when read."""

import json
import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import sqlite3

NEW_TABLES = (
    "salt (hex TEXT NOT NULL)",
    "examinations (id INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    """explanations (match INTEGER NOT NULL, game INTEGER NOT NULL, side INTEGER NOT NULL,
        zlib BLOB NOT NULL, UNIQUE (match, game, side))""",
    "rounds (run INTEGER NOT NULL, json TEXT NOT NULL)",
)


def add_new_tables(database: sqlite3.Connection, *, temporary: bool = False) -> None:
    """A reader's are temporary, so that looking at a file never changes it."""
    for table in NEW_TABLES:
        database.execute(f"CREATE {'TEMP' if temporary else ''} TABLE {table}")
    database.execute("INSERT INTO salt VALUES (?)", [secrets.token_hex(16)])


def entrant_fields(saved: dict[str, Any]) -> dict[str, Any]:
    """In format 1, an entrant's id was its spec."""
    return {"spec": saved["agent"]} | saved


def lineup_fields(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had round robins, and gauntlets of one agent."""
    gauntlet = saved.get("gauntlet") or []
    gauntlet = [gauntlet] if isinstance(gauntlet, str) else gauntlet
    return {"format": "gauntlet" if gauntlet else "round-robin"} | saved | {"gauntlet": gauntlet}


def match_fields(text: str) -> dict[str, Any]:
    """Format 1 held the two entrants alone."""
    saved = json.loads(text)
    return {"entrants": saved, "repeat": 0} if isinstance(saved, list) else dict(saved)


def fault_fields(saved: Sequence[str]) -> Sequence[str]:
    """Format 1 did not hold a fault's place apart from its message."""
    return [*saved, str(saved[1]).partition(": ")[0]] if len(saved) == 3 else saved
