"""Where an agent's time goes. The names and figures are the agent's word, so they are untrusted."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from battlepy.common.text import clip
from battlepy.loading.hooks import HOOKS

MAX_FUNCTIONS = 1000


class Function(NamedTuple):
    name: str
    file: str
    line: int


@dataclass(slots=True)
class Cost:
    calls: int = 0
    own: float = 0.0
    """Seconds, with the libraries that it calls."""
    total: float = 0.0
    """With the agent's other functions too."""


@dataclass
class Profile:
    games: int = 0
    hooks: dict[str, float] = field(default_factory=dict)
    functions: dict[Function, Cost] = field(default_factory=dict)

    def dearest(self, most: int = MAX_FUNCTIONS) -> list[tuple[Function, Cost]]:
        return sorted(self.functions.items(), key=lambda item: -item[1].own)[:most]

    def add(self, other: Profile) -> None:
        self.games += other.games
        for hook, seconds in other.hooks.items():
            self.hooks[hook] = self.hooks.get(hook, 0) + seconds
        for function, cost in other.functions.items():
            if function in self.functions or len(self.functions) < MAX_FUNCTIONS:
                mine = self.functions.setdefault(function, Cost())
                mine.calls += cost.calls
                mine.own += cost.own
                mine.total += cost.total

    def pack(self) -> bytes:
        rows = [(*function, c.calls, c.own, c.total) for function, c in self.dearest()]
        return json.dumps([self.hooks, rows]).encode()

    @classmethod
    def of_game(cls, packed: bytes) -> Profile:
        """Bytes that make no sense count as no game."""
        try:
            hooks, rows = json.loads(packed)
            functions = {
                Function(clip(str(name), 80), clip(str(file), 80), int(_amount(line))): Cost(
                    int(_amount(calls)), _amount(own), _amount(total)
                )
                for name, file, line, calls, own, total in rows
            }
            return cls(1, {h: _amount(hooks[h]) for h in HOOKS if h in hooks}, functions)
        except ValueError, TypeError, RecursionError:
            return cls()


def _amount(value: float) -> float:
    if not 0 <= value < 1e12:
        raise ValueError
    return float(value)
