"""One game in a terminal, at any shot. `--vis` and `replay` both show it."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from battlepy.common.text import counted, plain, plain_lines
from battlepy.game.grid import Grid, Result
from battlepy.game.record import SIDES, Fault, GameRecord, Move
from battlepy.game.rules import Rules
from battlepy.terminal.board import KEY, MAX_NAME_WIDTH, Board, Boards, short_name
from battlepy.terminal.screen import Screen

MAX_ENDING_LINES = 3
ROOM_FOR_GAPS = 4


def cut(text: str, style: str = "") -> Text:
    """Never more than one line, so that nothing below it jumps."""
    return Text(text, style, no_wrap=True, overflow="ellipsis")


class Scene:
    """A `step` is the number of shots that have been fired, by both sides together."""

    def __init__(self, rules: Rules, names: tuple[str, str], record: GameRecord) -> None:
        self._rules, self._names, self._record = rules, names, record
        self.last_step = len(record.shots)
        self._moves: list[Move] = []
        self._unplayed = record.moves()

    def frame(self, screen: Screen, step: int, top: list[Text], keys: str = "") -> RenderableType:
        """The boards between `top` and what has just happened, as far as the terminal has room."""
        news = [cut(self._shot_words(step, screen.width // 4)), Text()]
        if step == self.last_step:
            ending = Text(self._ending_words(), "bold red" if self._record.forfeit else "bold")
            news[1:] = ending.wrap(screen.console, screen.width)[:MAX_ENDING_LINES]
        room = screen.height - len(top) - 1 - MAX_ENDING_LINES
        boards = self.boards(step, room)
        below = [Text(KEY, "dim"), Text(keys, "dim")]
        spare = room - self._rules.height - 2
        if spare < 0:
            # The foot will be cut off, so the words go first.
            return Group(*top, *news, boards)
        gap = [Text()] * (spare >= ROOM_FOR_GAPS)
        return Group(*top, *gap, boards, *gap, *news, *below)

    def boards(self, step: int, max_height: int | None = None) -> Boards:
        return Boards(*(self._board(side, step) for side in SIDES), max_height=max_height)

    def shot_lines(self) -> Iterator[str]:
        return (self._shot_words(step) for step in range(1, self.last_step + 1))

    def ending_lines(self) -> Iterator[str]:
        """With the agents' own tracebacks."""
        yield self._ending_words()
        if self._record.forfeit:
            yield from _traceback_lines(self._record.forfeit)
        for side, fault in self._record.late_faults:
            name = short_name(self._names[side])
            yield f"{name} failed after the end ({fault.reason}): {plain(fault.message)}"
            yield from _traceback_lines(fault)

    def _board(self, side: int, step: int) -> Board:
        record = self._record
        incoming = [move.shot for move in self._moves_to(step) if move.side != side]
        fleet = record.fleets[side]
        title = self._names[side] if fleet else f"{self._names[side]} (no fleet)"
        return Board(fleet or Grid(self._rules), incoming, title)

    def _moves_to(self, step: int) -> list[Move]:
        # Judged only as far as it is shown, since a fast --vis skips most games.
        while len(self._moves) < step:
            self._moves.append(next(self._unplayed))
        return self._moves[:step]

    def _shot_words(self, step: int, name_width: int = MAX_NAME_WIDTH) -> str:
        if not self.last_step:
            return "No shot was fired."
        if not step:
            return f"{short_name(self._names[self._record.first], name_width)} fires first."
        move = self._moves_to(step)[-1]
        name = short_name(self._names[move.side], name_width)
        return f"{step:>3}. {name} at {move.shot}: {self._result_words(move)}"

    def _result_words(self, move: Move) -> str:
        if move.ship is not None:
            verb = "sunk" if move.result is Result.SUNK else "hit"
            return f"{verb} {self._rules.fleet[move.ship][0]}"
        if not self._rules.on_board(move.shot):
            return "miss, off the board"
        return "miss, a repeat" if move.repeated else "miss"

    def _ending_words(self) -> str:
        record = self._record
        if record.winner is None:
            return f"A draw, after {counted(len(record.shots_by(0)), 'shot')} each."
        if fault := record.forfeit:
            loser = short_name(self._names[1 - record.winner])
            return f"{loser} forfeits ({fault.reason}): {plain(fault.message)}"
        shots = counted(len(record.shots_by(record.winner)), "shot")
        return f"{short_name(self._names[record.winner])} wins in {shots}."


def _traceback_lines(fault: Fault) -> Iterator[str]:
    return (f"    {line}" for line in plain_lines(fault.traceback))
