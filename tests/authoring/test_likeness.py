"""Which entries `grade` points out."""

import pytest

from battlepy.authoring import starter
from battlepy.authoring.grade.likeness import Likeness, likenesses
from battlepy.entries.gather import gather
from tests.support import ROOT

ORIGINAL = """
import random
from battlePy.player import Player

def cells_of(width, height):
    return [(x, y) for x in range(width) for y in range(height)]

class Bot(Player):
    def initPlayer(self):
        self.name = "Ann's"

    def newGame(self):
        self.targets = cells_of(self.boardWidth, self.boardHeight)
        random.shuffle(self.targets)

    def fireShot(self):
        shot = self.targets.pop(0)
        return shot

Agent = Bot
"""
DISGUISED = '''
"""All my own work."""
from battlepy.player import Player
import random

class Agent(Player):
  name = 'Bo'
  def fireShot(me) -> tuple:
    # Take the next.
    c: tuple = me.queue.pop(
        0,
    )
    return (c)
  def newGame(me):
    me.queue = grid(me.boardWidth, me.boardHeight); random.shuffle(me.queue)

def grid(w, h):
  return [(a, b) for a in range(w) for b in range(h)]

if __name__ == "__main__":
  print("hello")
'''


def found_among(folder, files):
    for name, code in files.items():
        folder.write(f"class/{name}", code)
    entries = gather(["class"])
    assert not entries.disqualified
    found = likenesses(entries.sources.values())
    return {entries.sources[spec].id: likeness for spec, likeness in found.items()}


@pytest.mark.parametrize("copy", [DISGUISED, "\ufeff" + ORIGINAL.replace("\n", "\r\n")])
def test_comments_layout_and_names_make_no_difference(folder, copy):
    files = {"ann.py": ORIGINAL, "bo/main.py": copy, "bo/test_main.py": "assert True"}
    assert found_among(folder, files) == {"ann.py": Likeness(1), "bo": Likeness(1)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("pop(0)", "pop(1)"),
        ("(x, y) for", "(y, x) for"),
        ("random.shuffle", "random.choice"),
        ("self.boardWidth, self.boardHeight", "self.boardHeight, self.boardWidth"),
        ("newGame", "gameWon"),
    ],
)
def test_code_that_does_something_else_is_not_pointed_out(folder, old, new):
    assert found_among(folder, {"ann.py": ORIGINAL, "bo.py": ORIGINAL.replace(old, new)}) == {}


def test_entries_of_several_files_are_compared_whole(folder):
    files = {}
    for who, module, number in ("ann", "aim", 1), ("bo", "guns", 1), ("cy", "aim", 2):
        files[f"{who}/bot.py"] = f"import {module}\n{ORIGINAL}\nprint({module}.STEP)"
        files[f"{who}/{module}.py"] = f"STEP = {number}"
    assert found_among(folder, files) == {"ann": Likeness(1), "bo": Likeness(1)}


def test_samples_and_the_starter_are_named_and_make_no_group(folder):
    heir = "from samples import density\nclass Agent(density.Agent):\n  name = 'Mine'\n"
    with open(starter.__file__, encoding="utf-8") as file:
        unchanged = file.read()
    files = {
        "ann.py": "from samples.density import Agent",
        "bo.py": heir,
        "cy.py": heir + "  def fireShot(self): return 0, 0",
        "di.py": (ROOT / "samples/hunt_target.py").read_text("utf-8"),
        "ed.py": unchanged,
        "flo.py": unchanged,
    }
    assert found_among(folder, files) == {
        **dict.fromkeys(["ann.py", "bo.py"], Likeness(note="only imports samples.density")),
        "di.py": Likeness(note="same code as samples.hunt_target"),
        **dict.fromkeys(["ed.py", "flo.py"], Likeness(note="same code as the starter")),
    }
