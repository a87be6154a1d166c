"""`battlepy grade`, on a course's export."""

import csv
import json
import re
import sqlite3
from contextlib import closing, suppress
from html import unescape
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from battlepy.stats.intervals import wilson
from tests.entries.handing_in import BOT, BROKEN, zipped
from tests.report.conftest import MARKUP
from tests.support import Folder, agent_source, press_ctrl_c, wait_until, words_of

SMALL = "--board", "5x5", "--fleet", "Canoe:2,Sloop:3", "--games", 6, "--fleets", 50
OPTIONS = *SMALL, "--matches", 3, "--against", "samples.hunt_target"
SEED = 31415926535897932384
CRASHING = """
def fireShot(self):
    if random.random() < 0.01:
        raise ValueError("<i>Ida's own</i>", random.random())
    return self.cells.pop() if random.random() < 0.9 else (-1, 0)
"""
LEARNER = """
games = 0

def newGame(self):
    super().newGame()
    self.games += 1
    self.cells = self.cells[self.games :] + self.cells[: self.games]
"""
CLASS = {
    "leeann_1001_5001_bot.py": BOT,
    "müllerjörg_LATE_1002_5002_mine-1.py": "# All mine.\n" + BOT.replace("cells", "left"),
    "idasson_1003_5003_bot.py": agent_source(CRASHING, "import random"),
    "lazyed_1004_5004_bot.py": "from samples.hunt_target import Agent",
    "typoflo_1005_5005_bot.py": BROKEN,
    "wordhal_1006_5006_essay.pdf": "%PDF",
    "=cmd_1007_5007_bot.py": agent_source(f"name = {MARKUP!r}\n{LEARNER}"),
}
RATE = [f"hunt_target_{part}" for part in ("win_rate", "low", "high")]
FIGURES = ["faults", "forfeits", "fleets_sunk", "mean_shots", "mean_low", "mean_high", *RATE]


def figures(row):
    return [row[column] for column in FIGURES]


def commands_on(page):
    return list(map(unescape, re.findall(r'class="command"><code>battlepy (.*?)</code>', page)))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    with Folder(tmp_path_factory.mktemp("grade")) as folder:
        (folder.path / "class.zip").write_bytes(zipped(CLASS))
        outputs = "--csv", "g.csv", "--feedback", "pages", "--save", "g.db"
        result = folder.json("grade", "class.zip", *OPTIONS, "--seed", SEED, *outputs)
        rows = {row["id"]: row for row in result["grades"]}
        files = {id: folder.path / "pages" / row["feedback"] for id, row in rows.items()}
        pages = {id: file.read_text("utf-8") for id, file in files.items()}
        yield SimpleNamespace(folder=folder, rows=rows, files=files, pages=pages)


def test_csv_has_a_row_for_everyone_and_opens_cleanly(graded):
    assert (graded.folder.path / "g.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open(graded.folder.path / "g.csv", encoding="utf-8-sig") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    assert sorted(rows) == [str(number) for number in range(1001, 1008)]
    assert (rows["1002"]["student"], rows["1002"]["file"]) == ("müllerjörg", "mine.py")
    assert rows["1007"]["student"] == "'=cmd"
    assert [id for id, row in rows.items() if row["status"] != "graded"] == ["1005", "1006"]
    assert set(figures(rows["1005"])) == {""}
    assert "SyntaxError" in rows["1005"]["problem"]
    assert (rows["1001"]["faults"], rows["1003"]["faults"]) == ("0", "1")
    assert float(rows["1004"]["mean_shots"]) < float(rows["1001"]["mean_shots"])


def test_grade_depends_on_the_code_alone(graded, folder):
    folder.write("alone/someone.py", CLASS["idasson_1003_5003_bot.py"])
    (alone,) = folder.json("grade", "alone", *OPTIONS, "--seed", SEED, "--jobs", 1)["grades"]
    assert figures(alone) == figures(graded.rows["1003"])
    assert figures(graded.rows["1001"]) == figures(graded.rows["1002"])


def test_all_fire_at_the_same_fleets_in_their_matches(graded):
    query = """SELECT count(DISTINCT fleet2), count(fleet2) FROM games JOIN matches ON match = id
        GROUP BY pairing ->> 'repeat', number"""
    with closing(sqlite3.connect(graded.folder.path / "g.db")) as database:
        assert database.execute(query).fetchall() == [(1, 5)] * 18


def test_interval_counts_games_unless_the_entry_has_a_memory(graded):
    def is_wilsons(row):
        rate = [row[column] for column in RATE]
        return rate == pytest.approx(list(wilson(round(18 * rate[0]), 18)), abs=1e-4)

    assert is_wilsons(graded.rows["1001"])
    assert not is_wilsons(graded.rows["1007"])


def test_like_entries_are_pointed_out_to_the_organiser_alone(graded):
    groups = {id: row["same_code_group"] for id, row in graded.rows.items()}
    assert {id: group for id, group in groups.items() if group} == {"1001": 1, "1002": 1}
    assert graded.rows["1004"]["note"] == "only imports samples.hunt_target"
    assert not any(re.search("same code|only imports", page) for page in graded.pages.values())


def test_page_holds_no_seed_no_path_and_nothing_of_anothers(graded):
    for id, page in graded.pages.items():
        others = [row["student"] for other, row in graded.rows.items() if other != id]
        secrets = [str(SEED), f"{SEED:x}", str(graded.folder.path), "class.zip", *others]
        assert [secret for secret in secrets if secret in page] == []
        assert ("Ida" in page) == (id == "1003")


@pytest.mark.parametrize(("id", "fault"), [("1003", r"0\.\d{9,}"), ("1005", "line .*")])
def test_command_on_the_page_shows_the_same_fault_at_home(graded, folder, id, fault):
    folder.write("bot.py", next(code for name, code in CLASS.items() if id in name))
    page = graded.pages[id]
    done = folder.run(*words_of(commands_on(page)[0]), code=1)
    message = unescape(re.search(r'<p class="message">(.*)</p>', page)[1])
    assert re.search(fault, message)[0] in done.stdout + done.stderr


def test_page_shows_the_traceback_and_steps_through_a_lost_game_offline(graded, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(graded.files["1003"].as_uri())
    expect(page.locator("#faults")).to_contain_text('raise ValueError("<i>Ida\'s own</i>"')
    expect(page.locator("#results")).to_contain_text("of 18")
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator("#losses")).to_contain_text(re.compile(r"\b1 / \d+"))
    assert len(requests) == 1
    assert "off the board" in page.inner_text("body")
    page.goto(graded.files["1006"].as_uri())
    expect(page.locator("#problem")).to_contain_text("only essay.pdf")


def test_grading_is_not_published_as_a_report(graded):
    assert "not for publishing" in graded.folder.run("report", "g.db", code=2).stderr


def test_fault_that_the_check_missed_gets_a_command_with_another_seed(folder):
    folder.write("rival.py", BOT)
    slip = "def newGame(self):\n  super().newGame()\n  self.games = getattr(self, 'games', 0) + 1"
    folder.agent("class/bot.py", f"{slip}\n  assert self.games != 120")
    options = *SMALL, "--games", 120, "--matches", 1, "--against", "rival.py", "--seed", SEED
    folder.run("grade", "class", *options, "--feedback", "pages")
    page = (folder.path / "pages/bot.html").read_text("utf-8")
    assert not re.search(f"{SEED}|rival\\.py", page)
    (folder.path / "class/bot.py").move_into(folder.path)
    assert "AssertionError" in folder.run(*words_of(commands_on(page)[0]), code=1).stdout


def test_saved_grading_goes_on_after_ctrl_c_and_grades_only_what_is_new(folder):
    folder.agent("class/ann.py")
    folder.agent("class/bo.py", "def fireShot(self): time.sleep(1)", top="import time")
    run = "grade", "class", *OPTIONS, "--clock", 500, "--save", "g.db", "--csv", "g.csv"
    stopped = folder.start(*run, "--jobs", 1)

    def examinations():
        with closing(sqlite3.connect(folder.path / "g.db")) as database, suppress(sqlite3.Error):
            return database.execute("SELECT * FROM examinations").fetchall()

    wait_until(lambda: (folder.path / "g.db-wal").exists() and examinations())
    press_ctrl_c(stopped)
    assert (stopped.wait(), (folder.path / "g.csv").exists()) == (130, False)
    folder.agent("class/bo.py", "def placeShips(self): 1 / 0")
    assert "Already saved: 1 of 2 scores" in folder.run(*run).stderr
    folder.agent("class/bo.py")
    again = folder.run(*run, "--json")
    assert "3 of 6 matches" in again.stderr
    assert "bo.py is graded again" in again.stderr
    ann, bo = json.loads(again.stdout)["grades"]
    assert figures(ann) == figures(bo)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("clas",), "clas"),
        (("class", "--feedback", "class/pages"), "lies among the entries"),
        (("class", "--feedback", "out", "--csv", "out/g.csv"), "not for the students"),
        (("class", "--feedback", "notes"), "not a page of ours"),
    ],
)
def test_mistake_is_refused_before_anything_is_played(folder, arguments, advice):
    folder.agent("class/ann.py")
    folder.write("notes/ann.html", "My notes")
    (folder.path / "out").mkdir()
    assert advice in folder.run("grade", *arguments, code=2).stderr


@pytest.mark.parametrize("code", [BROKEN, "import absent\n" + BOT, None])
def test_check_gives_json_when_loading_fails(folder, code):
    if code:
        folder.write("bot.py", code)
    result = json.loads(folder.run("check", "bot.py", "--json", code=1).stdout)
    assert result["load_error"]


def test_giving_up_on_long_games_does_not_better_the_mean(folder):
    gives_up = "def fireShot(self):\n  assert len(self.cells) > 3\n  return self.cells.pop()"
    entries = folder.agent("quits.py", gives_up), folder.agent("never.py", "fireShot = None")
    result = folder.json("grade", folder.agent("stays.py"), *entries, *OPTIONS, "--feedback", "p")
    never, quits, stays = result["grades"]
    assert 0 == never["fleets_sunk"] < quits["fleets_sunk"] < stays["fleets_sunk"] == 50
    assert stays["mean_shots"] <= quits["mean_shots"] < never["mean_shots"] == 25
    assert "did not sink counts as 25 shots" in (folder.path / "p/quits.html").read_text("utf-8")
