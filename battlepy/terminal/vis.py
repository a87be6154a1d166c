"""`--vis`. A game is shown from its record once it is over, so watching costs no agent any time."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stderr
from math import inf
from time import perf_counter

from rich.console import Console
from rich.text import Text

from battlepy.common.text import counted
from battlepy.game.record import SIDES, GameRecord
from battlepy.match.labels import side_labels
from battlepy.match.settings import Settings
from battlepy.match.tally import Tally, Watcher
from battlepy.terminal.board import short_name
from battlepy.terminal.keyboard import Keyboard
from battlepy.terminal.scene import Scene, cut
from battlepy.terminal.screen import AboveScreen, Screen, can_animate

FRAME_SECONDS = 1 / 30
HOLD_SHOTS, MAX_HOLD_SECONDS = 40, 3
"""A game's end stays for as long as this many shots take."""
MIN_SPEED = 0.1
KEYS = "space pause  +/- speed  n next game  f full speed  q quit"


@contextmanager
def live_view(settings: Settings, speed: float) -> Iterator[Watcher]:
    """`speed` is in shots a second. A pipe gets the end of each game, with no waiting."""
    console = Console(file=sys.stdout, highlight=False)
    if not can_animate(console):
        yield lambda tally, record: _Game(settings, tally, record).print_end(console)
        return
    screen = Screen(console)
    with ExitStack() as stack:
        keyboard = stack.enter_context(closing(Keyboard()))
        if sys.stderr.isatty():
            stack.enter_context(redirect_stderr(AboveScreen(sys.stderr, screen)))
        animation = _Animation(screen, keyboard, speed)

        def watch(tally: Tally, record: GameRecord) -> None:
            animation.play(_Game(settings, tally, record))
            if settings.options.debug:
                # The agents have the terminal until the next game has ended.
                animation.draw_last_game()
                keyboard.close()
                screen.leave()

        if not settings.options.debug:
            stack.callback(animation.draw_last_game)
        yield watch


class _Game:
    def __init__(self, settings: Settings, tally: Tally, record: GameRecord) -> None:
        self._settings, self._tally, self._winner = settings, tally, record.winner
        self._names = side_labels(tally)
        self.scene = Scene(settings.options.rules, self._names, record)

    def heading(self, width: int, *, is_over: bool, note: str = "") -> list[Text]:
        """The tally has counted this game already, which the score must not give away."""
        tally, unseen = self._tally, not is_over
        wins = [tally.sides[side].wins - (unseen and side == self._winner) for side in SIDES]
        score = f" {wins[0]:,} : {wins[1]:,} "
        first, second = (short_name(name, (width - len(score)) // 2) for name in self._names)
        draws = tally.draws - (unseen and self._winner is None)
        facts = [f"Game {tally.games:,} of {self._settings.games:,}"]
        facts += filter(None, [counted(draws, "draw") if draws else "", note])
        return [cut(first + score + second, "bold"), cut(", ".join(facts))]

    def print_end(self, console: Console) -> None:
        console.print(*self.heading(console.width, is_over=True), sep="\n")
        console.print(self.scene.boards(self.scene.last_step))
        console.out(*self.scene.last_words(), next(self.scene.ending_lines()), sep="\n", end="\n\n")


class _Animation:
    def __init__(self, screen: Screen, keyboard: Keyboard, speed: float) -> None:
        self._screen, self._keyboard = screen, keyboard
        self._speed = self._set_speed = speed
        self._is_paused = False
        self._game: _Game | None = None
        self._drawn_at = -inf

    def play(self, game: _Game) -> None:
        """The position follows the clock, so a high speed drops frames, and is not held back."""
        self._game, last = game, game.scene.last_step
        position, then = 0.0, perf_counter()
        while self._speed < inf and (left := self._length(last) - position) > 0:
            self._draw_if_due(game, min(int(position), last))
            wait = FRAME_SECONDS if self._is_paused else min(FRAME_SECONDS, left / self._speed)
            key = self._keyboard.wait(wait)
            then, before = perf_counter(), then
            position += 0 if self._is_paused else (then - before) * self._speed
            if key == "n":
                position = last if position < last else inf
            self._obey(key)
        if self._draw_if_due(game, last) and self._speed == inf:
            self._obey(self._keyboard.wait(0))

    def draw_last_game(self) -> None:
        if self._game:
            self._draw(self._game, self._game.scene.last_step, is_running=False)

    def _length(self, last_step: int) -> float:
        return last_step + min(HOLD_SHOTS, MAX_HOLD_SECONDS * self._speed)

    def _obey(self, key: str | None) -> None:
        match key:
            case " ":
                self._speed, self._is_paused = self._set_speed, not self._is_paused
            case "+" | "-":
                factor = 2 if key == "+" else 0.5
                self._speed = self._set_speed = max(self._set_speed * factor, MIN_SPEED)
            case "f":
                self._speed, self._is_paused = inf, False
            case "q":
                raise KeyboardInterrupt

    def _draw_if_due(self, game: _Game, step: int) -> bool:
        if is_due := perf_counter() - self._drawn_at >= FRAME_SECONDS:
            self._draw(game, step)
        return is_due

    def _draw(self, game: _Game, step: int, *, is_running: bool = True) -> None:
        pace = "full speed" if self._speed == inf else f"{self._speed:,.10g} shots a second"
        note = ("paused" if self._is_paused else pace) if is_running else ""
        top = game.heading(self._screen.width, is_over=step == game.scene.last_step, note=note)
        keys = KEYS if is_running and self._keyboard.is_attached else ""
        self._screen.draw(game.scene.frame(self._screen, step, top, keys))
        self._drawn_at = perf_counter()
