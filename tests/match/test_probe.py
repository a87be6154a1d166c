"""A plain battle has an interval only where its games are independent."""

import pytest

from tests.support import words_of

SMALL = "--board", "5x5", "--fleet", "Boat:2,Ship:3", "--games", 20, "--seed", 1
TOP = "import os, random"
SHUFFLE = "def newGame(self): super().newGame(); {}.shuffle(self.cells)"
KEEP_NOTHING = {
    "module": SHUFFLE.format("random"),
    "own generator": "rng = random.Random()\n" + SHUFFLE.format("self.rng"),
    "NumPy": "import numpy; rng = numpy.random.default_rng()\n" + SHUFFLE.format("self.rng"),
    "a count that changes no play": "n = 0\ndef gameWon(self): self.n += 1",
    "raises at random": "def newGame(self): super().newGame(); 1 / random.randrange(3)",
}
KEEP_SOMETHING = {
    "a plan drawn while loading": (
        "step = random.choice([1, -1])\n"
        "def newGame(self): super().newGame(); self.cells = self.cells[:: self.step]"
    ),
    "the last verdict": (
        "step = 1\ndef gameWon(self): self.step = -1\ndef gameLost(self): self.step = 1\n"
        "def newGame(self): super().newGame(); self.cells = self.cells[:: self.step]"
    ),
    "a late change": (
        "n = 0\ndef newGame(self):\n"
        "    super().newGame(); self.n += 1; self.cells.sort(reverse=self.n > 17)"
    ),
    "a crash": "def newGame(self): super().newGame(); random.randrange(5) or os._exit(1)",
}


def battle(folder, methods, *options):
    folder.agent("bot.py", methods, TOP)
    return folder.json("battle", "--p1", "bot", *SMALL, *options)


@pytest.mark.parametrize("kind", KEEP_NOTHING)
def test_agent_that_keeps_nothing_keeps_its_interval(folder, kind):
    result = battle(folder, KEEP_NOTHING[kind])
    assert all(p["win_rate_low"] <= p["win_rate"] <= p["win_rate_high"] for p in result["players"])
    assert result["interval_command"] is None


@pytest.mark.parametrize("kind", KEEP_SOMETHING)
def test_agent_with_a_memory_has_no_interval(folder, kind):
    players = battle(folder, KEEP_SOMETHING[kind])["players"]
    assert {(p["win_rate_low"], p["win_rate_high"]) for p in players} == {(None, None)}


def test_command_that_is_shown_gives_an_interval(folder):
    command = battle(folder, KEEP_SOMETHING["the last verdict"])["interval_command"]
    assert folder.json(*words_of(command)[1:])["players"][0]["win_rate_low"] is not None


def test_probe_leaves_a_trusted_agents_files_alone(folder):
    log = folder.path / "log.txt"
    methods = f"def newGame(self): super().newGame(); print(file=open({str(log)!r}, 'a'), flush=1)"
    battle(folder, methods, "--trust")
    assert log.read_text() == "\n" * 20
