"""What `--json` prints. docs/commands.md lists the keys."""

import os
from collections.abc import Collection
from typing import TYPE_CHECKING

from battlepy.entries.source import is_url
from battlepy.game.record import Fault
from battlepy.match.lineup import Lineup
from battlepy.match.rounds import KNOCKOUT, Format
from battlepy.match.tally import Cause, Tally
from battlepy.report.profile_json import profile_json
from battlepy.stats.series import Series, memoryless_agents, series_by_pair

if TYPE_CHECKING:
    from battlepy.tournament.formats.knockout import Bracket
    from battlepy.tournament.standings import Standing
    from battlepy.tournament.tournament import Tournament

type Json = dict[str, object]


def battle_json(
    series: Series, seed: int, interval_command: str | None, *, list_matches: bool
) -> Json:
    result = _series_json(series, seed) | {"interval_command": interval_command}
    if list_matches:
        memoryless = memoryless_agents(series.matches)
        numbered = enumerate(series.matches)
        result["matches"] = [_match_json(tally, n, memoryless, seed) for n, tally in numbered]
    return result


def tournament_json(run: Tournament) -> Json:
    lineup, seed, tallies = run.lineup, run.settings.seed, run.tallies
    memoryless = memoryless_agents(tallies)
    result: Json = {
        "seed": seed,
        "format": lineup.format,
        "standings": [
            standing_json(s) | person_json(lineup, s.entrant.spec) for s in run.standings()
        ],
        "disqualified": disqualified_json(lineup),
        "unplayed": [
            {"ids": ids, **_which_json(repeat), "reason": reason}
            for (*ids, repeat), reason in sorted(run.schedule.unplayed.items())
        ],
        "matches": [
            _match_json(tally, repeat, memoryless, seed) | _which_json(repeat)
            for (*_, repeat), tally in sorted(run.schedule.tallies.items())
        ],
    }
    if lineup.repeats > 1:
        ranked = [t for key, t in sorted(run.schedule.tallies.items()) if lineup.is_ranked(key[2])]
        result["pairs"] = [_series_json(series, seed) for series in series_by_pair(ranked)]
    if lineup.format is Format.SWISS:
        result["rounds"] = [
            {"pairs": round.meetings, "bye": next(iter(round.byes), None)}
            for round in lineup.rounds_of(Format.SWISS)
        ]
    if lineup.format is Format.KNOCKOUT or lineup.finals:
        result["knockout"] = _bracket_json(run.bracket())
    return result


def _which_json(repeat: int) -> Json:
    return {"repeat": max(repeat, 0), "knockout": repeat == KNOCKOUT}


def _bracket_json(bracket: Bracket) -> Json:
    rounds = [
        {
            "name": round.name,
            "matches": [
                {
                    "ids": match.agents,
                    "wins": match.tally and list(map(match.wins, match.agents)),
                    "winner": match.winner,
                    "by_lot": match.by_lot,
                }
                for match in round.matches
            ],
        }
        for round in bracket.rounds
    ]
    seeding = sorted(bracket.seeds, key=bracket.seeds.__getitem__)
    return {"seeding": seeding, "rounds": rounds, "winner": bracket.winner}


def _match_json(tally: Tally, repeat: int, memoryless: Collection[str], seed: int) -> Json:
    return {"repeat": repeat} | _series_json(Series([tally], memoryless=memoryless), seed)


def _series_json(series: Series, seed: int) -> Json:
    total, players = series.total, [_player_json(series, side) for side in (0, 1)]
    verdict = {"verdict": series.verdict} if series.verdict else {}
    return {"seed": seed, "games": total.games, "draws": total.draws, **verdict, "players": players}


def disqualified_json(lineup: Lineup) -> list[Json]:
    return [
        {"agent": spec, "id": _id_of(lineup, spec), "reason": why} | person_json(lineup, spec)
        for spec, why in lineup.disqualified.items()
    ]


def _id_of(lineup: Lineup, spec: str) -> str:
    """The id that a disqualified entry would have had."""
    if person := lineup.people.get(spec):
        return person.number
    return spec if is_url(spec) else os.path.basename(os.path.normpath(spec))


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
        "byes": standing.byes,
        "game_wins": standing.game_wins,
        "games": standing.games,
        "elo": _rounded(standing.elo.value),
        "elo_low": _rounded(standing.elo.low),
        "elo_high": _rounded(standing.elo.high),
        "close_to_next": standing.close_to_next,
        "weaker_than_next": standing.weaker_than_next,
        "previous_rank": standing.previous_rank,
        "rank_change": standing.rank_change,
        "forfeits": dict(sorted(standing.forfeits.items())),
    }


def _rounded(elo: float | None) -> float | None:
    # Adding zero turns -0.0 into 0.0.
    return None if elo is None else round(elo, 1) + 0


def fault_json(fault: Fault) -> Json:
    return {"reason": fault.reason, "message": fault.message, "traceback": fault.traceback}


def cause_json(cause: Cause) -> Json:
    counts = {"count": cause.count, "first_game": cause.first_game, "late": cause.late}
    return {**fault_json(cause.fault), **counts}


def _player_json(series: Series, side: int) -> Json:
    tally, rate = series.total, series.win_rate(side)
    played = tally.sides[side]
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
        **profile_json(played.profile),
    }
