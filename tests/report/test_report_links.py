"""The report's address, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from battlepy.store.reading import open_results


def what_is_open(page):
    return page.locator(
        '.score a, .choices [aria-pressed="true"], .count, #agent h2'
    ).all_text_contents()


def test_address_holds_the_match_game_shot_and_agent_through_every_section(report, made):
    with open_results(str(made / "r.db")) as results:
        names = [side.name for side in results.matches()[2].tally.sides]
    report.goto(report.url + "#match-3")
    report.locator(".choices button").last.click()
    report.get_by_role("slider").fill("17")
    report.get_by_label("Agent").select_option(index=3)
    opened = what_is_open(report)
    assert opened[:2] == names
    assert opened[3].startswith("17 /")
    assert opened[4] == "Random Player"
    for section in "Crosstable", "Match":
        report.locator("nav").get_by_text(section).click()
        expect(report.locator(f"#{section.lower()} h2")).to_be_in_viewport()
        report.reload()
        assert what_is_open(report) == opened
    elsewhere = report.context.new_page()
    elsewhere.goto(report.url)
    assert what_is_open(elsewhere) == opened
    expect(elsewhere.locator(".viewer")).to_be_in_viewport()


def test_back_and_forward_undo_each_choice(report):
    seen = [what_is_open(report)]
    for choose in (
        report.locator(".crosstable .result").last.click,
        report.locator(".choices button").last.click,
        lambda: report.get_by_label("Agent").select_option(index=2),
        report.locator(".rivals a").first.click,
    ):
        choose()
        assert what_is_open(report) != seen[-1]
        seen.append(what_is_open(report))
    for move, states in (report.go_back, seen[-2::-1]), (report.go_forward, seen[1:]):
        for state in states:
            move()
            assert what_is_open(report) == state


def test_address_keeps_up_with_more_steps_than_a_browser_lets_it_take(report):
    report.evaluate(
        """() => { for (let n = 0; n < 301; n++) {
            document.querySelector(`[title="Step ${n % 2 ? "back" : "forward"}"]`).click();
        } document.querySelector('[title="Step forward"]').click(); }"""
    )
    expect(report).to_have_url(re.compile("/shot-2$"))


def test_back_returns_to_the_place_in_a_list(report):
    report.set_viewport_size({"width": 360, "height": 400})
    report.locator(".standings .who a").first.click()
    link = report.locator(".rivals a").last
    link.scroll_into_view_if_needed()
    place = link.bounding_box()["y"]
    link.click()
    expect(link).not_to_be_in_viewport()
    report.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()
    assert link.bounding_box()["y"] == pytest.approx(place, abs=1)


def test_an_address_that_names_nothing_says_so(report):
    page = report.url
    match = report.locator(".crosstable .result").first.get_attribute("href")[1:]
    one = match.partition("/")[0].removeprefix("match=")
    for address, words in {
        "agent-2": "names no agent",
        "match-99": "names no match",
        "agent=%E0%A4": "names no agent",
        f"match={one}/{one}": "names no match",
        "nowhere": "names nothing",
        f"{match}/match-2": "names no match",
        f"{match}/game-99": "not among the replays",
        f"{match}/game-1/shot-9999": "ends before the shot",
    }.items():
        report.goto(f"{page}#{address}")
        expect(report.get_by_role("alert")).to_contain_text(words)
        expect(report.get_by_role("alert")).to_be_in_viewport()
    report.goto(f"{page}#{match}")
    expect(report.get_by_role("alert")).to_have_count(0)


def test_links_survive_a_late_entry_and_a_resubmission(folder, page):
    def publish():
        options = "--games", 4, "--seed", 1, "--trust", "--jobs", 1, "--save", "r.db"
        folder.run("tournament", "entries", *options, "--report", "r.html")

    def visit(address):
        page.goto("about:blank")
        page.goto(address)

    def enter(file, name, more=""):
        folder.agent(f"entries/{file}", f"def initPlayer(self): self.name = {name!r}\n{more}")

    enter("jo/bot.py", "Jo")
    enter("zoë & co #1.py", "Zoë", "def fireShot(self): return self.cells.pop(0)")
    publish()
    visit((folder.path / "r.html").as_uri())
    links = []
    for part in (
        page.locator("#standings").get_by_role("link", name="Zoë"),
        page.locator(".crosstable .result").first,
        page.locator(".choices button").first,
    ):
        part.click()
        links.append(page.url)
    folder.write("entries/al/bot.py", "from samples.hunt_target import Agent")
    enter(
        "zoë & co #1.py",
        "Zoë II",
        "def fireShot(self): return self.cells.pop(len(self.cells) // 2)",
    )
    publish()
    visit(links[0])
    expect(page.locator("#agent h2")).to_have_text("Zoë II")
    for link, notes in (links[1], []), (links[2], [re.compile("played again")]):
        visit(link)
        assert sorted(page.locator(".score a").all_text_contents()) == ["Jo", "Zoë II"]
        expect(page.get_by_role("alert")).to_have_text(notes)


def test_each_of_a_pairs_matches_has_a_link_of_its_own(folder, page):
    folder.run("battle", "--games", 2, "--matches", 2, "--jobs", 1, "--report", "r.html")
    page.goto((folder.path / "r.html").as_uri())
    for number, link in enumerate(page.locator(".rivals a").all(), 1):
        link.click()
        page.reload()
        expect(page.locator("#match h2")).to_have_text(f"Match {number}")
    assert page.url.endswith("/match-2")
