"""Finding the games that an agent lost, from the agent's name as people type it."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import PurePath

from battlepy.common.errors import UsageError
from battlepy.game.record import SIDES
from battlepy.match.labels import normalised_name, side_labels
from battlepy.match.lineup import Entrant
from battlepy.store.outcomes import Outcome, outcomes
from battlepy.store.reading import ResultsFile, SavedMatch

type Chosen = list[tuple[SavedMatch, list[Outcome]]]


def defeats(
    results: ResultsFile, matches: Sequence[SavedMatch], agent: str, *, forfeits_only: bool
) -> Chosen:
    chosen = []
    for match, losers in _sides_of(agent, matches):
        games = (game for game in outcomes(results, match) if game.forfeit or not forfeits_only)
        winners = [1 - side for side in losers]
        chosen.append((match, [game for game in games if game.winner in winners]))
    return chosen


def _sides_of(agent: str, matches: Sequence[SavedMatch]) -> list[tuple[SavedMatch, list[int]]]:
    """An exact spec comes first, so that no agent can answer to another's by its name."""
    seats = [(match, side) for match in matches for side in SIDES]
    spec_of = _latest_specs(matches)
    exact = {latest for entrant, latest in spec_of.items() if entrant.spec == agent}
    found = [(match, side) for match, side in seats if spec_of[match.pairing[side]] in exact]
    found = found or [seat for seat in seats if _as_typed(agent) in _aliases(*seat)]
    if not found and (start := _as_typed(agent)):
        found = [seat for seat in seats if any(a.startswith(start) for a in _aliases(*seat))]
    specs = sorted({spec_of[match.pairing[side]] for match, side in found})
    if len(specs) > 1 and not exact:
        raise UsageError(f"{agent!r} could be {' or '.join(specs)}. Give one of those.")
    if not specs:
        known = set(spec_of.values())
        likely = ", ".join(get_close_matches(agent, known, n=5, cutoff=0)) or "none"
        raise UsageError(f"no agent {agent!r} played there. Those closest to it: {likely}.")
    sides: dict[int, list[int]] = {}
    for match, side in found:
        sides.setdefault(match.number, []).append(side)
    return [(match, sides[match.number]) for match in matches if match.number in sides]


def _latest_specs(matches: Sequence[SavedMatch]) -> dict[Entrant, str]:
    """An unchanged entry keeps its matches when it comes again in next week's export."""
    entrants = [e for match in sorted(matches, key=lambda m: m.number) for e in match.pairing]
    latest = {(e.agent, e.fingerprint): e.spec for e in entrants}
    return {e: latest[e.agent, e.fingerprint] for e in entrants}


def _aliases(match: SavedMatch, side: int) -> set[str]:
    played = match.tally.sides[side]
    file = PurePath(played.agent).name
    module = file.removesuffix(".py").rpartition(".")[2]
    label = side_labels(match.tally)[side]
    names = played.name, match.pairing[side].name, label
    specs = played.agent, played.spec, PurePath(played.spec).name
    return set(map(_as_typed, (*specs, *names, file, module, f"{module}.py")))


def _as_typed(text: str) -> str:
    return normalised_name(text).removeprefix("./").rstrip("/")
