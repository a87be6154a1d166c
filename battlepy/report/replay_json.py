"""The lists that `replay --json` prints."""

from collections.abc import Collection, Iterable

from battlepy.match.labels import side_labels
from battlepy.report.results_json import Json, fault_json
from battlepy.store.outcomes import Outcome
from battlepy.store.reading import SavedMatch


def matches_json(matches: Iterable[SavedMatch], current: Collection[int]) -> Json:
    return {"matches": [_match_json(match, match.number in current) for match in matches]}


def games_json(chosen: Iterable[tuple[SavedMatch, Iterable[Outcome]]]) -> Json:
    return {"games": [_game_json(match, game) for match, games in chosen for game in games]}


def _match_json(match: SavedMatch, counts: bool) -> Json:
    tally = match.tally
    players = [
        {"agent": side.spec, "id": side.agent, "name": side.name, "wins": side.wins}
        | {"forfeits": dict(sorted(side.forfeits.items()))}
        for side in tally.sides
    ]
    return {
        "match": match.number,
        "repeat": match.repeat,
        "games": tally.games,
        "draws": tally.draws,
        "finished": match.finished,
        "superseded": match.finished and not counts,
        "players": players,
    }


def _game_json(match: SavedMatch, game: Outcome) -> Json:
    return {
        "match": match.number,
        "game": game.number,
        "names": side_labels(match.tally),
        "winner": game.winner,
        "shots": game.shots,
        "forfeit": game.forfeit and fault_json(game.forfeit),
    }
