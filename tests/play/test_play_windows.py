"""The page under stray taps, on small screens and in several windows."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.play.test_play import KNOWN_CELLS, against
from tests.play.test_play_web import cell, order, serve, visit


@pytest.fixture(params=[320, 360])
def phone(browser, request):
    viewport = {"width": request.param, "height": 640}
    with browser.new_context(viewport=viewport, has_touch=True, is_mobile=True) as context:
        yield context.new_page()


def begin(client, shots=()):
    order(client, "random")
    order(client, "start")
    for name in shots:
        order(client, "fire", cell=name)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    spans = ("x", "width"), ("y", "height")
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in spans)


def test_second_click_on_start_fires_no_shot(folder, page):
    _, client = serve(folder, *against(folder))
    page.clock.install()
    visit(page, client)
    page.click("#random")
    expect(page.locator("#start")).to_be_enabled()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    page.dblclick("#start")
    expect(page.locator("#enemy")).to_be_visible()
    page.mouse.click(*centre(cell(page, "enemy", "J9")))
    page.clock.resume()
    expect(page.locator("#problem")).to_be_empty()
    cell(page, "enemy", "A0").click()
    expect(page.locator("#news")).to_contain_text("You fire at A0")
    assert len(client.get("/game").json()["enemy"]["shots"]) == 1


def test_no_button_appears_where_the_last_shot_was_fired(folder, phone):
    _, client = serve(folder, *against(folder))
    begin(client, KNOWN_CELLS[:-1])
    phone.goto(str(client.base_url))
    sea = phone.locator("#enemy .sea")
    before = sea.bounding_box()
    cell(phone, "enemy", KNOWN_CELLS[-1]).tap()
    expect(phone.locator("#verdict")).to_be_in_viewport(ratio=1)
    assert sea.bounding_box() == before and not overlap(sea, phone.locator("#again"))
    assert phone.evaluate("document.documentElement.scrollWidth") == phone.viewport_size["width"]


def test_error_covers_and_moves_no_control_and_goes_away(folder, phone):
    _, client = serve(folder)
    order(client, "place", cell="C3", direction="right")
    phone.goto(str(client.base_url))
    controls = [phone.locator(each) for each in (".controls", "#yard", "header")]
    cell(phone, "yard", "C1").tap()
    before = [control.bounding_box() for control in controls]
    cell(phone, "yard", "C1").tap()
    problem = phone.locator("#problem")
    expect(problem).to_contain_text("would cross your Carrier")
    expect(problem).to_be_in_viewport(ratio=1)
    assert [control.bounding_box() for control in controls] == before
    assert not any(overlap(problem, control) for control in controls)
    cell(phone, "yard", "F1").tap()
    expect(problem).to_be_empty()


def test_window_keeps_up_and_gives_up_only_the_game_that_it_asked_about(folder, page):
    _, client = serve(folder, *against(folder))
    visit(page, client)
    begin(client, ["A0"])
    expect(page.locator("#news")).to_contain_text("You fire at A0")

    def play_on_elsewhere(dialog):
        order(client, "resign")
        order(client, "again")
        begin(client)
        dialog.accept()

    page.on("dialog", play_on_elsewhere)
    page.click("#resign")
    expect(page.locator("#problem")).to_contain_text("an earlier game")
    state = client.get("/game").json()
    assert (state["phase"], state["wins"]) == ("firing", [0, 1])


def test_list_of_opponents_keeps_the_focus_and_shows_whole_names(folder, page):
    _, client = serve(folder, "--level", 4)
    begin(client)
    order(client, "resign")
    page.goto(str(client.base_url))
    expect(page.locator("#verdict")).to_be_focused()
    page.focus("#opponent")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#wins")).to_contain_text("Follower")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#wins")).to_contain_text("Rando")
    width = page.locator("#opponent").bounding_box()["width"]
    page.eval_on_selector("#opponent", "list => list.style = 'position: fixed; max-width: none'")
    assert page.locator("#opponent").bounding_box()["width"] == pytest.approx(width, abs=1)


def test_page_follows_a_server_that_was_started_again(folder, browser):
    process, client = serve(folder)
    with browser.new_context() as context:
        visit(page := context.new_page(), client)
        process.kill()
        expect(page.locator("#problem")).to_contain_text("does not answer")
        serve(folder, "--port", client.base_url.port, *against(folder))
        expect(page.locator("#opponent")).to_have_value("bot.py")
        expect(page.locator("#problem")).to_be_empty()


@pytest.mark.parametrize(
    ("way", "held", "to", "end"), [("right", "C4", "F5", "F3"), ("down", "E2", "F5", "D5")]
)
def test_ship_is_held_where_it_was_picked_up(folder, page, way, held, to, end):
    _, client = serve(folder)
    order(client, "place", cell="C2", direction=way)
    page.goto(str(client.base_url))
    where = page.locator(".hull.afloat").get_attribute("style")
    cell(page, "yard", held).click()
    expect(page.locator(".hull.preview")).to_have_attribute("style", where)
    cell(page, "yard", to).click()
    expect(cell(page, "yard", end)).to_have_attribute("title", f"{end}, Carrier")


def test_ship_that_was_picked_up_last_is_the_one_in_hand(folder):
    _, client = serve(folder)
    for row in "ABC":
        order(client, "place", cell=f"{row}0", direction="right")
    assert [order(client, "lift", cell=name)["next_ship"] for name in ("A1", "C1")] == [0, 2]


def test_tab_opened_while_the_agent_thinks_shows_the_game(folder, page):
    waits = "def newGame(self):\n    while not os.path.exists(GO): time.sleep(0.05)"
    top = f"import os, time\nGO = {str(folder.path / 'go')!r}"
    _, client = serve(folder, "--trust", "--clock", 3600, *against(folder, waits, top))
    order(client, "random")
    with ThreadPoolExecutor() as other_tab:
        other_tab.submit(order, client, "start")
        page.goto(str(client.base_url))
        expect(page.locator("#yard .hull.afloat")).to_have_count(5)
        expect(page.get_by_text("is thinking…")).to_be_visible()
        folder.write("go", "")
    expect(page.locator("#enemy")).to_be_visible()
