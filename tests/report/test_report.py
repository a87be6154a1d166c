"""The report's commands and figures. test_report_page.py has it in a browser."""

import json
import re
import sqlite3
from bisect import bisect
from collections import Counter
from contextlib import closing

import pytest

from battlepy.report.html.figures import Cause, Match, Side
from battlepy.report.html.page import render_report
from battlepy.report.html.replays import Replay
from battlepy.store.reading import open_results
from tests.terminal.test_replay import command

ERRATIC = """
def placeShips(self):
    if random.random() < 0.9:
        return self.placeShipsRandomly()
    raise ValueError("no fleet today")

def fireShot(self):
    if random.random() < 0.002:
        raise KeyError("sulk")
    return random.choice([(0, 0), (-3, 500), None, None]) or self.cells.pop()
"""


def figures_in(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def page_of(path):
    with open_results(str(path)) as results:
        return render_report(results)


def assert_heat(heat, games, cells):
    counts = Counter(cell for game in games for cell in set(game))
    assert heat == {"cells": [counts[cell] for cell in cells], "games": len(games)}


@pytest.mark.parametrize("board", ["7x6", "17x16"])
def test_figures_agree_with_the_records(folder, monkeypatch, board):
    monkeypatch.setattr("battlepy.store.match_arrays.BATCH", 16)
    folder.agent("erratic.py", ERRATIC, "import random")
    agents = "--p1", "erratic", "--p2", "erratic"
    folder.run("battle", *agents, "--games", 45, "--board", board, "--seed", 1, "--save", "r.db")
    with open_results("r.db") as results:
        records, cells = list(results.games(1)), results.settings.options.rules.cells
    figures = figures_in(page_of("r.db"))
    match = Match(*figures["matches"][0])
    sinkings = [record for record in records if not record.forfeit]
    assert 0 < len(sinkings) < len(records)
    for number, side in enumerate(Side(*fields) for fields in match.sides):
        agent = figures["agents"][side.agent]
        fleets = [r.fleets[number].occupants() for r in records if r.fleets[number]]
        assert_heat(agent["ships"], fleets, cells)
        openings = [r.shots_by(number)[: figures["early"]] for r in records if r.shots_by(number)]
        assert_heat(agent["opening"], openings, cells)
        ends = figures["blockEdges"]["45"][1:]
        blocks = Counter(bisect(ends, n) for n, r in enumerate(records) if r.winner == number)
        assert Counter(dict(enumerate(side.block_wins))) == blocks
        least, span = match.bins
        bins = [(len(r.shots_by(number)) - least) // span for r in sinkings if r.winner == number]
        assert Counter(dict(enumerate(side.bin_wins))) == Counter(bins)
    kept = [records[Replay(*fields).number - 1] for fields in match.replays]
    assert (kept[0], kept[-1]) == (records[0], records[-1])
    for side in 0, 1:
        wins = [record for record in sinkings if record.winner == side]
        assert min(wins, key=lambda record: len(record.shots_by(side))) in kept
        assert next(r for r in records if r.forfeit and r.winner == side) in kept


def test_a_page_short_of_room_keeps_whole_games_a_win_for_each_side_and_every_cause(
    folder, monkeypatch
):
    folder.agent("erratic.py", ERRATIC, "import random")
    agents = "erratic", "erratic 2", "samples.random_player"
    options = "--games", 30, "--board", "20x12", "--seed", 1, "--trust", "--jobs", 1
    folder.run("tournament", *agents, *options, "--save", "r.db")
    roomy = figures_in(page_of("r.db"))
    monkeypatch.setattr("battlepy.report.html.replays.SHOT_BUDGET", 0)
    figures = figures_in(page_of("r.db"))
    assert len(json.dumps(figures["matches"])) < len(json.dumps(roomy["matches"]))
    causes, shown = set(), set()
    with open_results("r.db") as results:
        for match in (Match(*fields) for fields in figures["matches"]):
            records = list(results.games(match.number))
            replays = {fields[0]: Replay(*fields) for fields in match.replays}
            assert {r.winner for r in replays.values()} == {r.winner for r in records}
            for number, replay in replays.items():
                outcomes = [o for letter in replay.results for o in figures["runs"][letter]]
                judged = [[side, r.ship] for side, _, r in records[number - 1].results()]
                assert [outcome[:2] for outcome in outcomes] == judged
                assert len(replay.shots) == len(judged)
            for side in (Side(*fields) for fields in match.sides):
                for cause in (Cause(*fields) for fields in side.causes):
                    causes.add((side.agent, cause.kind))
                    if cause.first_game in replays:
                        shown.add((side.agent, cause.kind))
    assert shown == causes
    assert len(causes) >= 4


def test_report_of_a_run_is_the_report_of_its_file_and_holds_nothing_private(folder):
    failing = 'def fireShot(self):\n    print("chatter"); open(__file__ + "/../../data/w.bin")'
    for owner in "hush one", "hush two":
        folder.agent(f"{owner}/bot.py", failing)
    folder.write("hush one/broken.py", "def (")
    specs = sorted(folder.path.glob("*/*.py"))
    options = "--games", 2, "--seed", 918273645, "--save", "r.db", "--report", "run.html"
    folder.run("tournament", *specs, *options, "--trust", "--jobs", 1)
    command("report", "r.db")
    page = (folder.path / "run.html").read_text("utf-8")
    assert page == (folder.path / "r.html").read_text("utf-8")
    for private in str(folder.path), "hush", "chatter", "918273645":
        assert private not in page
    for public in "bot (bot.py #1)", "bot (bot.py #2)", "w.bin", "SyntaxError in broken.py":
        assert public in page


def test_report_needs_no_saved_file_and_takes_endless_games_in_little_room(folder):
    folder.agent("wild.py", "def fireShot(self): return -1, next(far)", "far = iter(range(10**9))")
    agents = "--p1", "wild", "--p2", "wild"
    folder.run("battle", *agents, "--games", 2, "--trust", "--report", "page.html")
    figures = figures_in((folder.path / "page.html").read_text("utf-8"))
    assert [agent["rank"] for agent in figures["agents"]] == [1, 1]
    assert len(json.dumps(figures)) < 20_000


def test_unfinished_tournament_says_so_and_superseded_matches_are_left_out(folder):
    for methods in 'def initPlayer(self): self.name = "Old Name"', "pass":
        folder.agent("mine.py", methods)
        agents = "mine", "samples.follower", "samples.hunt_target"
        folder.run("tournament", *agents, "--games", 2, "--trust", "--jobs", 1, "--save", "r.db")
    assert "Old Name" not in page_of("r.db")
    assert len(figures_in(page_of("r.db"))["matches"]) == 3
    for last, words in (4, "2 of 3 matches played"), (0, "No match has been played"):
        with closing(sqlite3.connect("r.db", autocommit=True)) as database:
            database.execute("DELETE FROM matches WHERE id > ?", [last])
        assert words in page_of("r.db")


def test_report_replaces_neither_results_nor_a_page_that_was_not_named(folder):
    folder.run("battle", "--games", 1, "--save", "r.db")
    folder.write("r.html", "mine")
    before = (folder.path / "r.db").read_bytes()
    assert "would be lost" in command("report", "r.db", "-o", "r.db", code=2)
    assert "is not a report" in command("report", "r.db", code=2)
    assert (folder.path / "r.db").read_bytes() == before
    assert (folder.path / "r.html").read_text("utf-8") == "mine"
    command("report", "r.db", "-o", "r.html")
    assert "The report is in r.html" in command("report", "r.db")
