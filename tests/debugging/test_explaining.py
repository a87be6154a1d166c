"""`self.explain`, from the agent's call to each place that shows it."""

import re
from math import inf, isfinite, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from battlepy import Rules
from battlepy.game.explanation import FULL, MAX_BYTES, MAX_TEXT, ExplanationLog, read_explanations
from tests.play.test_play_web import cell, serve, visit
from tests.report.conftest import MARKUP
from tests.support import Folder

TINY = Rules(2, 3, (("Canoe", 2),))
COLUMNS = [[1, 2, 3], [4, 5, 6.5]]
HEAT = {(x, y): COLUMNS[x][y] for x, y in TINY.cells}
TALKER = f"""
def fireShot(self):
    text = f"{{len(self.cells)}} left " + {MARKUP!r} + "\\x1b[2J\\ud800"
    self.explain(text, heat={{(0, 0): 7.5, (1, 0): 2, (2, 0): float("nan")}})
    if len(self.cells) == 97:
        raise KeyError(self.isExplaining)
    return self.cells.pop()
"""
BATTLE = "battle", "--p1", "talker", "--games", 1, "--seed", 1


class UnprintableError(Exception):
    def __str__(self):
        raise UnprintableError


def explained(*calls, rules=TINY):
    log = ExplanationLog(rules)
    for call in calls:
        log.add(*call)
    return read_explanations(log.take(), rules)[1]


@pytest.mark.parametrize(
    "heat", [HEAT, COLUMNS, np.array(COLUMNS, "float32"), list(np.array(COLUMNS))], ids=type
)
def test_heat_is_a_dict_or_lists_or_an_array(heat):
    assert explained(("why", heat)) == ("why", HEAT)


def test_texts_are_joined_and_the_last_heat_counts():
    heat = {(0, 0): None, (0, 1): nan, (0, 2): inf, (1, 0): True}
    assert explained(("a", HEAT), (7, heat), ("",)) == ("a; 7", {(1, 0): 1})


@pytest.mark.parametrize(
    ("text", "heat", "words"),
    [
        ("why", {(2, 0): 1}, "(2, 0), which is no cell"),
        ("why", [[1, 2], [3, 4], [5, 6]], "2 lists of 3 numbers"),
        ("why", iter(COLUMNS), "2 lists of 3 numbers"),
        ("why", {(0, 0): "hot"}, "must hold numbers"),
        ("why", {(0, 0): 10**400}, "must hold numbers"),
        (UnprintableError(), None, "UnprintableError"),
    ],
    ids=["off the board", "rows", "iterator", "text", "huge", "unprintable"],
)
def test_a_mistake_is_shown_in_the_text_and_is_not_raised(text, heat, words):
    said = explained((text, heat))
    assert said.text.startswith("[explain failed: ")
    assert words in said.text


def test_a_game_keeps_no_more_than_the_cap_and_says_so():
    rules = Rules(26, 26)
    log = ExplanationLog(rules)
    for _ in range(300):
        log.add("é" * 1000, [[1] * 26] * 26)
        log.next_shot()
    packed = log.take()
    first, *_, last = read_explanations(packed, rules).values()
    assert 0.99 * MAX_BYTES < len(packed) <= MAX_BYTES
    assert (len(first.text), last.text) == (MAX_TEXT, FULL)


@given(st.integers(0, 40), st.binary(max_size=30))
def test_damaged_bytes_give_only_text_and_finite_numbers(at, damage):
    log = ExplanationLog(TINY)
    log.add("why", HEAT)
    packed = log.take() * 2
    for said in read_explanations(packed[:at] + damage + packed[at + len(damage) :], TINY).values():
        assert len(said.text.encode().decode()) <= MAX_TEXT
        assert all(map(isfinite, said.heat.values()))
        assert all(0 <= share <= 1 for share in said.shares().values())


@pytest.fixture(scope="module")
def battled(tmp_path_factory):
    with Folder(tmp_path_factory.mktemp("explaining")) as folder:
        folder.agent("talker.py", TALKER)
        folder.run(*BATTLE, "--save", "b.db", "--report", "b.html")
        yield folder


def test_a_battle_keeps_each_explanation_with_its_shot(battled):
    game = battled.json("replay", "b.db", "--game", 1)
    said = [shot["explanation"] for shot in game["shots"] if shot["side"] == 0]
    said.append(game["players"][0]["unfired"])
    assert [each["text"].split()[0] for each in said] == ["100", "99", "98", "97"]
    assert [column[0] for column in said[0]["heat"][:4]] == [7.5, 2, None, None]


@pytest.mark.parametrize("command", [["replay", "b.db", "--game", 1], [*BATTLE, "--vis"]], ids=str)
def test_a_terminal_shows_them_as_text(battled, command):
    shown = battled.run(*command).stdout
    assert f"97 left {MARKUP}" in shown
    assert "hottest: 7.5 at (0, 0)" in shown
    assert re.search(r" 0  9  \D  \D ", shown)
    assert "\x1b" not in shown


def test_a_battles_report_shows_them_as_text_and_a_heat_map(battled, page):
    page.goto((battled.path / "b.html").as_uri())
    page.click('[title="Step forward"]')
    expect(page.locator(".thought").last).to_contain_text(f"talker: 100 left {MARKUP}")
    expect(page.locator('.tinted [data-x="0"][data-y="0"]')).to_have_css("--share", "1")
    assert page.locator('img[src="x"]').count() == 0


def test_a_plain_battle_does_not_listen(battled):
    [fault] = battled.json(*BATTLE)["players"][0]["faults"]
    assert fault["message"].endswith("False")


def test_a_tournament_neither_keeps_nor_publishes_them(battled):
    outputs = "--save", "t.db", "--report", "t.html"
    battled.run("tournament", "talker", "samples.density", "--games", 1, *outputs)
    game = battled.json("replay", "t.db", "--game", 1)
    assert {shot["explanation"] for shot in game["shots"]} == {None}
    assert "100 left" not in (battled.path / "t.html").read_text("utf-8")


def test_the_play_page_shows_where_the_opponent_thinks_your_ships_are(folder, page):
    _, client = serve(folder, "--against", folder.agent("talker.py", TALKER))
    visit(page, client)
    page.click("#random")
    page.click("#start")
    cell(page, "enemy", "A0").click()
    expect(page.locator("#thinking")).to_be_visible()
    assert page.locator(".tinted").count() == 0
    page.check("#show-thought")
    expect(page.locator("#thought")).to_contain_text(f"left {MARKUP}")
    expect(page.locator('.tinted [data-x="0"][data-y="0"]')).to_have_css("--share", "1")
    assert page.locator('img[src="x"]').count() == 0
