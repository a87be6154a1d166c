"""Never make the files in tests/saved again: they stand for every file that users have saved."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from battlepy.authoring.grade.examination import Examination
from battlepy.report.game_json import game_json
from battlepy.store.reading import open_results
from tests.store.test_saving import SAVED, with_keys_of

KINDS = ("battle", "tournament", "grading")


def games_of(results, match):
    for number, game in enumerate(results.games(match.number), 1):
        explained = replace(game, explanations=results.explanations(match.number, number))
        yield game_json(results.settings.options.rules, match.tally.agents, number, explained)


def contents(file):
    with open_results(str(file)) as results:
        rules, lineup = results.settings.options.rules, results.lineups()[-1]
        examinations = map(Examination.from_json, results.examinations())
        found = {
            "rules": [rules.board, rules.name_when_sunk, rules.no_touching, rules.fire_again],
            "entrants": [entrant.agent for entrant in lineup.entrants],
            "disqualified": lineup.disqualified,
            "rounds": [round.pairs for round in lineup.rounds],
            "examinations": [[e.agent, e.mean_shots, len(e.check_faults)] for e in examinations],
            "matches": [
                {
                    "wins": [[side.agent, side.wins] for side in match.tally.sides],
                    "games": list(games_of(results, match)),
                }
                for match in results.matches()
            ],
        }
    return json.loads(json.dumps(found))


@pytest.mark.parametrize("kind", KINDS)
def test_file_of_format_2_opens_whole(folder, kind):
    expected = json.loads((SAVED / "format-2.json").read_text(encoding="utf-8"))[kind]
    file = shutil.copy(SAVED / f"format-2-{kind}.db", "run.db")
    assert with_keys_of(expected, contents(file)) == expected
    assert len(folder.json("replay", file)["matches"]) == len(expected["matches"])
    if kind != "grading":
        folder.run("report", file)
        assert "Density" in Path("run.html").read_text(encoding="utf-8")
