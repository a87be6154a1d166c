"""The report in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from battlepy.game.grid import Result
from battlepy.store.reading import open_results
from tests.report.conftest import MARKUP
from tests.support import Folder

LONG = "Introduction_to_Programming team"


@pytest.fixture
def opening_game(made):
    """Of the match that the page opens with, between the two leaders."""
    with open_results(str(made / "r.db")) as results:
        agents = "rude", "samples.hunt_target"
        (match,) = (match for match in results.matches() if match.tally.agents == agents)
        return next(results.games(match.number))


def test_crosstable_opens_matches_and_standings_open_agents_with_markup_as_text(report):
    names = report.locator(".standings .who a").all_text_contents()
    assert names == ["Hunt and Target", MARKUP, "Random Player"]
    assert all(bar.bounding_box()["width"] > 2 for bar in report.locator(".interval i").all())
    cell = report.locator(".crosstable tbody tr").nth(1).locator("a").last
    cell.click()
    expect(report.locator(".score a")).to_have_text([MARKUP, "Random Player"])
    expect(report.locator(".score strong").first).to_have_text(cell.text_content())
    expect(report.locator("#match h2")).to_be_in_viewport()
    expect(report.locator("#match samp")).to_contain_text("<b>bold</b>")
    report.get_by_role("button", name="forfeits").click()
    expect(report.locator(".news")).to_contain_text(f"{MARKUP} forfeits (exception)")
    report.locator(".standings .who a").nth(1).click()
    expect(report.locator("#agent h2")).to_have_text(MARKUP)
    expect(report.locator('.maps figure:last-child [data-x="4"][data-y="4"]')).to_have_text("100")
    assert report.locator("img, #match b").count() == 0
    report.go_back()
    report.reload()
    expect(report.locator(".score a")).to_have_text([MARKUP, "Random Player"])


def test_viewer_judges_every_shot_as_the_referee_did(report, opening_game):
    seen = report.evaluate(
        """(count) => Array.from({ length: count }, () => {
            document.querySelector('[title="Step forward"]').click();
            return document.querySelector(".news span").textContent;
        })""",
        len(opening_game.shots),
    )
    for words, move in zip(seen, opening_game.moves(), strict=True):
        assert f" at {move.shot}: {move.result.name.lower()}" in words
    for side, board in enumerate(report.locator(".viewer .board").all()):
        hits = [move for move in opening_game.moves() if move.side != side and move.result]
        marked = board.locator('[data-mark="hit"], [data-mark="sunk"]').evaluate_all(
            "cells => cells.map(({ dataset }) => [+dataset.x, +dataset.y])"
        )
        assert set(map(tuple, marked)) == {move.shot for move in hits}
        assert board.locator(".hull.sunk").count() == sum(m.result is Result.SUNK for m in hits)


def test_viewer_and_crosstable_follow_mouse_and_keyboard(report, opening_game):
    last, count = len(opening_game.shots), report.locator(".count")
    report.get_by_role("slider").fill("30")
    for key, step in ("ArrowRight", 31), ("ArrowLeft", 30), ("Home", 0), ("End", last):
        report.keyboard.press(key)
        expect(count).to_have_text(f"{step} / {last}")
    for start in (
        report.get_by_role("button", name="Play").click,
        lambda: report.keyboard.press(" "),
    ):
        report.get_by_label("Step back").click()
        expect(count).to_have_text(f"{last - 1} / {last}")
        report.locator(".viewer").focus()
        start()
        expect(count).to_have_text(f"{last} / {last}")
    report.locator('.crosstable [tabindex="0"]').focus()
    for key in "ArrowRight", "ArrowDown", "Enter":
        report.keyboard.press(key)
    expect(report.locator(".score a")).to_have_text([MARKUP, "Random Player"])


def test_space_plays_whatever_was_last_pressed(report):
    for pressed in report.locator(".choices button").last, report.get_by_label("To the start"):
        pressed.click()
        report.keyboard.press(" ")
        expect(report.locator(".count")).not_to_have_text(re.compile("^[012] /"))
        report.keyboard.press(" ")
        expect(report.get_by_role("button", name="Play", exact=True)).to_be_visible()
        expect(report.locator(".count")).not_to_have_text(re.compile("^0 /"))


def test_agent_lists_its_causes_and_each_opens_a_game_that_it_forfeited(report):
    report.locator(".standings .who a").nth(1).click()
    cause = report.locator("#agent .faults li")
    expect(cause).to_contain_text("forfeited 2 games (exception)")
    cause.locator("a").click()
    expect(report.locator(".news")).to_contain_text(f"{MARKUP} forfeits (exception): ValueError")
    expect(report.locator(".news")).to_be_in_viewport()
    expect(report.locator('.choices [aria-pressed="true"]')).to_have_text(
        f"Game 2 {MARKUP} forfeits"
    )


def test_standings_point_to_the_disqualified(report):
    report.locator("#standings").get_by_role("link", name="1 disqualified entry").click()
    expect(report.locator("#disqualified samp")).to_be_in_viewport()


def test_a_decided_battle_shows_its_verdict(folder, page):
    agents = "--p1", "samples.random_player", "--p2", "samples.hunt_target"
    folder.run("battle", *agents, "--until-decided", "--seed", 1, "--report", "r.html")
    page.goto((folder.path / "r.html").as_uri())
    expect(page.locator(".verdict")).to_contain_text(["Decided: Hunt and Target is better."] * 2)
    expect(page.locator("header .verdict")).to_contain_text("Over all 6 matches")


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A wide board, 101 games, long names that differ at the end, and an agent that never wins."""
    with Folder(tmp_path_factory.mktemp("awkward")) as folder:
        folder.agent(
            "team.py",
            'def initPlayer(self, argstring): self.name = f"{NAME} {argstring}"',
            f"NAME = {LONG!r}",
        )
        folder.agent("never.py", "def fireShot(self): raise KeyError")
        agents = "team.py A", "team.py B", "team.py C", "never.py"
        options = "--games", 101, "--seed", 1, "--board", "20x12", "--trust", "--jobs", 1
        folder.run("tournament", *agents, *options, "--report", "r.html")
    return (folder.path / "r.html").as_uri()


def test_no_point_of_the_curve_is_a_remainder(page, awkward):
    page.goto(awkward)
    titles = page.locator(".curve.side0 title").all_text_contents()
    spans = [re.search(r"games (\d+) to (\d+)", title).groups() for title in titles]
    assert [int(last) - int(first) + 1 for first, last in spans] == [10] * 9 + [11]


def test_an_agent_that_never_wins_runs_off_the_scale(page, awkward):
    page.goto(awkward)
    whole = page.locator(".interval").first.bounding_box()["width"]
    for bar in page.locator(".interval i").all()[:3]:
        assert bar.bounding_box()["width"] > whole / 4
    expect(page.locator(".interval").last).to_contain_class("below outside")


@pytest.mark.parametrize("width", [320, 360, 540])
def test_page_can_be_read_on_a_phone(page, awkward, width):
    page.set_viewport_size({"width": width, "height": 640})
    page.goto(awkward)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent)"
    parts = "section, .standings, .crosstable th div, .rivals span, .viewer h4, .heat .cell"
    assert page.locator(parts).evaluate_all(clipped) == []
    expect(page.get_by_role("columnheader", name="Games won")).to_be_visible()


def test_a_heat_map_has_digits_that_can_be_read_or_tells_them_at_a_tap(report, awkward):
    size = "cell => parseFloat(getComputedStyle(cell).fontSize)"
    report.set_viewport_size({"width": 320, "height": 640})
    assert report.locator(".heat .cell").first.evaluate(size) >= 11
    wide = report.context.new_page()
    wide.set_viewport_size({"width": 320, "height": 640})
    wide.goto(awkward)
    corner = wide.locator('.maps figure:last-child [data-x="19"][data-y="11"]')
    assert corner.evaluate(size) == 0
    corner.click()
    expect(wide.locator(".maps").get_by_role("status").last).to_contain_text("(19, 11): 100%")


def test_page_follows_dark_mode(report):
    red = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    assert report.evaluate(red) > 200
    report.emulate_media(color_scheme="dark")
    assert report.evaluate(red) < 50
