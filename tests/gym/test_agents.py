"""Agents as the source of fleets, and policies as agents."""

import random
import runpy
import shutil

import gymnasium
import psutil
import pytest

from battlepy import LoadError, play_game, score_agents
from samples.follower import Agent as Follower
from tests.support import ROOT, needs_confinement, needs_linux

ID = "battlepy.gym:Battleship-v0"
IN_ROWS = """
    def placeShips(self):
        for y, ship in enumerate(self.ships):
            ship.locations = {(x, y) for x in range(ship.size)}
"""
ROWS = [[y + 1] * size + [0] * (10 - size) for y, size in enumerate([5, 4, 3, 3, 2, 0, 0, 0, 0, 0])]


def test_any_agent_places_the_fleets(folder):
    folder.agent("rival.py", IN_ROWS)
    env = gymnasium.make(ID, fleets="rival")
    env.reset(seed=0)
    assert env.unwrapped.fleet_map().tolist() == ROWS
    envs = gymnasium.make_vec(ID, 20, fleets="rival")
    envs.reset(seed=0)
    assert envs.fleet_map().tolist() == [ROWS] * 20


@needs_linux
@needs_confinement
def test_a_rival_is_confined_and_keeps_neither_a_process_nor_a_core(folder, capsys):
    top = f"import os\nprint(os.getpid())\nopen({str(folder.path / 'note')!r}, 'w')"
    folder.agent("rival.py", top=top)
    cores = psutil.Process().cpu_affinity()
    with pytest.raises(LoadError, match="PermissionError"):
        gymnasium.make(ID, fleets="rival").reset()
    folder.agent("rival.py", top="import os\nprint(os.getpid())")
    capsys.readouterr()
    env = gymnasium.make(ID, fleets="rival")
    env.reset()
    assert not psutil.pid_exists(int(capsys.readouterr().err.split()[-1]))
    assert psutil.Process().cpu_affinity() == cores


def test_a_rival_that_fails_to_place_stops_the_training(folder):
    folder.agent("rival.py", "def placeShips(self): 1 / 0")
    with pytest.raises(
        LoadError, match=r"rival failed to place.*ZeroDivisionError.*battlepy check"
    ):
        gymnasium.make(ID, fleets="rival").reset()


def test_a_rival_leaves_the_trainers_random_numbers_alone():
    before = random.getstate()
    gymnasium.make(ID, fleets=Follower).reset(seed=0)
    assert random.getstate() == before


def write_policy(folder, body):
    source = f"""
        import sys

        from battlepy.policy import PolicyPlayer

        class Agent(PolicyPlayer):
            def chooseAction(self, observation, mask):
                assert "gymnasium" not in sys.modules
                {body}
    """
    return folder.write("policy.py", source)


def test_a_policy_plays_in_the_sandbox_without_gymnasium(folder):
    policy = write_policy(folder, "action = mask.argmax(); mask[:] = 0; return action")
    record = play_game(policy, "samples.random_player", seed=1)
    assert (record.ending, record.winner) == ("sunk", 0)
    assert list(record.shots_by(0)[9:11]) == [(9, 0), (0, 1)]


def test_a_policy_that_returns_a_cell_is_told_what_an_action_is(folder):
    record = play_game(write_policy(folder, "return 3, 4"), "samples.follower")
    assert "(3, 4) is no action. Give a whole number from 0 to 99" in record.forfeit.message


def test_worked_example_learns_to_beat_hunt_target(folder):
    shutil.copy(ROOT / "examples" / "learner.py", folder.path)
    runpy.run_path("learner.py")["train"](steps=600)
    scoring = score_agents("learner", "samples.hunt_target", games=150, seed=1, jobs=1)
    assert scoring.scores[0].sunk == 150
    assert scoring.differences[0].mean.value < -1


@pytest.mark.parametrize("memory", ["1G", 1, 2**30])
def test_memory_is_a_number_of_mib(memory):
    with pytest.raises(ValueError, match="a whole number of MiB, from 64"):
        gymnasium.make(ID, fleets="samples.follower", memory=memory)
