"""Stepping through saved games in a terminal, and printing one to a pipe."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from rich.console import Console, RenderableType

from battlepy.game.record import GameRecord
from battlepy.game.rules import Rules
from battlepy.match.labels import side_labels
from battlepy.store.reading import SavedMatch
from battlepy.terminal.board import short_name
from battlepy.terminal.keyboard import Keyboard
from battlepy.terminal.scene import Scene, cut
from battlepy.terminal.screen import Screen

STRIDE = 10
PLAY_SECONDS = 0.1
KEYS = "left/right step  up/down 10  home/end  space play  n/p game  q quit"


class Place(NamedTuple):
    """Where a game is in the results file."""

    match: SavedMatch
    game: int

    @property
    def title(self) -> str:
        return f"Match {self.match.number}, game {self.game:,} of {self.match.tally.games:,}"

    @property
    def rivals(self) -> str:
        return " against ".join(map(short_name, side_labels(self.match.tally)))


def print_game(console: Console, rules: Rules, place: Place, record: GameRecord) -> None:
    scene = Scene(rules, side_labels(place.match.tally), record)
    console.out(f"{place.title}: {place.rivals}", "", *scene.shot_lines(), "", sep="\n")
    console.print(scene.boards(scene.last_step))
    console.out(scene.key, "", *scene.ending_lines(), sep="\n")


class Stepper:
    """Shows one of `places` at a time. `read` fetches a game when it is wanted."""

    def __init__(
        self, rules: Rules, places: Sequence[Place], read: Callable[[Place], GameRecord], at: int
    ) -> None:
        self._rules, self._places, self._read = rules, places, read
        self._open(at)

    def run(self, console: Console) -> None:
        screen, shown = Screen(console), None
        with closing(Keyboard()) as keyboard:
            # Taking the keyboard before the first frame keeps an early key from being echoed.
            key = keyboard.wait(0)
            while key != "q" and keyboard.is_attached:
                self._obey(key)
                state = self._at, self._step, console.size
                if key or state != shown:
                    screen.draw(self._frame(screen))
                    shown = state
                key = keyboard.wait(PLAY_SECONDS)

    @property
    def place(self) -> Place:
        return self._places[self._at]

    @property
    def shot(self) -> tuple[int, int] | None:
        """As `Scene.shot_at`, unless the game stands at its start or its end."""
        return self._scene.shot_at(self._step) if 0 < self._step < self._scene.last_step else None

    def _open(self, at: int) -> None:
        self._at = at % len(self._places)
        place = self.place
        self._scene = Scene(self._rules, side_labels(place.match.tally), self._read(place))
        self._step, self._is_playing = 0, False

    def _obey(self, key: str | None) -> None:
        last = self._scene.last_step
        jumps = {"right": 1, "left": -1, "down": STRIDE, "up": -STRIDE, "end": last, "home": -last}
        if key in jumps:
            self._step, self._is_playing = min(max(self._step + jumps[key], 0), last), False
        elif key in ("n", "p"):
            self._open(self._at + (1 if key == "n" else -1))
        elif key == " ":
            self._step = 0 if self._step == last else self._step
            self._is_playing = not self._is_playing and last > 0
        elif self._is_playing:
            self._step += 1
            self._is_playing = self._step < last

    def _frame(self, screen: Screen) -> RenderableType:
        place = self.place
        facts = f"Shot {self._step:,} of {self._scene.last_step:,}"
        if len(self._places) != place.match.tally.games:
            facts += f", in {self._at + 1:,} of {len(self._places):,} chosen games"
        top = [cut(f"{place.title}: {place.rivals}", "bold"), cut(facts)]
        return self._scene.frame(screen, self._step, top, KEYS)
