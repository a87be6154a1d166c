"""What `check --json` prints."""

from collections.abc import Callable

from battlepy.authoring.check.findings import Finding
from battlepy.authoring.check.run import Check
from battlepy.authoring.score_block import AGENT
from battlepy.common.errors import LoadError
from battlepy.report.results_json import Json, fault_json


def check_json(check: Check, command_for: Callable[[Finding], str]) -> Json:
    return {
        "seed": check.seed,
        "agent": check.source.spec,
        "id": check.source.id,
        "file": check.source.file or None,
        "name": check.name,
        "passed": check.finished and not check.findings,
        "games": check.games,
        "opponents": [
            {"opponent": trial.opponent.name, "games": trial.tally.games, "faults": trial.faults}
            for trial in check.trials
        ],
        "faults": [_finding_json(finding, command_for(finding)) for finding in check.findings],
        "advice": [advice._asdict() for advice in check.advice],
        "output": check.output.text(AGENT),
        "load_error": check.load_error and _load_error_json(check.load_error),
    }


def not_found_json(spec: str, seed: int, error: LoadError) -> Json:
    """The same keys, for an agent whose files were refused before any of its code ran."""
    return {
        "seed": seed,
        "agent": spec,
        **dict.fromkeys(["id", "file", "name"]),
        "passed": False,
        "games": 0,
        **{key: [] for key in ("opponents", "faults", "advice")},
        "output": "",
        "load_error": _load_error_json(error),
    }


def _load_error_json(error: LoadError) -> Json:
    return {"message": str(error), "traceback": error.traceback}


def _finding_json(finding: Finding, command: str) -> Json:
    return {
        **fault_json(finding.fault),
        "late": finding.late,
        "count": finding.counts.total(),
        "counts": finding.counts,
        "opponent": finding.opponent.name,
        "first_game": finding.game,
        "shot": finding.shot,
        "circumstance": finding.circumstance,
        "fleet": finding.fleet.to_string() if finding.fleet else None,
        "command": command,
    }
