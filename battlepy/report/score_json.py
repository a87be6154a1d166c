"""What `score --json` prints."""

from battlepy.authoring.score import AGENT, Difference, Score, Scoring
from battlepy.report.results_json import Json, cause_json
from battlepy.stats.intervals import Mean


def score_json(scoring: Scoring) -> Json:
    return {
        "seed": scoring.seed,
        "games": scoring.games,
        "agents": list(map(_agent_json, scoring.scores)),
        "differences": list(map(_difference_json, scoring.differences)),
    }


def _mean_json(mean: Mean) -> Json:
    return {"mean_shots": mean.value, "mean_low": mean.low, "mean_high": mean.high}


def _agent_json(score: Score) -> Json:
    return {
        "agent": score.side.agent,
        "name": score.side.name,
        "sunk": score.sunk,
        "unfinished": score.unfinished,
        **_mean_json(score.mean),
        "median_shots": score.median,
        "ms_per_game": round(score.ms_per_game, 4),
        "forfeits": dict(sorted(score.side.forfeits.items())),
        "faults": list(map(cause_json, score.side.causes.values())),
        "hints": score.side.hints,
        "output": score.output.text(AGENT),
        "histogram": dict(sorted(score.shots.items())),
    }


def _difference_json(difference: Difference) -> Json:
    return {
        "first": difference.first.side.agent,
        "second": difference.second.side.agent,
        "games": difference.shots.total(),
        **_mean_json(difference.mean),
    }
