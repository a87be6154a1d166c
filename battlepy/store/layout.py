"""Format 2: its tables, with those of `migration.py`, and the JSON in them.

Rows are only ever added.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any

from battlepy.entries.origin import Origin
from battlepy.entries.source import Person
from battlepy.game.rules import Rules
from battlepy.match.lineup import Entrant, Lineup, Pairing
from battlepy.match.rounds import Format, Round
from battlepy.match.settings import Settings
from battlepy.match.tally import SideTally, Tally, Verdict
from battlepy.seats.options import AgentOptions
from battlepy.store import migration
from battlepy.store.packing import read_fault, write_fault

FORMAT = 2
TABLES = (
    "CREATE TABLE settings (json TEXT NOT NULL)",
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, lineup TEXT NOT NULL)",
    "CREATE TABLE matches (id INTEGER PRIMARY KEY, pairing TEXT NOT NULL)",
    """CREATE TABLE results (match INTEGER PRIMARY KEY REFERENCES matches,
        finished INTEGER NOT NULL, tally TEXT NOT NULL)""",
    "CREATE TABLE faults (id INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    """CREATE TABLE games (match INTEGER NOT NULL REFERENCES matches, number INTEGER NOT NULL,
        first INTEGER NOT NULL, winner INTEGER, fleet1 BLOB, fleet2 BLOB,
        shots BLOB NOT NULL, strays BLOB,
        microseconds1 INTEGER NOT NULL, microseconds2 INTEGER NOT NULL,
        faults INTEGER REFERENCES faults, UNIQUE (match, number))""",
)
_RUN_FIELDS = ("command", "seed", "games", "margin")
_OPTION_FIELDS = ("trust", "debug", "memory", "remote_clock")


def write_settings(settings: Settings) -> str:
    rules = asdict(settings.options.rules)
    return json.dumps(
        {name: getattr(settings, name) for name in _RUN_FIELDS}
        | {"board": [rules.pop("width"), rules.pop("height")], **rules}
        | {name: getattr(settings.options, name) for name in _OPTION_FIELDS}
    )


def read_settings(text: str) -> Settings:
    saved = dict(json.loads(text))
    run = {name: saved.pop(name) for name in _RUN_FIELDS}
    options = {name: saved.pop(name) for name in _OPTION_FIELDS}
    return Settings(options=AgentOptions(Rules(*saved.pop("board"), **saved), **options), **run)


def write_lineup(lineup: Lineup) -> str:
    """Without its rounds, which are added one by one."""
    saved = {f.name: getattr(lineup, f.name) for f in fields(lineup) if f.name != "rounds"}
    entrants = [entrant._asdict() for entrant in lineup.entrants]
    return json.dumps(saved | {"entrants": entrants, "origin": vars(lineup.origin)})


def read_lineup(text: str, rounds: Iterable[str]) -> Lineup:
    saved = migration.lineup_fields(dict(json.loads(text)))
    return Lineup(
        tuple(map(_read_entrant, saved.pop("entrants"))),
        people={spec: Person(*person) for spec, person in dict(saved.pop("people", {})).items()},
        origin=Origin(**saved.pop("origin", {})),
        gauntlet=tuple(saved.pop("gauntlet")),
        format=Format(saved.pop("format")),
        rounds=tuple(map(_read_round, rounds)),
        **saved,
    )


def write_round(round: Round) -> str:
    return json.dumps(round._asdict())


def _read_round(text: str) -> Round:
    saved = json.loads(text)
    return Round(Format(saved["format"]), tuple((one, two) for one, two in saved["pairs"]))


def write_match(pairing: Pairing, repeat: int) -> str:
    return json.dumps({"entrants": [entrant._asdict() for entrant in pairing], "repeat": repeat})


def read_match(text: str) -> tuple[Pairing, int]:
    saved = migration.match_fields(text)
    first, second = map(_read_entrant, saved["entrants"])
    return (first, second), int(saved["repeat"])


def _read_entrant(saved: dict[str, Any]) -> Entrant:
    return Entrant(**migration.entrant_fields(saved))


def write_tally(tally: Tally) -> str:
    sides = list(map(_side_fields, tally.sides))
    return json.dumps({"draws": tally.draws, "verdict": tally.verdict, "sides": sides})


def read_tally(text: str) -> Tally:
    saved = json.loads(text)
    first, second = map(_read_side, saved["sides"])
    return Tally((first, second), saved["draws"], saved["verdict"] and Verdict(saved["verdict"]))


_PLAIN_FIELDS = ("agent", "name", "wins", "sinkings", "shots_to_win", "seconds", "hints", "output")


def _side_fields(side: SideTally) -> dict[str, object]:
    causes = [
        {
            "fault": write_fault(c.fault),
            "first_game": c.first_game,
            "late": c.late,
            "count": c.count,
        }
        for c in side.causes.values()
    ]
    return {name: getattr(side, name) for name in _PLAIN_FIELDS} | {
        "causes": causes,
        "memoryless": side.memoryless,
    }


def _read_side(saved: dict[str, Any]) -> SideTally:
    side = SideTally(**{name: saved[name] for name in _PLAIN_FIELDS})
    side.memoryless = saved.get("memoryless")
    for cause in saved["causes"]:
        fault = read_fault(cause["fault"])
        side.note(fault, cause["first_game"], late=cause["late"], count=cause["count"])
    return side
