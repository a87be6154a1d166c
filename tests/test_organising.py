"""The page for organisers is followed from the export to the winner on the projector."""

import re

from playwright.sync_api import expect

from tests.entries.handing_in import BROKEN, zipped
from tests.report.test_finals_night import open_presentation, press_through
from tests.support import ROOT, agent_source, words_of

HUNTER = """
from samples import {0}

class Agent({0}.Agent):
    def initPlayer(self):
        super().initPlayer()
        self.name = {1!r}
"""
UNLUCKY = "name = 'Dinghy'\ndef newGame(self):\n  super().newGame()\n  del self.cells[:9]"
WEEK_1 = {
    "leeann_1001_5001_bot.py": HUNTER.format("hunt_target", "Kraken"),
    "okaforchi_1002_5002_bot.py": agent_source(UNLUCKY),
    "riveradi_1003_5003_bot.py": agent_source("name = 'Nautilus'"),
    "smithbo_LATE_1004_5004_bot.py": BROKEN,
}
WEEK_2 = WEEK_1 | {
    "riveradi_1003_5005_bot-1.py": HUNTER.format("density", "Nautilus"),
    "smithbo_LATE_1004_5006_bot-1.py": agent_source("name = 'Pequod'"),
}
FEWER_GAMES = {
    "grade": ("--seed", 10**12, "--games", 6, "--fleets", 20, "--matches", 1),
    "tournament": ("--seed", 1, "--games", 20),
}


def without_figures(text):
    return " ".join(re.sub(r"(?<![\w+-])\d[\d,.]*", "0", text).split())


def test_page_for_organisers_runs_as_shown(folder, page):
    for name, files in ("week1.zip", WEEK_1), ("week2.zip", WEEK_2):
        (folder.path / name).write_bytes(zipped(files))
    text = (ROOT / "docs/organising.md").read_text("utf-8")
    blocks = re.findall(r"^```console\n\$ battlepy (.*?)\n(.*?)^```$", text, re.M | re.S)
    assert 2 * len(blocks) == text.count("```") > 0
    for command, shown in blocks:
        words = words_of(command)
        done = folder.run(*words, *FEWER_GAMES.get(words[0], ()))
        pattern = ".*".join(map(re.escape, map(without_figures, shown.split("..."))))
        assert re.fullmatch(pattern, without_figures(done.stdout + done.stderr)), done

    for name in re.findall(r"`([\w/]+\.(?:csv|html|db))`", text):
        assert (folder.path / name).exists()
    open_presentation(page, (folder.path / re.search(r"`(\S+)#present`", text)[1]).as_uri())
    first, *_ = press_through(page)
    assert "Battleship Cup" in first
    expect(page.locator(".winner h2")).to_have_text("Nautilus")
