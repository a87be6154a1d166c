"""Cells and directions as people type them: rows from A at the top, and columns from 0."""

import re
import unicodedata

from battlepy.common.errors import UsageError
from battlepy.game.grid import cell_at, label_of, letter_of_number
from battlepy.game.placements import DOWN, LEFT, RIGHT, UP, Cell
from battlepy.game.rules import DEFAULT_RULES, Rules

DIRECTION_NAMES = {UP: "up", DOWN: "down", LEFT: "left", RIGHT: "right"}
_SYNONYMS = {UP: "north", DOWN: "south vertical", LEFT: "west", RIGHT: "east horizontal"}
_DIRECTIONS = {
    spelling: direction
    for direction, name in DIRECTION_NAMES.items()
    for word in (name, *_SYNONYMS[direction].split())
    for spelling in (word, word[0])
}
_GAP = r"(?:-| - |[ ,;:/.]*)"
_ROW, _COLUMN = r"(?P<row>[a-z])", r"(?P<column>-?[0-9]{1,9})"
_REST = rf"\)?{_GAP}(?P<rest>[a-z]*)"
_CELL_FORMS = [
    re.compile(rf"\(?{a}{_GAP}{b}{_REST}") for a, b in ((_ROW, _COLUMN), (_COLUMN, _ROW))
]
_QUOTED_LENGTH = 20
_DECORATION = " .!'\"\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"


class MoveError(UsageError):
    """A person's move cannot be made. It costs nothing: they are told why, and asked again."""


def tidy(text: str) -> str:
    """Lower case with single spaces, and with no byte-order mark or full-width letters.

    The quotes in which a prompt shows an answer are dropped too, and so is a closing mark.
    """
    text = unicodedata.normalize("NFKC", text).replace("\N{ZERO WIDTH NO-BREAK SPACE}", "")
    return " ".join(text.lower().split()).strip(_DECORATION)


def cell_name(cell: Cell, rules: Rules = DEFAULT_RULES) -> str:
    letter, number = label_of(cell, rules)
    return f"{letter}{number - 1}"


def parse_cell(text: str, rules: Rules = DEFAULT_RULES) -> Cell:
    """Reads `b4`, `B 4`, `b,4`, `4b` or `fire at b4`."""
    cell, rest = _split_cell(re.sub(r"^(fire|shoot)( at)? ", "", tidy(text)), rules)
    if rest:
        raise _no_cell(text, rules)
    return cell


def parse_direction(text: str) -> int:
    """Reads `down`, `south` or `vertical`, and so on, or a first letter."""
    direction = _DIRECTIONS.get(tidy(text))
    if direction is None:
        raise MoveError(f"{_quoted(text)} is not a direction. Type up, down, left or right.")
    return direction


def parse_stern(text: str, rules: Rules = DEFAULT_RULES) -> tuple[Cell, int | None]:
    """Reads a cell, and the direction after it if there is one: `b4` or `b4 down`."""
    if len(re.findall(r"\d+", text)) == 2 <= len(re.findall("[a-zA-Z]", text)):
        raise MoveError('Type only one end of the ship, and a direction, such as "B4 down".')
    cell, rest = _split_cell(text, rules)
    return cell, parse_direction(rest) if rest else None


def _split_cell(text: str, rules: Rules) -> tuple[Cell, str]:
    typed = tidy(text)
    found = next(filter(None, (form.fullmatch(typed) for form in _CELL_FORMS)), None)
    if not found:
        raise _no_cell(text, rules)
    row, column = found["row"].upper(), int(found["column"])
    if row > letter_of_number(rules.height, rules) or not 0 <= column < rules.width:
        raise MoveError(f"{row}{column} is off the board: {ranges(rules)}.")
    return cell_at(row, column + 1, rules), found["rest"]


def _no_cell(text: str, rules: Rules) -> MoveError:
    return MoveError(
        f"{_quoted(text)} is not a cell. Type a row and a column, such as B4: {ranges(rules)}."
    )


def ranges(rules: Rules) -> str:
    last_row = letter_of_number(rules.height, rules)
    return f"rows are A to {last_row}, and columns 0 to {rules.width - 1}"


def _quoted(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "...")
