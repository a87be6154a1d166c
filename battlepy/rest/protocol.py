"""The REST Games protocol, for both its ends: paths, messages, and where its rules differ."""

import json
from typing import Any
from urllib.parse import quote

from battlepy.common.errors import UsageError
from battlepy.game.grid import Grid, GridError, Result, cell_at, label_of
from battlepy.game.placements import Cell
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.game.target import MISSED, ShotResult

type Message = dict[str, Any]

GAMES = "/battleship/game"
GAME = GAMES + "/{id}"
SHOT = GAME + "/shot"
SHOT_RESULT = GAME + "/shot-result/{result}"
RECEIVE_SHOT = GAME + "/receive-shot/{letter}/{number}"

MAX_REPLY_BYTES = 2**16
MAX_ID_LENGTH = 1000
# A grid knows its ships by digit, so complaints about one do too.
_RULES = Rules(fleet=tuple((f"ship {n}", size) for n, size in enumerate(DEFAULT_RULES.sizes, 1)))
_LABELS = {cell: label_of(cell) for cell in _RULES.cells}
_NUMBERS = {str(number): number for _, number in _LABELS.values()}
_RESULTS = {str(result.value): result for result in Result}
# Sent as they are, as the public referee does, since a simple player compares its ids undecoded.
_LEGAL_IN_A_PATH = "!$&'()*+,;=:@"


class ProtocolError(ValueError):
    """A message breaks the protocol."""


def require_expressible(rules: Rules) -> None:
    if rules.board != _RULES.board:
        raise UsageError(
            f"an agent behind a URL plays only on a {_RULES.board} board, not {rules.board}. "
            "Leave out --board or that agent."
        )
    if sorted(rules.sizes) != sorted(_RULES.sizes):
        raise UsageError(
            "an agent behind a URL plays only with ships of sizes 5, 4, 3, 3 and 2, not "
            f"{', '.join(map(str, rules.sizes))}. "
            "Leave out --fleet and --rules, or that agent."
        )
    if rules.name_when_sunk:
        raise UsageError(
            "an agent behind a URL cannot be told which ship it sank. Leave out --name-when-sunk "
            "(--hide-ship-names treats all agents alike), or that agent."
        )
    if rules.no_touching or rules.fire_again:
        raise UsageError(
            "an agent behind a URL cannot be told of --no-touching or --fire-again. "
            "Leave out those options, or that agent."
        )


def write_start(game_id: str, grid: Grid) -> Message:
    return {"gameId": game_id, "grid": grid.to_string()}


def read_game_id(reply: bytes) -> str:
    """The id as it stands in a path, where it can name nothing but its game."""
    game_id = _parsed(reply).get("gameId")
    if type(game_id) not in (str, int) or not 0 < len(str(game_id)) <= MAX_ID_LENGTH:
        raise ProtocolError(f"gameId must be a string of 1 to {MAX_ID_LENGTH} characters")
    quoted = quote(str(game_id), _LEGAL_IN_A_PATH, errors="surrogatepass")
    return quoted if quoted.strip(".") else quoted.replace(".", "%2E")


def read_grid(reply: bytes, rules: Rules) -> Grid:
    """`rules` may name and order the ships as they like."""
    text = _parsed(reply).get("grid")
    if not (isinstance(text, str) and text.isascii() and text.isdigit()):
        raise ProtocolError(f"grid must be a string of {len(_RULES.cells)} digits")
    try:
        declared = Grid.from_string(text, _RULES)
    except GridError as error:
        raise ProtocolError(f"the grid is not legal ({error})") from None
    ships = range(len(rules.fleet))
    longest_first = sorted(ships, key=lambda ship: -rules.sizes[ship])
    return Grid.of_cells(rules, [declared.cells_of(longest_first.index(ship)) for ship in ships])


def can_express(shot: Cell) -> bool:
    """A shot off the board has no letter and number."""
    return shot in _LABELS


def write_shot(shot: Cell) -> Message:
    letter, number = _LABELS[shot]
    return {"letter": letter, "number": number}


def read_shot(reply: bytes) -> Cell:
    message = _parsed(reply)
    letter, number = message.get("letter"), message.get("number")
    if type(number) is not int or (letter, number) not in _LABELS.values():
        raise ProtocolError('a shot is a letter from "A" to "J" and an integer number from 1 to 10')
    return cell_at(str(letter), number)


def shot_in_path(letter: str, number: str) -> Cell:
    try:
        return cell_at(letter, _NUMBERS[number])
    except GridError, KeyError:
        raise ProtocolError("a cell is a letter from A to J and a number from 1 to 10") from None


def write_answer(result: Result) -> Message:
    return {"result": result.value}


def check_answer(reply: bytes, truth: Result) -> None:
    answer = _parsed(reply).get("result")
    if type(answer) is not int or answer not in Result:
        raise ProtocolError("result must be the integer 0, 1 or 2")
    if answer != truth:
        raise ProtocolError(f"wrong answer: its own grid gives {truth} ({truth.name.lower()})")


def result_in_path(text: str) -> Result:
    if text not in _RESULTS:
        raise ProtocolError("a result is 0 for a miss, 1 for a hit or 2 for sunk")
    return _RESULTS[text]


def _parsed(reply: bytes) -> Message:
    try:
        message = json.loads(reply)
    except ValueError, RecursionError:
        message = None
    if not isinstance(message, dict):
        raise ProtocolError("the reply is no JSON object")
    return message


class ResultTranslator:
    """One side's hits in one game, which turn the results of its shots into either convention.

    For BattlePy a second shot at a hit cell is a miss. For the protocol it is a hit again, or
    sunk once that ship has sunk.
    """

    def __init__(self) -> None:
        self._ships_hit: dict[Cell, int | None] = {}
        self._sunk: list[int | None] = []

    def to_protocol(self, shot: Cell, shot_result: ShotResult) -> Result:
        """From BattlePy's referee, for a player of the protocol."""
        self._note(shot, shot_result)
        if shot not in self._ships_hit:
            return Result.MISS
        return Result.SUNK if self._ships_hit[shot] in self._sunk else Result.HIT

    def from_protocol(self, shot: Cell, result: Result) -> ShotResult:
        """From a referee of the protocol, for a BattlePy agent."""
        shot_result = (
            MISSED if result is Result.MISS or shot in self._ships_hit else ShotResult(result)
        )
        self._note(shot, shot_result)
        return shot_result

    @property
    def all_sunk(self) -> bool:
        return len(self._sunk) >= len(_RULES.fleet)

    def _note(self, shot: Cell, shot_result: ShotResult) -> None:
        if shot_result.kind is not Result.MISS:
            self._ships_hit[shot] = shot_result.ship
        if shot_result.kind is Result.SUNK:
            self._sunk.append(shot_result.ship)
