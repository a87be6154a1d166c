"""`score` and `check` on several cores."""

import json
import pickle
import sys

import pytest

from battlepy.authoring.check.opponents import OPPONENTS
from battlepy.authoring.check.run import Check
from battlepy.authoring.score import scoring_of
from battlepy.seats.options import AgentOptions
from battlepy.tournament.streaming import whole
from tests.support import PATIENCE, without_times

# Slow enough at first for workers to be started. It has a memory, prints, and fails now and then.
LEARNER = """
    games = 0

    def newGame(self):
        super().newGame()
        self.games += 1
        time.sleep(0.1 if self.games == 1 else 0)
        random.shuffle(self.cells)
        self.cells += [(-1, -1)] * (self.games % 7)
        print(self.cells[0])
        assert random.random() < 0.9
"""
IMPORTS = "import os, random, time"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["score", "samples.follower", "--games", 170], 0), (["check", "--games", 6], 1)],
)
def test_results_do_not_depend_on_the_jobs(folder, arguments, code):
    bot = folder.agent("bot.py", LEARNER, IMPORTS)
    one, three = (
        folder.run(*arguments, bot, "--seed", 3, "--json", "--jobs", jobs, code=code)
        for jobs in (1, 3)
    )
    assert without_times(json.loads(one.stdout)) == without_times(json.loads(three.stdout))
    assert one.stderr == three.stderr != ""


@pytest.mark.parametrize(
    "start", ["", "threading.Thread(target=time.sleep, args=[999], daemon=True).start()"]
)
def test_script_without_a_main_guard_runs_once_on_several_cores(folder, start):
    """With a second thread, workers are spawned, as on Windows and macOS."""
    folder.agent("bot.py", LEARNER + "        print('process', os.getppid())", IMPORTS)
    script = f"""
        import threading, time
        from battlepy import score_agents
        {start}
        print("begun")
        print(score_agents("bot", games=200, jobs=2).games)
    """
    process = folder.start(folder.write("tune.py", script), command=[sys.executable])
    output, errors = process.communicate(timeout=PATIENCE)
    assert output == "begun\n200\n"
    assert len({line for line in errors.splitlines() if "process" in line}) > 1


def test_jobs_can_travel_and_their_outcomes_come_back(folder):
    scoring = scoring_of([folder.agent("bot.py")], AgentOptions(), 60, 1)
    check = Check(scoring.sources[0], AgentOptions(), 1, [OPPONENTS["quick"]], 2)
    for run in scoring, check:
        for number, job in enumerate(run.jobs()):
            step = pickle.loads(pickle.dumps(whole(job, number))).run()
            run.add(*pickle.loads(pickle.dumps(step)))
    assert (scoring.scores[0].sunk, check.games, check.finished) == (60, 2, True)


def test_debug_refuses_several_jobs(folder):
    done = folder.run("check", folder.agent("bot.py"), "--debug", "--jobs", 2, code=2)
    assert "Leave --jobs out" in done.stderr
