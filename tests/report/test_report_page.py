"""The report in Chromium."""

import pytest
from playwright.sync_api import expect

from battlepy.game.grid import Result
from battlepy.store.reading import open_results
from tests.support import PATIENCE, Folder

MARKUP = "</script><img src=x onerror=alert(1)><!--"
RUDE = f"""
played = 0

def initPlayer(self):
    self.name = {MARKUP!r}

def newGame(self):
    super().newGame()
    self.played += 1
    self.cells += [(4, 4), (4, 4), (-1, 40)]
    if self.played == 2:
        raise ValueError("<b>bold</b>")
"""

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    with Folder(tmp_path_factory.mktemp("report")) as folder:
        folder.agent("rude.py", RUDE)
        agents = "rude", "samples.hunt_target", "samples.random_player"
        options = "--games", 6, "--seed", 1, "--board", "11x9", "--trust", "--jobs", 1
        folder.run("tournament", *agents, *options, "--save", "r.db", "--report", "r.html")
    return folder.path


@pytest.fixture
def report(page, made):
    """It fails its test if it asks for anything but itself."""
    address, requests = (made / "r.html").as_uri(), []
    page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
    page.goto(address)
    yield page
    assert set(requests) == {address}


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
    report.get_by_role("button", name="forfeited").click()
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


def test_page_fits_a_phone_and_follows_dark_mode(report):
    report.set_viewport_size({"width": 320, "height": 640})
    assert report.evaluate("document.documentElement.scrollWidth") == 320
    red = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    assert report.evaluate(red) > 200
    report.emulate_media(color_scheme="dark")
    assert report.evaluate(red) < 50
