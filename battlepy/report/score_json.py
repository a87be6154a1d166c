"""What `score --json` prints."""

from battlepy.authoring.score import Scoring
from battlepy.authoring.score_block import AGENT
from battlepy.authoring.score_figures import Difference, Score
from battlepy.report.profile_json import profile_json
from battlepy.report.results_json import Json, cause_json
from battlepy.stats.intervals import Mean


def score_json(scoring: Scoring) -> Json:
    return {
        "seed": scoring.seed,
        "games": scoring.games,
        "agents": list(map(_agent_json, scoring.scores)),
        "differences": list(map(_difference_json, scoring.differences)),
        "disqualified": [{"agent": a, "reason": why} for a, why in scoring.disqualified.items()],
    }


def _mean_json(mean: Mean) -> Json:
    return {"mean_shots": mean.value, "mean_low": mean.low, "mean_high": mean.high}


def _agent_json(score: Score) -> Json:
    return {
        "agent": score.agent,
        "id": score.side.agent,
        "file": score.side.file,
        "name": score.name,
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
        **profile_json(score.side.profile),
    }


def _difference_json(difference: Difference) -> Json:
    return {
        "first": difference.first.agent,
        "second": difference.second.agent,
        "games": difference.games,
        **_mean_json(difference.mean),
    }
