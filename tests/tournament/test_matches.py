"""Several matches between the same two agents."""

import csv
from itertools import combinations

from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.tally import SideTally, Tally
from battlepy.tournament.jobs import PlayedMatch
from battlepy.tournament.match_queue import MatchQueue
from tests.support import without_times

PAIR = "battle", "--p1", "samples.hunt_target", "--p2", "samples.depth_first", "--seed", 1
STREAK = "benchmarks.sparring.streak"


def test_matches_differ_add_up_and_begin_with_the_plain_battle(folder):
    plain = folder.json(*PAIR, "--games", 20)
    result = folder.json(*PAIR, "--games", 20, "--matches", 5, "--jobs", 2)
    firsts = [match["players"][0] for match in result["matches"]]
    assert without_times(firsts[0]) == without_times(plain["players"][0])
    assert len({player["mean_shots_to_win"] for player in firsts}) == 5
    total = result["players"][0]
    assert (result["games"], total["wins"]) == (100, sum(player["wins"] for player in firsts))
    assert total["win_rate_low"] < total["win_rate"] < total["win_rate_high"]


def test_more_matches_go_on_from_those_saved(folder):
    options = *PAIR, "--games", 10, "--jobs", 1
    folder.run(*options, "--matches", 2, "--save", "run.db")
    more = "--matches", 4, "--save", "run.db", "--report", "r.html"
    assert "Already saved: 2 of 4" in folder.run(*options, *more).stderr
    assert without_times(folder.json(*options, *more)) == without_times(
        folder.json(*options, "--matches", 4)
    )
    listed = folder.run("replay", "run.db").stdout
    assert (listed.count(" against "), listed.count("superseded")) == (4, 0)
    assert "Over all 4 matches" in (folder.path / "r.html").read_text(encoding="utf-8")


def test_verdict_comes_at_the_same_match_on_any_number_of_cores(folder):
    options = *PAIR, "--until-decided", "--match-games", 10
    alone = folder.json(*options, "--jobs", 1)
    assert alone["verdict"] == "p1"
    together = folder.json(*options, "--jobs", 3, "--save", "run.db")
    assert without_times(together) == without_times(alone)
    assert folder.run("replay", "run.db").stdout.count(" against ") == len(alone["matches"])
    assert "not played again" in folder.run(*options, "--save", "run.db").stderr


def test_agent_that_does_not_load_stops_a_battle_of_several_matches(folder):
    folder.write("bot.py", "1 / 0")
    done = folder.run("battle", "--p1", "bot", "--matches", 4, "--jobs", 2, code=1)
    assert "ZeroDivisionError" in done.stderr


def test_ratings_of_an_agent_with_a_memory_need_several_matches(folder):
    options = "tournament", STREAK, "samples.follower", "--games", 10, "--seed", 1, "--trust"
    once = folder.json(*options, "--csv", "out.csv")
    assert [(s["elo_low"], s["close_to_next"]) for s in once["standings"]] == [
        (None, True),
        (None, False),
    ]
    assert once["matches"][0]["players"][0]["win_rate_low"] is None
    with open("out.csv", encoding="utf-8-sig") as file:
        assert [row["elo_low"] for row in csv.DictReader(file)] == ["", ""]
    often = folder.json(*options, "--matches", 5)
    assert [match["repeat"] for match in often["matches"]] == [0, 1, 2, 3, 4]
    assert sum(standing["points"] for standing in often["standings"]) == 5
    assert often["standings"][0]["elo_low"] < often["standings"][0]["elo"]
    assert often["pairs"][0]["players"][0]["win_rate_low"] is not None


def test_queue_gives_each_match_once_with_new_agents_first_and_repeats_last():
    agents = "abcdefg"
    queue = MatchQueue(Lineup(tuple(Entrant(a, a, "") for a in agents), repeats=2).matches())
    keys = []
    for match in queue:
        keys.append(match.key)
        tally = Tally(tuple(SideTally(e.agent, "") for e in match.pairing))
        queue.learn(PlayedMatch(match, tally, [], 1.0))
    assert sorted(keys) == [(*pair, n) for pair in combinations(agents, 2) for n in (0, 1)]
    assert {agent for key in keys[:4] for agent in key[:2]} == set(agents)
    assert [key[2] for key in keys] == [0] * 21 + [1] * 21
    assert queue.share_done == 1
