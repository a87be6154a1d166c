"""The rules of the match that is being played. They are set before an agent is imported."""

from battlepy.game.rules import DEFAULT_RULES, Rules

BOARD_WIDTH: int
BOARD_HEIGHT: int
DEFAULT_SHIPS: list[tuple[str, int]]
"""The name and size of each ship."""
TIMEOUT_LENGTH: int
"""An agent's time for one game, in microseconds."""


def adopt(rules: Rules) -> None:
    """For the engine: makes this module hold these rules."""
    global BOARD_WIDTH, BOARD_HEIGHT, DEFAULT_SHIPS, TIMEOUT_LENGTH
    BOARD_WIDTH, BOARD_HEIGHT = rules.width, rules.height
    DEFAULT_SHIPS = list(rules.fleet)
    TIMEOUT_LENGTH = round(rules.clock * 1_000_000)


adopt(DEFAULT_RULES)
