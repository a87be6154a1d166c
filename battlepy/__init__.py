"""BattlePy: a Battleship AI tournament engine. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from battlepy.authoring.score import score_agents as score_agents
    from battlepy.common.errors import LoadError as LoadError
    from battlepy.common.errors import MachineError as MachineError
    from battlepy.game.grid import Grid as Grid
    from battlepy.game.record import GameRecord as GameRecord
    from battlepy.game.rules import Rules as Rules
    from battlepy.match.api import play_game as play_game
    from battlepy.match.api import play_match as play_match
    from battlepy.player import Player as Player

__version__ = "1.0.0"

# Imported on first use, so that an agent's `import battlepy.player` stays light.
_HOMES = {
    "GameRecord": "game.record",
    "Grid": "game.grid",
    "LoadError": "common.errors",
    "MachineError": "common.errors",
    "Player": "player",
    "Rules": "game.rules",
    "play_game": "match.api",
    "play_match": "match.api",
    "score_agents": "authoring.score",
}
__all__ = [
    "GameRecord",
    "Grid",
    "LoadError",
    "MachineError",
    "Player",
    "Rules",
    "play_game",
    "play_match",
    "score_agents",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'battlepy' has no attribute {name!r}")
    return getattr(import_module(f"battlepy.{_HOMES[name]}"), name)
