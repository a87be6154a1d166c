"""One game as JSON, for `replay --json` and `battle --stop-at --json`."""

from collections import Counter
from collections.abc import Iterator

from battlepy.game.explanation import Explanation, read_explanations
from battlepy.game.grid import Grid
from battlepy.game.record import SIDES, GameRecord
from battlepy.game.rules import Rules
from battlepy.report.results_json import Json, fault_json


def game_json(rules: Rules, names: tuple[str, str], number: int, record: GameRecord) -> Json:
    explained = [read_explanations(packed, rules) for packed in record.explanations]
    players = [
        {
            "name": names[side],
            "fleet": _fleet(record.fleets[side]),
            "unfired": _explanation(rules, explained[side].get(len(record.shots_by(side)) + 1)),
        }
        for side in SIDES
    ]
    return {
        "game": number,
        "players": players,
        "first": record.first,
        "winner": record.winner,
        "ending": record.ending,
        "faults": [
            {"side": side, "late": fault is not record.forfeit, **fault_json(fault)}
            for side, fault in record.faults
        ],
        "shots": list(_shots(rules, record, explained)),
    }


def _fleet(grid: Grid | None) -> Json | None:
    if grid is None:
        return None
    return {name: grid.cells_of(ship) for ship, (name, _) in enumerate(grid.rules.fleet)}


def _shots(
    rules: Rules, record: GameRecord, explained: list[dict[int, Explanation]]
) -> Iterator[Json]:
    fired = Counter[int]()
    for move in record.moves():
        fired[move.side] += 1
        yield {
            "side": move.side,
            "shot": fired[move.side],
            "cell": move.shot,
            "result": move.result.name.lower(),
            "ship": None if move.ship is None else rules.fleet[move.ship][0],
            "explanation": _explanation(rules, explained[move.side].get(fired[move.side])),
        }


def _explanation(rules: Rules, explanation: Explanation | None) -> Json | None:
    if not explanation:
        return None
    columns = explanation.heat and [
        [_rounded(explanation.heat.get((x, y)), 7) for y in range(rules.height)]
        for x in range(rules.width)
    ]
    return {"text": explanation.text, "heat": columns or None}


def heat_by_cell(explanation: Explanation, rules: Rules) -> list[float | None] | None:
    """As the browser's board takes it."""
    heat = explanation.heat
    return [_rounded(heat.get(cell), 3) for cell in rules.cells] if heat else None


def _rounded(value: float | None, digits: int) -> float | None:
    """To significant digits. Heat is kept with seven, so any more would be noise."""
    if value is None:
        return None
    value = float(f"{value:.{digits}g}")
    return int(value) if value.is_integer() and abs(value) < 1e9 else value
