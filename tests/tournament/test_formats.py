"""Gauntlets, the Swiss, the knockout and finals, through the command."""

import csv
import re
import sqlite3
from contextlib import closing

import pytest

from tests.entries.handing_in import BOT, zipped
from tests.support import wait_until, without_times, words_of

BEST_FIRST = [f"samples.{name}" for name in ("density", "hunt_target", "rando_shotdrissian")]
QUICK = "--games", 4, "--trust", "--jobs", 1, "--seed", 1
FORFEITS = "def placeShips(self): 1 / 0"
WAITER = """
import pathlib, time
from samples import hunt_target

class Agent(hunt_target.Agent):
    last = None

    def opponentShot(self, shot):
        hold = pathlib.Path({hold!r})
        if shot == self.last == (4, 3) and hold.exists():
            hold.write_text("waiting")
            while hold.exists():
                time.sleep(0.01)
        self.last = shot
"""
REPEATER = "def newGame(self):\n  super().newGame()\n  self.cells += [(4, 3), (4, 3)]"


def ids(result, key="rank"):
    return {standing["id"]: standing[key] for standing in result["standings"]}


def pairs(result):
    return [{player["id"] for player in match["players"]} for match in result["matches"]]


def rows_in(file, table):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_each_gauntlet_agent_plays_all_the_others_and_gains_nothing_by_it(folder):
    weak = [folder.agent(f"{name}.py", FORFEITS) for name in "ab"]
    runners = "samples.rando_shotdrissian", "samples.random_player"
    flags = [word for runner in runners for word in ("--gauntlet", runner)]
    result = folder.json("tournament", *weak, "samples.hunt_target", *flags, *QUICK)
    assert len(pairs(result)) == 6
    assert all(len(pair.intersection(runners)) == 1 for pair in pairs(result))
    assert ids(result, "points")[runners[0]] == ids(result, "points")["samples.hunt_target"] == 2
    assert result["standings"][0]["id"] == "samples.hunt_target"


def test_swiss_lists_its_rounds_and_a_bye_is_a_win(folder):
    agents = *BEST_FIRST, folder.agent("a.py"), folder.agent("b.py")
    result = folder.json("tournament", *agents, "--format", "Swiss", "--rounds", 3, *QUICK)
    byes = [round["bye"] for round in result["rounds"]]
    assert (len(set(byes)), len(result["matches"])) == (3, 6)
    assert ids(result, "byes") == {agent: byes.count(agent) for agent in agents}
    assert sum(ids(result, "points").values()) == 9


def test_knockout_is_seeded_by_score_and_the_best_has_the_bye(folder):
    result = folder.json("tournament", *BEST_FIRST[::-1], "--format", "knockout", *QUICK)
    bracket = result["knockout"]
    assert bracket["seeding"] == BEST_FIRST
    assert [m["ids"] for m in bracket["rounds"][0]["matches"]] == [
        [BEST_FIRST[0], None],
        BEST_FIRST[1:],
    ]
    assert (ids(result)[bracket["winner"]], ids(result)[BEST_FIRST[2]]) == (1, 3)


def test_level_knockout_match_goes_on_in_pairs_of_games_and_then_to_a_lot(folder):
    placing = """
        games = 0

        def placeShips(self):
            self.games += 1
            assert self.games != {}
            for x, ship in enumerate(self.ships):
                ship.placeShip((x, 0), UP)
    """
    for name, failing_game in ("steady.py", 0), ("twin.py", 0), ("tiring.py", 8):
        folder.agent(name, placing.format(failing_game), top="from battlepy.ship import UP")

    def final(*agents):
        result = folder.json("tournament", *agents, "--format", "knockout", *QUICK)
        (match,) = result["knockout"]["rounds"][0]["matches"]
        return dict(zip(match["ids"], match["wins"], strict=True)), match["by_lot"]

    # Whoever fires first wins, but for the forfeit.
    assert final("steady.py", "twin.py") == ({"steady.py": 12, "twin.py": 12}, True)
    assert final("steady.py", "tiring.py") == ({"steady.py": 5, "tiring.py": 3}, False)


def test_finals_can_be_added_to_a_saved_run_and_play_other_games(folder):
    run = "tournament", *BEST_FIRST, *QUICK, "--save", "r.db"
    league = folder.json(*run)
    result = folder.json(*run, "--finals", 2, "--csv", "r.csv")
    assert result["standings"] == league["standings"]
    assert result["knockout"]["seeding"] == list(ids(league))[:2]
    assert rows_in(folder.path / "r.db", "matches") == 4
    with closing(sqlite3.connect(folder.path / "r.db")) as database:
        fleets = database.execute("SELECT fleet1 FROM games").fetchall()
    assert len(set(fleets)) == len(fleets)
    with open(folder.path / "r.csv", encoding="utf-8-sig") as file:
        places = {row["id"]: row["knockout_place"] for row in csv.DictReader(file)}
    assert (places[result["knockout"]["winner"]], places[BEST_FIRST[2]]) == ("1", "")


def test_forfeit_in_a_knockout_comes_with_a_command_that_repeats_it(folder):
    rare = "def placeShips(self):\n  assert random.random() < 0.6, random.random()\n  "
    folder.agent("rare.py", rare + "super().placeShips()", top="import random")
    shown = folder.run(
        "tournament", "rare.py", BEST_FIRST[2], "--format", "knockout", *QUICK
    ).stdout
    command = re.search(r"battlepy (battle .*)", shown)[1]
    again = folder.start(*words_of(command)).communicate()
    assert re.search(r"line \d+: 0\.\d+", shown)[0] in "".join(again)


@pytest.mark.parametrize("format", [("swiss", "--finals", 3), ("knockout",)], ids=lambda f: f[0])
def test_run_can_be_read_as_it_plays_and_resumes_after_a_kill(folder, tmp_path_factory, format):
    hold = tmp_path_factory.mktemp("elsewhere") / "hold"
    # It waits once it meets the second best, which it knows by a repeated shot.
    folder.write("best.py", WAITER.format(hold=str(hold)))
    folder.agent("second.py", REPEATER)
    agents = "best.py", "second.py", folder.agent("c.py", FORFEITS), folder.agent("d.py", FORFEITS)
    run = "tournament", *agents, "--format", *format, "--games", 4, "--seed", 2, "--clock", 500
    run += "--trust", "--board", "5x5", "--fleet", "Canoe:2"
    whole = folder.json(*run, "--jobs", 1)

    hold.touch()
    playing = folder.start(*run, "--jobs", 2, "--save", "r.db")
    wait_until(hold.read_text)
    assert "against second" in folder.run("replay", "r.db").stdout
    assert "forfeit" in folder.run("replay", "r.db", "--match", 1, "--game", 1).stdout
    folder.run("report", "r.db")
    assert "is not finished" in (folder.path / "r.html").read_text("utf-8")
    assert "another run" in folder.run(*run, "--save", "r.db", code=2).stderr
    playing.kill()
    playing.wait()
    hold.unlink()

    assert without_times(folder.json(*run, "--jobs", 2, "--save", "r.db")) == without_times(whole)
    assert rows_in(folder.path / "r.db", "matches") == len(whole["matches"])
    assert [file.name for file in folder.path.glob("r.db*")] == ["r.db"]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (("--rounds", 2), "--rounds is for --format swiss"),
        (("--format", "swiss", "--rounds", 4), "have all met after 3 rounds"),
        (("--finals", 4), "more than the 3 entries"),
        (("--format", "knockout", "--finals", 2), "Leave --finals out"),
        (("--format", "knockout", "--matches", 2), "raise --games"),
        (("--format", "gauntlet"), "Add --gauntlet AGENT"),
        (("--format", "swiss", "--gauntlet", BEST_FIRST[0]), "a format of its own"),
    ],
)
def test_options_that_do_not_fit_the_format_are_refused(folder, options, advice):
    assert advice in folder.run("tournament", *BEST_FIRST, *options, code=2).stderr


def test_standings_show_the_change_since_the_week_before(folder):
    for week in "week1", "week2":
        folder.write(f"{week}/ann.py", "from samples.rando_shotdrissian import Agent")
        folder.agent(f"{week}/bo.py", FORFEITS)
    folder.write("week2/bo.py", "from samples.hunt_target import Agent")
    folder.agent("week2/cy.py", FORFEITS)
    options = *QUICK, "--save", "r.db"
    assert "Change" not in folder.run("tournament", "week1", *options).stdout
    shown = folder.run("tournament", "week2", *options).stdout
    assert re.findall(r"(?m)^\d  \D+ (\+1|-1|new) ", shown) == ["+1", "-1", "new"]
    # Neither the same run again nor its finals make another week.
    result = folder.json("tournament", "week2", *options, "--finals", 2)
    assert ids(result, "rank_change") == {"bo.py": 1, "ann.py": -1, "cy.py": None}


def test_moodle_student_is_known_by_name_in_the_next_assignment_unless_two_share_it(folder):
    for week in 1, 2:
        for number, name in enumerate(["Ann Lee", "Bo Ek", "Bo Ek"], 100 * week):
            folder.agent(f"week{week}/{name}_{number}_assignsubmission_file/bot.py")
        result = folder.json("tournament", f"week{week}", *QUICK, "--save", "r.db")
    assert [id for id, rank in ids(result, "previous_rank").items() if rank] == ["200"]


def test_giving_up_on_long_games_does_not_earn_the_best_seed(folder):
    gives_up = "def fireShot(self):\n  assert len(self.cells) > 17\n  return self.cells.pop()"
    agents = folder.agent("quits.py", gives_up), "samples.hunt_target"
    rules = "--board", "5x5", "--fleet", "Canoe:2"
    result = folder.json("tournament", *agents, "--format", "knockout", *rules, *QUICK)
    assert result["knockout"]["seeding"] == ["samples.hunt_target", "quits.py"]


@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_a_zip_of_entries_keeps_its_rounds_from_run_to_run(folder, format):
    (folder.path / "class.zip").write_bytes(zipped({f"{name}.py": BOT for name in "abcd"}))
    run = "tournament", "class.zip", "--format", format, "--board", "6x6", *QUICK, "--save", "s.db"
    first, again = folder.run(*run), folder.run(*run)
    assert re.search(r"Already saved: (\d) of \1 matches", again.stderr)
    assert again.stdout == first.stdout


def test_finals_keep_a_swiss_and_a_forgotten_option_is_pointed_out(folder):
    league = "tournament", *BEST_FIRST, folder.agent("a.py"), *QUICK, "--save", "s.db"
    swiss = *league, "--format", "swiss", "--rounds", 2
    folder.run(*swiss)
    assert "Already saved: 4 of 5 matches" in folder.run(*swiss, "--finals", 2).stderr
    assert "the last run had --finals 2" in folder.run(*swiss).stderr
    assert "the last run had --format swiss" in folder.run(*league).stderr
