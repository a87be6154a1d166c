"""Opening a results file, and reading what is in it."""

import os
import sqlite3
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import count, starmap
from pathlib import Path
from typing import Any, NamedTuple

from battlepy.common.errors import BattlePyError, UsageError
from battlepy.entries.files import RESULTS_APPLICATION_ID
from battlepy.entries.source import Person
from battlepy.game.explanation import MAX_BYTES
from battlepy.game.record import GameRecord
from battlepy.match.lineup import Entrant, Lineup, MatchKey, Pairing
from battlepy.match.seeds import derive_seed
from battlepy.match.settings import Settings
from battlepy.match.tally import SideTally, Tally
from battlepy.store import layout
from battlepy.store.packing import PackedGame, Packer, packer_for
from battlepy.store.sharing import Reader
from battlepy.store.versions import Versions

_GAMES = """SELECT first, winner, fleet1, fleet2, shots, strays, microseconds1, microseconds2,
    faults.json FROM games LEFT JOIN faults ON faults.id = games.faults
    WHERE match = ? AND number BETWEEN ? AND ? ORDER BY number"""
_EXPLANATIONS = "SELECT side, zlib FROM explanations WHERE match = ? AND game = ?"
_MATCHES = """SELECT matches.*, finished, tally FROM matches LEFT JOIN results ON match = id
    ORDER BY id"""
_LAST_NUMBER = 2**62
_GAMES_A_READ = 4096
_FIRST_BYTE = b"S"
"""SQLite writes it into an empty file that it opens on a FAT drive under macOS."""

type Rows = Callable[[str, Sequence[object]], list[Any]]


class SavedMatch(NamedTuple):
    number: int
    """From 1, in the order of saving."""
    pairing: Pairing
    tally: Tally
    finished: bool
    repeat: int = 0
    """Which of the pair's separate matches it is."""

    def between(self, pairing: Pairing) -> SavedMatch:
        """The same match, with its agents named as these entrants are."""
        first, second = (
            replace(side, agent=entrant.agent, spec=entrant.spec, file=entrant.file or None)
            for side, entrant in zip(self.tally.sides, pairing, strict=True)
        )
        return self._replace(pairing=pairing, tally=replace(self.tally, sides=(first, second)))


@contextmanager
def open_results(path: str) -> Iterator[ResultsFile]:
    """For reading, also while a run writes the file. Its matches are those of the first look.

    Whatever is wrong with the file is raised as a `BattlePyError`.
    """
    if not os.path.exists(path):
        raise UsageError(f"there is no file {path}. Make one with `--save {path}` on a run.")
    with errors_explained(path), closing(Reader(path)) as reader:
        results = ResultsFile(reader.rows, path)
        if results.is_blank:
            raise UsageError(f"{path} is empty. Wait for its run, or start one with --save {path}.")
        yield results


@contextmanager
def errors_explained(path: str) -> Iterator[None]:
    """Connect within it."""
    # SQLite takes any file of one byte as empty. Once connected, reading it would drop our lock.
    with suppress(OSError):
        if os.path.getsize(path) == 1 and Path(path).read_bytes() != _FIRST_BYTE:
            raise _not_ours(path)
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explained(error, path) from None


def _explained(error: sqlite3.DatabaseError, path: str) -> BattlePyError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            return UsageError(f"{path} is in use by another run. Wait for that to end.")
        case sqlite3.SQLITE_NOTADB:
            return _not_ours(path)
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
            return UsageError(
                f"{path} cannot be opened or written. Name a file, in a folder that exists and "
                "that you may write in."
            )
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return BattlePyError(
                f"{path} could not be written ({error}). What was saved before is safe: "
                "make room on the disk, and run the same command again."
            )
    return _damaged(path)


def _not_ours(path: str) -> UsageError:
    return UsageError(f"{path} is not a BattlePy results file. Name another file.")


def _damaged(path: str) -> UsageError:
    return UsageError(f"{path} is damaged. Use a backup of it, or name another file.")


class ResultsFile:
    def __init__(self, rows: Rows, path: str) -> None:
        self._rows, self.path = rows, path
        self._seen: dict[str, list[Any]] = {}
        self.is_blank = os.path.getsize(path) <= len(_FIRST_BYTE)
        application, self.format = (
            rows(f"PRAGMA {field}", ())[0][0] for field in ("application_id", "user_version")
        )
        if application != RESULTS_APPLICATION_ID and not self.is_blank:
            raise _not_ours(path)
        if self.format > layout.FORMAT:
            raise UsageError(
                f"{path} has format {self.format}, and this BattlePy knows formats up to "
                f"{layout.FORMAT}. Upgrade BattlePy to open it."
            )

    @cached_property
    def settings(self) -> Settings:
        with self.parsing():
            ((text,),) = self._table("SELECT json FROM settings")
            return layout.read_settings(text)

    @cached_property
    def packer(self) -> Packer:
        return packer_for(self.settings.options.rules)

    def lineups(self) -> list[Lineup]:
        """One for each run, the latest last. Format 1 has none for battles."""
        runs = self._table("SELECT id, lineup FROM runs ORDER BY id")
        rounds = (
            self._table("SELECT run, json FROM rounds ORDER BY rowid") if self.format > 1 else []
        )
        with self.parsing():
            return [
                layout.read_lineup(text, (round for of, round in rounds if of == run))
                for run, text in runs
            ]

    def lineup(self) -> Lineup | None:
        """That of the latest tournament; `None` in a file of battles."""
        return next((lineup for lineup in reversed(self.lineups()) if not lineup.is_battle), None)

    def examinations(self) -> list[str]:
        """In a grading: each entry's check and score as JSON, the latest last."""
        if self.is_blank:
            return []
        rows = self._table("SELECT json FROM examinations ORDER BY id")
        return [text for (text,) in rows]

    def alias(self, agent: str, person: Person | None = None) -> str:
        """Stands for this id in public, in every report of this file.

        A person's is salted, because a student's number is easy to guess.
        """
        with self.parsing():
            ((salt,),) = self._table("SELECT hex FROM salt")
        return f"{derive_seed(0, (salt, person.number) if person else agent):064x}"[:8]

    def matches(self) -> list[SavedMatch]:
        """Every match, with those that were interrupted or whose agents have since changed."""
        if self.is_blank:
            return []
        saved = []
        with self.parsing():
            for number, agents, finished, text in self._table(_MATCHES):
                pairing, repeat = layout.read_match(agents)
                tally = layout.read_tally(text) if text else self._count_again(number, pairing)
                saved.append(
                    SavedMatch(number, pairing, tally, bool(finished), repeat).between(pairing)
                )
        return saved

    def current_matches(self) -> list[SavedMatch]:
        """Those that count: the latest tournament's, or the latest battle of each two agents."""
        matches = self.matches()
        if lineup := self.lineup():
            return [match for match in matches_of(lineup, matches).values() if match.finished]
        latest = {_specs(m.pairing): [m] for m in matches if m.pairing[0].file is None}
        for lineup in self.lineups():
            latest[_specs(lineup.entrants)] = list(matches_of(lineup, matches).values())
        return list({m.number: m for battle in latest.values() for m in battle}.values())

    def packed_games(
        self, match: int, first: int = 1, last: int = _LAST_NUMBER
    ) -> Iterator[PackedGame]:
        """A match that is being played may by now have more games than its tally."""
        for start in count(first, _GAMES_A_READ):
            rows = self._rows(_GAMES, (match, start, min(start + _GAMES_A_READ - 1, last)))
            yield from starmap(PackedGame, rows)
            if len(rows) < _GAMES_A_READ:
                return

    def games(self, match: int, first: int = 1, last: int = _LAST_NUMBER) -> Iterator[GameRecord]:
        """Games are numbered from 1."""
        packer = self.packer
        for game in self.packed_games(match, first, last):
            with self.parsing():
                record = packer.unpack(game)
            yield record

    def explanations(self, match: int, game: int) -> tuple[bytes, bytes]:
        """Apart from `games`, since they are many times a record's size."""
        packed = [b"", b""]
        with self.parsing():
            for side, data in self._rows(_EXPLANATIONS, (match, game)):
                packed[side] = zlib.decompressobj().decompress(data, MAX_BYTES)
        return packed[0], packed[1]

    def _table(self, query: str) -> list[Any]:
        """Read once, so that all that is shown agrees while a run adds to the file."""
        if query not in self._seen:
            self._seen[query] = self._rows(query, ())
        return self._seen[query]

    def _count_again(self, match: int, pairing: Pairing) -> Tally:
        """For a battle that is being played, or was killed before it could save its tally."""
        first, second = (SideTally(entrant.agent, entrant.name) for entrant in pairing)
        tally = Tally((first, second))
        for record in self.games(match):
            tally.add(record)
        return tally

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Reports whatever cannot be made sense of as damage to the file."""
        try:
            yield
        except (ValueError, LookupError, TypeError, struct.error, zlib.error) as error:
            raise _damaged(self.path) from error


def matches_of(lineup: Lineup, saved: Iterable[SavedMatch]) -> dict[MatchKey, SavedMatch]:
    """The saved matches that count for this lineup. One that finished beats one that did not."""
    versions, found = Versions(lineup), {}
    for match in sorted(saved, key=lambda match: match.finished):
        first, second = map(versions.unchanged, match.pairing)
        if first and second and lineup.has_match((first, second), match.repeat):
            found[lineup.key((first, second), match.repeat)] = match.between((first, second))
    return dict(sorted(found.items()))


def _specs(entrants: Iterable[Entrant]) -> tuple[str, ...]:
    return tuple(entrant.spec for entrant in entrants)
