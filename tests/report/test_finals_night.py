"""The bracket and the presentation, in a browser."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from battlepy.report.html.bracket import MOST_MATCH_POINTS, Progress
from tests.report.conftest import MARKUP
from tests.support import Folder

TITLE = "Cup <b>2027</b>"
SAMPLES = [f"samples.{name}" for name in ("hunt_target", "follower", "rando_shotdrissian")]
PROJECTOR, PHONE = {"width": 1920, "height": 1080}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """The page's address. The best sample has a bye, and was away last week."""
    with Folder(tmp_path_factory.mktemp("night")) as folder:
        folder.agent("rude.py", f"name = {MARKUP!r}\ndef placeShips(self): 1 / 0")
        run = "tournament", "rude.py", "--games", 6, "--seed", 1, "--trust", "--jobs", 1
        folder.run(*run, *SAMPLES[1:], "--save", "r.db")
        page = "--report", "r.html", "--title", TITLE
        folder.run(*run, *SAMPLES, "--save", "r.db", "--finals", 3, *page)
    return (folder.path / "r.html").as_uri()


def open_presentation(page, address, size=PROJECTOR):
    """Nothing moves but by a key."""
    page.set_viewport_size(size)
    page.emulate_media(reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto(f"{address}#present")


def press_through(page):
    """Yields the text on the screen, at the start and after each press of the one key."""
    for _ in range(100):
        yield page.inner_text("body")
        if page.locator(".winner").count():
            return
        page.keyboard.press("Space")
    pytest.fail("it never came to the winner")


def test_page_has_the_title_the_winner_and_the_changes_of_rank(page, night):
    page.goto(night)
    expect(page.locator("h1")).to_have_text(TITLE)
    expect(page.locator(".banner .verdict")).to_have_text("Hunt and Target wins the final.")
    expect(page.locator(".change")).to_have_text(["new", "▼1", "▼1", "▼1"])


def test_bracket_opens_a_final_which_the_crosstable_leaves_out(page, night):
    page.goto(night)
    expect(page.locator("#bracket h3")).to_have_text(["Semi-finals", "Final"])
    expect(page.locator("#bracket .bye")).to_contain_text("Hunt and Target")
    expect(page.locator(".crosstable .result")).to_have_count(12)
    page.locator("#bracket a.pairing").last.click()
    page.reload()
    assert "/knockout" in page.url
    expect(page.locator("#match")).to_contain_text("Final, 6 games")


def test_final_is_in_view_on_a_phone(page, night):
    page.set_viewport_size(PHONE)
    page.goto(f"{night}#bracket")
    expect(page.locator("#bracket a.pairing").last).to_be_in_viewport(ratio=1)


def test_one_key_goes_from_the_title_to_the_winner_and_tells_nothing_early(page, night):
    open_presentation(page, night)
    screens = list(press_through(page))
    assert TITLE in screens[0]
    assert not re.search("Hunt and Target|Follower", screens[0])
    # Until the semi-final is played, the bracket has no score, and neither is in the final.
    assert [screens[1].count(name) for name in ("Follower", "Rando")] == [2, 2]
    assert set(re.findall(r"^\d+$", screens[1], re.M)) == {"1", "2", "3"}
    told = [re.search("Match point|That decides it|goes through|wins$", s) for s in screens]
    order = [found[0] for found in told if found and found[0] != "Match point"]
    assert order == ["That decides it", "goes through", "That decides it", "wins"]
    assert not any("Standings" in screen for screen in screens)
    expect(page.locator(".winner h2")).to_have_text("Hunt and Target")
    page.get_by_text("See the whole report").click()
    expect(page.locator("#standings")).to_be_visible()
    assert "present" not in page.url


def test_score_runs_up_a_game_at_a_time_and_a_reload_starts_its_scene_again(page, night):
    open_presentation(page, night)
    for _ in range(2):
        page.keyboard.press("Space")
    totals = []
    for _ in range(12):
        totals.append(sum(map(int, page.locator(".scoreboard strong").all_inner_texts())))
        page.clock.run_for(300)
    assert sorted(set(totals)) == list(range(totals[-1] + 1))
    assert totals[-1] >= 3
    page.reload()
    expect(page.locator(".scoreboard strong")).to_have_text(["0", "0"])


@pytest.mark.parametrize(("size", "least"), [(PROJECTOR, 650), (PHONE, 220)])
def test_every_scene_fits_the_screen_and_the_boards_are_large(page, night, size, least):
    open_presentation(page, night, size)
    outside = """() => [...document.querySelectorAll("#present :is(bdi, strong, h2, .sea)")]
        .map((element) => element.getBoundingClientRect())
        .some((box) => box.left < 0 || box.right > innerWidth || box.bottom > innerHeight)"""
    widths = []
    for _ in press_through(page):
        assert not page.evaluate(outside)
        widths += page.locator("#present .sea").evaluate_all("all => all.map(e => e.clientWidth)")
    assert min(widths) >= least


def test_presentation_shows_level_matches_forfeits_and_names_as_text(page, folder):
    folder.agent("a.py", f"name = {MARKUP!r}\ndef placeShips(self): 1 / 0")
    folder.agent("b.py", "def placeShips(self): 1 / 0")
    options = "--format", "knockout", "--games", 2, "--trust", "--jobs", 1, "--report", "k.html"
    folder.run("tournament", "a.py", "b.py", *options)
    open_presentation(page, (folder.path / "k.html").as_uri())
    shown = "\n".join(press_through(page))
    assert MARKUP in shown
    assert "forfeits the game (exception)" in shown
    assert re.search(r"wins by lot, after \d+ extra games", shown)


def test_large_bracket_leads_to_every_match(page, folder):
    for number in range(18):
        folder.agent(f"bots/{number}.py")
    small = "--board", "2x2", "--fleet", "Raft:1", "--games", 1, "--trust", "--jobs", 1
    folder.run("tournament", "bots", "--format", "knockout", *small, "--report", "k.html")
    page.goto((folder.path / "k.html").as_uri())
    expect(page.locator(".early h3")).to_have_text(["Last 32"])
    expect(page.locator("#bracket a.pairing")).to_have_count(17)


def test_page_with_finals_holds_no_seed(folder):
    options = "--finals", 2, "--games", 2, "--jobs", 1, "--report", "r.html"
    seed = folder.json("tournament", *SAMPLES[:2], *options)["seed"]
    assert str(seed) not in (folder.path / "r.html").read_text("utf-8")


def test_title_needs_a_report(folder):
    assert "--title is for --report" in folder.run("battle", "--title", "Cup", code=2).stderr


@given(st.lists(st.sampled_from([0, 1, 2]), min_size=1, max_size=12), st.data())
def test_whether_a_game_comes_to_the_boards_does_not_depend_on_who_wins_it(winners, data):
    game = data.draw(st.integers(1, len(winners)))
    rest = len(winners) - game + 1
    ending = data.draw(st.lists(st.sampled_from([0, 1, 2]), min_size=rest, max_size=rest))
    one, other = (
        Progress.of(np.array(played, np.int8), len(winners))
        for played in (winners, winners[: game - 1] + ending)
    )
    assert (game in one.match_points) == (game in other.match_points)
    if one.deciding and len(one.match_points) < MOST_MATCH_POINTS:
        assert one.match_points[-1] == one.deciding
