"""The game as the page may know it. Nothing else is ever sent to the browser."""

from typing import Any

from battlepy.common.text import plain
from battlepy.game.grid import Grid, Result
from battlepy.game.record import GameRecord
from battlepy.play import wording
from battlepy.play.duel import Duel, Opponents
from battlepy.play.fleet_editor import FleetEditor
from battlepy.play.human_seat import OPPONENT, PERSON, HumanSeat, Shot, names_hits, shows_wrecks
from battlepy.report.game_json import heat_by_cell

type State = dict[str, Any]


def setting_state(opponents: Opponents, duel: Duel) -> State:
    titles, rules = wording.opponent_titles(), opponents.rules
    titles.setdefault(opponents.wanted.spec, opponents.wanted.id)
    return {
        "width": rules.width,
        "height": rules.height,
        "no_touching": rules.no_touching,
        "rules": wording.rules_news(rules),
        "opponents": [{"spec": spec, "title": titles[spec]} for spec in opponents.specs],
        "opponent": {"spec": duel.spec, "name": duel.name},
        "wins": [side.wins for side in duel.tally.sides],
    }


def placing_state(editor: FleetEditor) -> State:
    return {
        "phase": "placing",
        "own": {"ships": _ships(editor.grid, []), "shots": []},
        "next_ship": editor.next_ship,
        "can_undo": editor.can_undo,
    }


def firing_state(duel: Duel, seat: HumanSeat, revealed: Grid | None = None) -> State:
    """Made from what the seat has heard, so the enemy's fleet cannot slip into it."""
    rules, fired, taken = seat.fleet.rules, seat.shots_by(PERSON), seat.shots_by(OPPONENT)
    said = duel.explanation
    news = [] if fired else [{"text": wording.lot_news(duel), "kind": "lot"}]
    for shot in wording.latest_shots(seat):
        kind = f"{'fired' if shot.side == PERSON else 'taken'} {shot.result.kind.name.lower()}"
        news.append({"text": wording.shot_news(shot, duel, rules), "kind": kind})
    return {
        "phase": "firing",
        "own": {"ships": _ships(seat.fleet, taken), "shots": _shots(taken)},
        "enemy": {
            "ships": _ships(revealed, fired) if revealed else _enemy_ships(seat),
            "shots": _shots(fired),
        },
        "news": news,
        "thought": said and {"text": plain(said.text), "heat": heat_by_cell(said, rules)},
    }


def ended_state(duel: Duel, seat: HumanSeat, record: GameRecord) -> State:
    return firing_state(duel, seat, record.fleets[OPPONENT]) | {
        "phase": "ended",
        "won": record.winner == PERSON,
        "verdict": wording.verdict(record, duel),
        "faults": list(wording.fault_lines(record, duel)),
        "score": wording.score_rows(record, duel),
    }


def _ships(visible: Grid, shots: list[Shot]) -> list[State]:
    """A ship that is not `visible` gets its cells only once they have all been hit."""
    ships = []
    for ship, (name, size) in enumerate(visible.rules.fleet):
        hits = tuple(shot.cell for shot in shots if shot.result.ship == ship)
        sunk = len(hits) == size
        cells = visible.cells_of(ship) or (hits if sunk else ())
        ships.append({"name": name, "size": size, "hits": len(hits), "sunk": sunk, "cells": cells})
    return ships


def _enemy_ships(seat: HumanSeat) -> list[State]:
    """With no more of each than the rules let the person know."""
    rules, sunk = seat.fleet.rules, seat.known_sunk()
    ships = _ships(Grid(rules), seat.shots_by(PERSON))
    for number, ship in enumerate(ships):
        if not names_hits(rules) and number not in sunk:
            ship.update(hits=0, sunk=False)
        if not shows_wrecks(rules):
            ship.update(cells=())
    return ships


def _shots(shots: list[Shot]) -> list[State]:
    return [{"cell": shot.cell, "hit": shot.result.kind is not Result.MISS} for shot in shots]
