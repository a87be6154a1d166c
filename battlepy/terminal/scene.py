"""One game in a terminal, at any shot. `--vis` and `replay` both show it."""

from collections.abc import Iterator
from functools import cached_property

from rich.console import Group, RenderableType
from rich.text import Text

from battlepy.common.text import counted, plain, plain_lines
from battlepy.game.explanation import Explanation, read_explanations
from battlepy.game.grid import Grid, Result
from battlepy.game.record import SIDES, Fault, GameRecord, Move
from battlepy.game.rules import Rules
from battlepy.terminal.board import KEY, MAX_NAME_WIDTH, Board, Boards, short_name
from battlepy.terminal.screen import Screen

MAX_ENDING_LINES = 3
ROOM_FOR_GAPS = 4
HEAT_KEY = "  1-9 heat"
HOTTEST_CELLS = 3
_NOTHING = Explanation("", {})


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
        thoughts = [cut(line, "cyan") for line in self._thought_lines(step, screen.width // 4)]
        news = [cut(self._shot_words(step, screen.width // 4)), Text()]
        if step == self.last_step:
            ending = Text(self._ending_words(), "bold red" if self._record.forfeit else "bold")
            news[1:] = ending.wrap(screen.console, screen.width)[:MAX_ENDING_LINES]
        news[:0] = thoughts
        room = screen.height - len(top) - len(thoughts) - 1 - MAX_ENDING_LINES
        boards = self.boards(step, room)
        below = [Text(self.key, "dim"), Text(keys, "dim")]
        spare = room - self._rules.height - 2
        if spare < 0:
            # The foot will be cut off, so the words go first.
            return Group(*top, *news, boards)
        gap = [Text()] * (spare >= ROOM_FOR_GAPS)
        return Group(*top, *gap, boards, *gap, *news, *below)

    @property
    def key(self) -> str:
        has_heat = any(said.heat for side in self._explained for said in side.values())
        return KEY + HEAT_KEY * has_heat

    def shot_at(self, step: int) -> tuple[int, int]:
        """Who fired the shot of this step, and which of its own that was."""
        side = self._moves_to(step)[-1].side
        return side, self._fired(side, step)

    def boards(self, step: int, max_height: int | None = None) -> Boards:
        return Boards(*(self._board(side, step) for side in SIDES), max_height=max_height)

    def shot_lines(self) -> Iterator[str]:
        for step in range(1, self.last_step + 1):
            yield self._shot_words(step)
            side, shot = self.shot_at(step)
            if said := self._explained[side].get(shot):
                yield f"       {_explanation_words(said)}"

    def last_words(self) -> list[str]:
        """What goes with the heat on the final boards."""
        return list(filter(None, self._thought_lines(self.last_step, MAX_NAME_WIDTH)))

    def ending_lines(self) -> Iterator[str]:
        """With the agents' own tracebacks."""
        yield self._ending_words()
        if self._record.forfeit:
            yield from _traceback_lines(self._record.forfeit)
        for side in SIDES:
            if said := self._unfired(side):
                yield f"{short_name(self._names[side])} had last said: {_explanation_words(said)}"
        for side, fault in self._record.late_faults:
            name = short_name(self._names[side])
            yield f"{name} failed after the end ({fault.reason}): {plain(fault.message)}"
            yield from _traceback_lines(fault)

    def _board(self, side: int, step: int) -> Board:
        record = self._record
        incoming = [move.shot for move in self._moves_to(step) if move.side != side]
        fleet = record.fleets[side]
        title = self._names[side] if fleet else f"{self._names[side]} (no fleet)"
        heat = self._latest(1 - side, step).shares()
        return Board(fleet or Grid(self._rules), incoming, title, heat=heat)

    @cached_property
    def _explained(self) -> list[dict[int, Explanation]]:
        return [read_explanations(packed, self._rules) for packed in self._record.explanations]

    def _latest(self, side: int, step: int) -> Explanation:
        """That of its last shot, which stays while the other side fires."""
        if step == self.last_step and (unfired := self._unfired(side)):
            return unfired
        return self._explained[side].get(self._fired(side, step), _NOTHING)

    def _unfired(self, side: int) -> Explanation | None:
        """What it said of the shot that it was choosing when it forfeited."""
        if not self._record.forfeit or side == self._record.winner:
            return None
        return self._explained[side].get(self._fired(side, self.last_step) + 1)

    def _fired(self, side: int, step: int) -> int:
        return sum(move.side == side for move in self._moves_to(step))

    def _thought_lines(self, step: int, name_width: int) -> Iterator[str]:
        """As many at each step, so that nothing jumps."""
        for side in SIDES:
            if self._explained[side]:
                words = _explanation_words(self._latest(side, step), hottest=1)
                yield words and f"{short_name(self._names[side], name_width)}: {words}"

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


def _explanation_words(said: Explanation, hottest: int = HOTTEST_CELLS) -> str:
    cells = sorted(said.heat, key=said.heat.__getitem__, reverse=True)[:hottest]
    heat = ", ".join(f"{said.heat[cell]:.4g} at {cell}" for cell in cells)
    return "  ".join(filter(None, [plain(said.text), heat and f"[hottest: {heat}]"]))


def _traceback_lines(fault: Fault) -> Iterator[str]:
    return (f"    {line}" for line in plain_lines(fault.traceback))
