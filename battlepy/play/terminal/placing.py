"""Getting ready for a game in the terminal: the fleet, and the level of the opponent."""

from functools import partial

from battlepy.common.text import counted
from battlepy.game.grid import Grid
from battlepy.game.placements import UP, Cell
from battlepy.play.cells import (
    DIRECTION_NAMES,
    MoveError,
    cell_name,
    parse_cell,
    parse_direction,
    parse_stern,
    ranges,
)
from battlepy.play.duel import LEVELS, LEVELS_AS_TYPED, Duel, Opponents
from battlepy.play.terminal.dialogue import NO, YES, Dialogue
from battlepy.play.wording import opponent_titles
from battlepy.terminal.board import Board

UNDO = ("undo", "back", "x")
RANDOM = ("random", "auto")
START = (*YES, "start")
PLACING_HELP = 'Type a stern and a direction, such as "B4 down", or "random", "undo" or "quit".'
READY_HELP = 'Type "start" or your first shot, or else "random", "undo" or "quit".'
DIRECTION_HELP = 'Type the way that the ship points from its stern, or "undo" for another stern.'


class Placing:
    def __init__(self, dialogue: Dialogue, opponents: Opponents, duel: Duel) -> None:
        self._dialogue, self._opponents, self._duel = dialogue, opponents, duel
        self._rules = opponents.rules
        self._editor = opponents.new_fleet_editor()
        self._ready = False

    def run(self) -> tuple[Duel, Grid]:
        self._dialogue.say(f"Place your fleet. The {ranges(self._rules)}.")
        self._dialogue.say(PLACING_HELP)
        while not self._ready:
            self._dialogue.draw(Board(self._editor.grid, title="Your fleet", lettered=True))
            if (ship := self._editor.next_ship) is None:
                self._dialogue.ask("Ready (start, random, undo)?", self._confirm, READY_HELP)
            else:
                name, size = self._rules.fleet[ship]
                self._dialogue.ask(
                    f"Stern of the {name} ({counted(size, 'cell')}):", self._place, PLACING_HELP
                )
        return self._duel, self._editor.grid

    def _place(self, line: str) -> None:
        if self._obey(line):
            return
        stern, direction = parse_stern(line, self._rules)
        if direction is not None or self._editor.next_size == 1:
            self._editor.place(stern, direction or UP)
            return
        ways = ", ".join(DIRECTION_NAMES[way] for way in self._editor.open_directions(stern))
        prompt = f"Direction from {cell_name(stern, self._rules)} ({ways}, or undo):"
        self._dialogue.ask(prompt, partial(self._point, stern), DIRECTION_HELP)

    def _point(self, stern: Cell, line: str) -> None:
        if line in RANDOM:
            self._editor.place_at_random()
        elif line not in UNDO:
            self._editor.place(stern, parse_direction(line))

    def _confirm(self, line: str) -> None:
        if self._obey("undo" if line in NO else line):
            return
        is_shot = line not in START
        if is_shot:
            if not any(map(str.isdigit, line)):
                raise MoveError(READY_HELP)
            parse_cell(line, self._rules)
        self._duel.reload_if_changed()
        if is_shot:
            self._dialogue.unread(line)
        self._ready = True

    def _obey(self, line: str) -> bool:
        """Whether the line was one of the words that work at every step."""
        if line in UNDO:
            self._editor.undo()
        elif line in RANDOM:
            self._editor.place_at_random()
        elif line.startswith("level"):
            self._choose_level(line.removeprefix("level").strip())
        else:
            return False
        return True

    def _choose_level(self, typed: str) -> None:
        spec = LEVELS_AS_TYPED.get(typed.replace(" ", "_"))
        if not spec:
            for title in opponent_titles().values():
                self._dialogue.say(f"  {title}")
            raise MoveError(f'Type "level 1" for the easiest, up to "level {len(LEVELS)}".')
        self._duel = self._opponents.duel(spec)
        introduce(self._dialogue, self._duel)


def introduce(dialogue: Dialogue, duel: Duel) -> None:
    level = next((level for level, spec in LEVELS.items() if spec == duel.spec), None)
    rank = f"level {level} of {len(LEVELS)}" if level else duel.spec
    dialogue.say(f"You play against {duel.name} ({rank}).", "bold")
