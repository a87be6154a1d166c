"""The champion's ideas by name, which an argstring such as `no-lattice` switches off."""

from enum import StrEnum, auto


class Idea(StrEnum):
    LATTICE = auto()
    ENDGAME = auto()
    PRIOR = auto()
    RECALL = auto()
    SPACING = auto()
    HIDING = auto()
    BANDIT = auto()
    ENCORE = auto()


def ideas_from(argstring: str | None) -> set[Idea]:
    switches = {f"no-{idea}": idea for idea in Idea}
    words = (argstring or "").split()
    for word in words:
        if word not in switches:
            raise ValueError(f"unknown switch {word!r}. Choose from: {', '.join(switches)}")
    return set(Idea) - {switches[word] for word in words}
