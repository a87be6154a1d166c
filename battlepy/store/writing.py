"""Adding to a results file. Each addition is one transaction: there whole, or not at all."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from time import perf_counter
from typing import Self

from battlepy.common.errors import UsageError
from battlepy.entries.files import RESULTS_APPLICATION_ID
from battlepy.game.record import GameRecord
from battlepy.match.lineup import Lineup, Pairing
from battlepy.match.rounds import Round
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally
from battlepy.sandbox.signals import ctrl_c_deferred
from battlepy.store import layout, migration
from battlepy.store.packing import PackedGame
from battlepy.store.reading import ResultsFile, errors_explained
from battlepy.store.sharing import connect, make_one_file, sole_writer

COMMIT_SECONDS = 0.2
_LAST_GAME = "SELECT coalesce(max(number), 0) FROM games WHERE match = ?"
_ADD_ROUND = "INSERT INTO rounds SELECT max(id), ? FROM runs"
_ADD_GAME = "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


@contextmanager
def open_store(path: str, settings: Settings) -> Iterator[Store]:
    """Holds the file against other runs. Only a blank file takes these `settings`."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path} cannot hold results. Name an ordinary file.")
    is_new = not os.path.lexists(path)
    with errors_explained(path), sole_writer(path), closing(connect(path, "mode=rwc")) as database:
        # The first read undoes whatever a killed run left half written.
        database.execute("PRAGMA user_version")
        store = Store(database, path, settings)
        try:
            yield store
        finally:
            make_one_file(database)
            if is_new and store.is_blank:
                database.close()
                with suppress(OSError):
                    os.remove(path)


class Store(ResultsFile):
    def __init__(self, database: sqlite3.Connection, path: str, settings: Settings) -> None:
        super().__init__(lambda query, values: database.execute(query, values).fetchall(), path)
        self._database = database
        if self.is_blank:
            self.settings = settings
        # An agent that forfeits every game does so in the same words, which are saved once.
        self._fault_id = lru_cache(maxsize=256)(self._add_faults)

    def add_lineup(self, lineup: Lineup) -> Lineup:
        """If it is the latest already, it is returned with its saved rounds."""
        latest = self.lineups()[-1:] if self.format == layout.FORMAT else []
        if latest == [lineup]:
            return latest[0]
        with self._transaction():
            self._insert("runs", None, layout.write_lineup(lineup))
        return lineup

    def add_round(self, round: Round) -> None:
        """To the latest lineup."""
        with self._transaction():
            self._database.execute(_ADD_ROUND, [layout.write_round(round)])

    def add_examination(self, text: str) -> None:
        with self._transaction():
            self._insert("examinations", None, text)

    def add_games(
        self,
        pairing: Pairing,
        games: Sequence[PackedGame],
        *,
        match: int | None = None,
        tally: Tally | None = None,
        finished: bool = True,
        repeat: int = 0,
    ) -> int:
        """Adds to a match, or to a new one, and returns its number. A `tally` ends the match."""
        with self._transaction():
            match = match or self._insert("matches", None, layout.write_match(pairing, repeat))
            (last,) = self._database.execute(_LAST_GAME, [match]).fetchone()
            rows = [
                (match, number, *game[:-2], game.faults and self._fault_id(game.faults))
                for number, game in enumerate(games, last + 1)
            ]
            self._database.executemany(_ADD_GAME, rows)
            for number, game in enumerate(games, last + 1):
                for side, data in game.explanations:
                    self._insert("explanations", match, number, side, data)
            if tally:
                self._insert("results", match, finished, layout.write_tally(tally))
        return match

    def match_writer(self, pairing: Pairing) -> MatchWriter:
        return MatchWriter(self, pairing)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        run = self._database.execute
        try:
            # A blank file gets its header first, by which it is known as ours at any moment.
            if not self.is_blank:
                run("PRAGMA journal_mode = WAL")
            run("BEGIN IMMEDIATE")
            if self.is_blank:
                run(f"PRAGMA application_id = {RESULTS_APPLICATION_ID}")
                for table in layout.TABLES:
                    run(table)
                self._insert("settings", layout.write_settings(self.settings))
            if self.format < layout.FORMAT:
                migration.add_new_tables(self._database)
                run(f"PRAGMA user_version = {layout.FORMAT}")
            yield
            run("COMMIT")
        except BaseException:
            self._fault_id.cache_clear()
            if self._database.in_transaction:
                run("ROLLBACK")
            raise
        self.is_blank, self.format = False, layout.FORMAT
        self._seen.clear()

    def _insert(self, table: str, *values: object) -> int:
        marks = ", ".join("?" * len(values))
        return (
            self._database.execute(f"INSERT INTO {table} VALUES ({marks})", values).lastrowid or 0
        )

    def _add_faults(self, text: str) -> int:
        return self._insert("faults", None, text)


class MatchWriter:
    """Saves a match while it is played, in batches, because each commit waits for the disk."""

    def __init__(self, store: Store, pairing: Pairing) -> None:
        self._store, self._pairing = store, pairing
        self._pack = store.packer.pack
        self._match: int | None = None
        self._tally: Tally | None = None
        self._waiting: list[PackedGame] = []
        self._saved = 0
        self._due = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if tally := self._tally:
            # Ctrl-C can fall between counting a game and adding it. A reader then counts again.
            agrees = tally.games == self._saved + len(self._waiting)
            self._flush(tally, ending=agrees, finished=error is None)

    def add(self, tally: Tally, record: GameRecord) -> None:
        self._tally = tally
        self._waiting.append(self._pack(record))
        if perf_counter() > self._due:
            self._flush(tally)

    def _flush(self, tally: Tally, *, ending: bool = False, finished: bool = False) -> None:
        with ctrl_c_deferred():
            self._match = self._store.add_games(
                self._pairing,
                self._waiting,
                match=self._match,
                tally=tally if ending else None,
                finished=finished,
            )
            self._saved += len(self._waiting)
            self._waiting.clear()
        self._due = perf_counter() + COMMIT_SECONDS
