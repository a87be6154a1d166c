"""Spotting a method that was meant to be a hook."""

from battlepy.player import Player

HOOKS = (
    "initPlayer",
    "newGame",
    "placeShips",
    "fireShot",
    "shotHit",
    "shotMissed",
    "shipSunk",
    "opponentShot",
    "gameWon",
    "gameLost",
)


def misspelt_hooks(agent_class: type) -> list[str]:
    """A hint for each method that looks like a hook which the agent does not otherwise have."""
    unwritten = {
        hook.lower(): hook for hook in HOOKS if getattr(agent_class, hook) is getattr(Player, hook)
    }
    methods = [
        name
        for name in dir(agent_class)
        if not hasattr(Player, name) and callable(getattr(agent_class, name, None))
    ]
    if not methods:
        return []
    from difflib import get_close_matches

    return [
        f"`{name}` is never called by the engine. Did you mean `{unwritten[close]}`?"
        for name in methods
        if not name.startswith("_")
        for close in get_close_matches(name.lower().replace("_", ""), unwritten, 1, cutoff=0.85)
    ]
