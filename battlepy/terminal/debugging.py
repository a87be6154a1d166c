"""The game of `--stop-at` in a terminal: its boards, and the debugger's prompt."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from types import FrameType
from typing import NamedTuple

from rich.console import Console

from battlepy.common.errors import DebuggerQuit
from battlepy.common.text import counted, plain, plain_lines
from battlepy.game.grid import Grid
from battlepy.game.placements import Cell
from battlepy.game.record import SIDES, GameRecord
from battlepy.game.seat import Seat
from battlepy.game.target import ShotResult
from battlepy.match.labels import side_labels
from battlepy.match.match import OpenMatch
from battlepy.seats.stopping import Debuggable, StoppingSeat
from battlepy.terminal.board import short_name
from battlepy.terminal.scene import Scene

HELP = "n next line, s step in, p EXPRESSION, b LINE, c continue, Ctrl-C break in, q quit"
_WAYS_TO_QUIT = ("q", "quit", "exit", "quit()", "exit()")
"""Left to Python, the last two would close the debugger's input, and so fail the agent."""


class Stop(NamedTuple):
    game: int
    shot: int = 1
    """Among that side's own."""
    side: int = 0


class Prompt:
    """Make it before any agent is loaded, while the standard streams are still the user's."""

    def __init__(self) -> None:
        self._streams = sys.stdout, sys.stderr
        self.console = Console(file=sys.stdout, highlight=False)
        self.has_quit = self.is_asking = self.is_breaking_in = False

    def show(self, lines: str) -> None:
        print("\n".join(plain_lines(lines)), file=self._streams[0], flush=True)

    def ask(self, prompt: str) -> str:
        with suppress(ImportError):
            import_module("readline")  # It gives `input` a history.
        while not self.has_quit:
            self.is_asking, self.is_breaking_in = True, False
            try:
                with redirect_stdout(self._streams[0]), redirect_stderr(self._streams[1]):
                    line = input(plain(prompt))
                self.has_quit = line.strip() in _WAYS_TO_QUIT
            except KeyboardInterrupt:
                self.show("")
                continue
            except EOFError:
                self.show("")
                break
            finally:
                self.is_asking = False
            if not self.has_quit:
                return line
        self.has_quit = True
        raise DebuggerQuit


class StoppedGame:
    """Plays the next game of an open match, with one side in the debugger if it can be."""

    def __init__(self, opened: OpenMatch, stop: Stop, prompt: Prompt) -> None:
        self._opened, self._stop, self._prompt = opened, stop, prompt
        self._names = side_labels(opened.tally)
        self._fleets: dict[int, Grid] = {}
        """In the order of starting, which is that of firing."""
        self._shots: list[Cell] = []
        self._turns = 0

    def play(self) -> GameRecord:
        stop, seats = self._stop, list[Seat](self._opened.seats)
        name = short_name(self._names[stop.side])
        debugged = None
        if isinstance(seat := seats[stop.side], Debuggable):
            seats[stop.side] = debugged = seat.debugged(stop.shot, self._prompt)
        else:
            self._prompt.show(f"{name} is no Python agent, so there is no debugger for it.")
        first, second = (_Witness(seats[side], side, self) for side in SIDES)
        self._opened.referee.seats = first, second
        with self._ctrl_c_breaking_into(debugged):
            record = next(self._opened.games)
        if self._prompt.has_quit:
            raise DebuggerQuit
        if self._turns < stop.shot and not record.forfeit:
            fired = counted(self._turns, "shot")
            self._prompt.show(f"There was no shot {stop.shot:,} to stop at: {name} fired {fired}.")
        return record

    def show_end(self, record: GameRecord) -> None:
        scene = self._show_boards(record, "at its end")
        self._prompt.console.out(*scene.ending_lines(), sep="\n")

    def note_fleet(self, side: int, fleet: Grid) -> Grid:
        return self._fleets.setdefault(side, fleet)

    def take_turn(self, side: int, turn: Callable[[], Cell]) -> Cell:
        if self._prompt.has_quit:
            raise DebuggerQuit  # A trusted agent has swallowed the first.
        if side == self._stop.side:
            self._turns += 1
            if self._turns == self._stop.shot:
                fleets, first = (self._fleets[0], self._fleets[1]), next(iter(self._fleets))
                so_far = GameRecord(first, fleets, tuple(self._shots), None)
                name = short_name(self._names[side])
                self._show_boards(so_far, f"before shot {self._turns:,} of {name}")
                if isinstance(self._opened.seats[side], Debuggable):
                    self._prompt.console.out(HELP, style="dim")
        self._shots.append(shot := turn())
        return shot

    def _show_boards(self, record: GameRecord, when: str) -> Scene:
        scene, console = (
            Scene(self._opened.referee.rules, self._names, record),
            self._prompt.console,
        )
        console.out(f"Game {self._stop.game:,}, {when}", style="bold")
        console.print(scene.boards(scene.last_step))
        console.out(scene.key, style="dim")
        return scene

    @contextmanager
    def _ctrl_c_breaking_into(self, seat: StoppingSeat | None) -> Iterator[None]:
        """With no clock, nothing else ends a loop. A second press leaves, as it does elsewhere."""
        prompt, usual = self._prompt, signal.getsignal(signal.SIGINT)

        def handle(number: int, frame: FrameType | None) -> None:
            if prompt.is_asking:
                raise KeyboardInterrupt
            if seat and not prompt.is_breaking_in:
                prompt.is_breaking_in = True
                seat.break_in(frame)
            elif callable(usual):
                usual(number, frame)

        signal.signal(signal.SIGINT, handle)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)


class _Witness:
    """The referee gives no record until the end, so this tells the game what it would hold."""

    def __init__(self, seat: Seat, side: int, game: StoppedGame) -> None:
        self._seat, self._side, self._game = seat, side, game

    @property
    def seconds(self) -> float:
        return self._seat.seconds

    def start(self) -> Grid:
        return self._game.note_fleet(self._side, self._seat.start())

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        return self._game.take_turn(self._side, lambda: self._seat.turn(result, incoming))

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        self._seat.tell(result, incoming, won)
