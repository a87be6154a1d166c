"""What to call agents, so that no two can be mixed up. Labels are untrusted text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from unicodedata import normalize

from battlepy.common.text import JOINERS
from battlepy.match.tally import Tally


def labels(names: Mapping[str, str]) -> dict[str, str]:
    """From names by spec. Namesakes get their specs added."""
    shown = dict(names)
    # Again and again, because one agent's name may be another's label.
    while True:
        uses = Counter(map(normalised_name, shown.values()))
        clashing = [
            a for a in shown if uses[normalised_name(shown[a])] > 1 and shown[a] == names[a]
        ]
        if not clashing:
            return shown
        shown |= {agent: f"{names[agent]} ({agent})" for agent in clashing}


def normalised_name(name: str) -> str:
    visible = name.translate(dict.fromkeys(map(ord, JOINERS)))
    return " ".join(normalize("NFKC", visible).casefold().split())


def side_labels(tally: Tally) -> tuple[str, str]:
    first, second = tally.sides
    if first.agent == second.agent:
        return f"{first.name} (p1)", f"{second.name} (p2)"
    shown = labels({first.agent: first.name, second.agent: second.name})
    return shown[first.agent], shown[second.agent]


def label_apart(tallies: Iterable[Tally]) -> None:
    """Renames the sides in these tallies, so that no two agents of a whole file look alike."""
    sides = [side for tally in tallies for side in tally.sides]
    latest = {side.agent: side.name for side in sides}
    shown = labels(latest)
    for side in sides:
        if side.name == latest[side.agent]:
            side.name = shown[side.agent]


def numbered[Key](specs: dict[Key, str]) -> dict[Key, str]:
    """Specs that are alike, as they may be without their folders, get a number each."""
    uses, distinct = Counter(specs.values()), {}
    taken = set(uses)
    for key, spec in specs.items():
        shown, number = spec, 0
        while uses[spec] > 1 and shown in taken:
            number += 1
            shown = f"{spec} #{number}"
        taken.add(shown)
        distinct[key] = shown
    return distinct
