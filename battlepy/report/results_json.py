"""What `--json` prints. docs/commands.md lists the keys."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from battlepy.game.record import Fault
from battlepy.match.lineup import Lineup
from battlepy.match.tally import Cause, Tally
from battlepy.stats.intervals import wilson

if TYPE_CHECKING:
    from battlepy.tournament.standings import Standing

type Json = dict[str, object]


def match_json(tally: Tally, seed: int) -> Json:
    players = [_player_json(tally, side) for side in (0, 1)]
    verdict = {"verdict": tally.verdict} if tally.verdict else {}
    return {"seed": seed, "games": tally.games, "draws": tally.draws, **verdict, "players": players}


def tournament_json(
    lineup: Lineup, tallies: Sequence[Tally], standings: Sequence[Standing], seed: int
) -> Json:
    return {
        "seed": seed,
        "standings": [standing_json(s) | person_json(lineup, s.entrant.spec) for s in standings],
        "disqualified": disqualified_json(lineup),
        "matches": [match_json(tally, seed) for tally in tallies],
    }


def disqualified_json(lineup: Lineup) -> list[Json]:
    barred = lineup.disqualified.items()
    return [{"agent": spec, "reason": why} | person_json(lineup, spec) for spec, why in barred]


def person_json(lineup: Lineup, spec: str) -> Json:
    person = lineup.people.get(spec)
    return {"student": person.name, "student_id": person.number} if person else {}


def standing_json(standing: Standing) -> Json:
    return {
        "rank": standing.rank,
        "agent": standing.entrant.spec,
        "id": standing.agent,
        "file": standing.entrant.file or None,
        "name": standing.entrant.name,
        "label": standing.label,
        "points": standing.points,
        "match_wins": standing.match_wins,
        "match_draws": standing.match_draws,
        "match_losses": standing.match_losses,
        "game_wins": standing.game_wins,
        "games": standing.games,
        # Adding zero turns -0.0 into 0.0.
        "elo": round(standing.elo.value, 1) + 0,
        "elo_low": round(standing.elo.low, 1) + 0,
        "elo_high": round(standing.elo.high, 1) + 0,
        "close_to_next": standing.close_to_next,
        "weaker_than_next": standing.weaker_than_next,
        "forfeits": dict(sorted(standing.forfeits.items())),
    }


def fault_json(fault: Fault) -> Json:
    return {"reason": fault.reason, "message": fault.message, "traceback": fault.traceback}


def cause_json(cause: Cause) -> Json:
    counts = {"count": cause.count, "first_game": cause.first_game, "late": cause.late}
    return {**fault_json(cause.fault), **counts}


def _player_json(tally: Tally, side: int) -> Json:
    played = tally.sides[side]
    rate = wilson(played.wins, tally.games)
    return {
        "agent": played.spec,
        "id": played.agent,
        "file": played.file,
        "name": played.name,
        "wins": played.wins,
        "win_rate": rate.value,
        "win_rate_low": rate.low,
        "win_rate_high": rate.high,
        "mean_shots_to_win": played.mean_shots_to_win,
        "ms_per_game": round(tally.ms_per_game(side), 4),
        "forfeits": dict(sorted(played.forfeits.items())),
        "faults": list(map(cause_json, played.causes.values())),
        "hints": played.hints,
        "output": played.output,
    }
