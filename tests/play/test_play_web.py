"""`battlepy play --web`, through its server and in Chromium."""

import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from tests.play.test_play import KNOWN_CELLS, ROWS, against
from tests.support import PATIENCE, needs_confinement, press_ctrl_c, wait_until

expect.set_options(timeout=PATIENCE * 1000)


def serve(folder, *options, browser=("--no-browser",)):
    process = folder.start("play", "--web", "--seed", 1, *browser, *options)
    url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
    client = httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE)
    return process, folder.enter_context(client)


def order(client, action, **details):
    details.setdefault("game", client.get("/game").json()["game"])
    return client.post(f"/game/{action}", params=details).raise_for_status().json()


def visit(page, client):
    page.goto(str(client.base_url))
    expect(page.locator("#task")).to_have_text("Place your Carrier")


def cell(page, board, name):
    return page.locator(f'#{board} .cell[data-x="{name[1]}"][data-y="{9 - ROWS.index(name[0])}"]')


def test_a_whole_game_by_mouse_with_a_reload_and_a_new_opponent(folder, page):
    _, client = serve(folder, *against(folder))
    visit(page, client)
    cell(page, "yard", "A8").hover()
    expect(page.locator(".hull.preview")).to_have_css("grid-area", "1 / 6 / 2 / 11")
    cell(page, "yard", "A8").click()
    expect(page.locator("#task")).to_have_text("Place your Battleship")
    page.click("#undo")
    expect(page.locator("#task")).to_have_text("Place your Carrier")
    page.click("#rotate")
    cell(page, "yard", "A0").dblclick()
    expect(cell(page, "yard", "E0")).to_have_attribute("title", "E0, Carrier")
    page.click("#random")
    page.click("#start")
    for name in "A0", "A0":
        cell(page, "enemy", name).click()
    expect(page.locator("#problem")).to_contain_text("You have fired at A0 already")
    page.reload()
    expect(page.locator("#news")).to_contain_text("You fire at A0: a hit on the Carrier!")
    for name in KNOWN_CELLS[1:]:
        cell(page, "enemy", name).click()
    expect(page.locator("#verdict")).to_have_text("You win, in 17 shots!")
    expect(page.locator("#enemy .hull.sunk")).to_have_count(5)
    page.click("#again")
    expect(page.locator("#wins")).to_have_text("You1 : 0bot")
    page.select_option("#opponent", label="Level 7: Champion")
    expect(page.locator("#wins")).to_have_text("You0 : 0Champion")


def test_the_keyboard_alone_places_and_fires(folder, page):
    _, client = serve(folder, *against(folder))
    visit(page, client)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("r")
    for ship in "Battleship", "Destroyer", "Submarine", "Patrol Boat", "ready":
        press("Enter", "ArrowRight")
        expect(page.locator("#task")).to_contain_text(ship)
    press("u")
    expect(page.locator("#task")).to_contain_text("Patrol Boat")
    press("Enter")
    expect(cell(page, "yard", "B5")).to_have_attribute("title", "B5, Patrol Boat")
    press("Tab", "Tab", "Tab", "Enter")
    expect(cell(page, "enemy", "A0")).to_be_focused()
    press("ArrowDown", "Space")
    expect(page.locator("#news")).to_contain_text("You fire at B0: a hit on the Battleship!")


def test_on_a_phone_a_tap_previews_and_a_second_places(folder, browser):
    _, client = serve(folder)
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        visit(page := context.new_page(), client)
        for name in "C1", "D1", "D1":
            cell(page, "yard", name).tap()
        expect(cell(page, "yard", "D5")).to_have_attribute("title", "D5, Carrier")
        expect(page.locator("#yard .hull.afloat")).to_have_count(1)
        cell(page, "yard", "D3").tap()
        expect(page.locator("#task")).to_have_text("Place your Carrier")
        page.tap("#random")
        page.tap("#start")
        cell(page, "enemy", "J9").tap()
        expect(page.locator("#news")).to_contain_text("You fire at J9")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_agents_name_and_error_stay_text_on_the_page(folder, page):
    markup = "<img src=x onerror=alert(1)>"
    methods = f"def initPlayer(self): self.name = '{markup}\\ud800'\n"
    _, client = serve(folder, *against(folder, methods + f"def newGame(self): int('{markup}')"))
    visit(page, client)
    page.click("#random")
    page.click("#start")
    expect(page.locator("#verdict")).to_contain_text(f"You win! {markup}")
    expect(page.locator("#faults")).to_contain_text(markup)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_no_reply_depends_on_the_enemy_fleet_until_the_game_ends(folder):
    def replies(first_row):
        placing = f"""
            def placeShips(self):
                for row, ship in enumerate(self.ships, {first_row}):
                    ship.placeShip((0, row), 3)
        """
        _, client = serve(folder, "--against", folder.agent("bot.py", placing))
        early = [order(client, "random"), order(client, "start"), order(client, "fire", cell="A9")]
        early.append(client.get("/game").json())
        return [reply | {"server": "", "game": ""} for reply in early], order(client, "resign")

    (early, ending), (other_early, other_ending) = replies(0), replies(3)
    assert early == other_early
    assert [0, 0] in ending["enemy"]["ships"][0]["cells"]
    assert [0, 3] in other_ending["enemy"]["ships"][0]["cells"]


def test_orders_that_are_not_allowed_change_nothing(folder):
    folder.agent("other.py")
    _, client = serve(folder)
    before = client.get("/game").json()
    refused = [
        order(client, "choose", opponent="other.py"),
        order(client, "choose", opponent="samples.champion argstring"),
        order(client, "start"),
        order(client, "fire", cell="A0"),
        order(client, "place", cell="A9", direction="right"),
        order(client, "place"),
        order(client, "nonsense"),
        order(client, "random", game=""),
    ]
    assert all(reply.pop("problem") and reply == before for reply in refused)
    assert client.post("/game/random", headers={"Origin": "http://site.test"}).status_code == 403
    assert client.get("/game", headers={"Host": "site.test"}).status_code == 403
    assert client.get("/game/random").status_code == 405
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/game").json() == before


def test_the_same_shot_from_several_tabs_at_once_is_fired_once(folder):
    _, client = serve(folder)
    order(client, "random")
    order(client, "start")
    with ThreadPoolExecutor(6) as tabs:
        replies = list(tabs.map(lambda _: order(client, "fire", cell="E5"), range(6)))
    assert sum("problem" not in reply for reply in replies) == 1
    assert len(client.get("/game").json()["enemy"]["shots"]) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="BROWSER names a command only on Linux")
def test_it_opens_the_browser_and_ctrl_c_ends_it_quietly_in_a_game(folder):
    opener = folder.path / folder.write("opener", '#!/bin/sh\necho "$1" > opened\n')
    opener.chmod(0o755)
    folder.env["BROWSER"] = str(opener)
    process, client = serve(folder, *against(folder), browser=())
    opened = folder.path / "opened"
    assert wait_until(lambda: opened.exists() and opened.read_text()) == f"{client.base_url}/\n"
    order(client, "random")
    assert order(client, "start")["phase"] == "firing"
    press_ctrl_c(process)
    assert process.communicate() == ("Play the same games again with --seed 1\n", "")
    assert process.returncode == 130


def test_ctrl_c_does_not_wait_for_an_agent_that_hangs(folder):
    hang = "def newGame(self):\n    open('hanging', 'w').close()\n    time.sleep(3600)"
    process, client = serve(
        folder, "--trust", "--clock", 3600, *against(folder, hang, "import time")
    )
    game = order(client, "random")["game"]
    with ThreadPoolExecutor() as tab:
        reply = tab.submit(client.post, "/game/start", params={"game": game})
        wait_until((folder.path / "hanging").exists)
        press_ctrl_c(process)
        assert reply.result().status_code == 503
    assert process.communicate(timeout=PATIENCE)[1] == ""
    assert process.returncode == 130


def test_files_have_their_types_whatever_the_system_says(folder):
    folder.write("sitecustomize.py", "import mimetypes\nmimetypes.add_type('text/plain', '.js')")
    folder.env["PYTHONPATH"] += os.pathsep + str(folder.path)
    _, client = serve(folder)
    for name in "play.js", "board.js":
        assert client.get(f"/static/{name}").headers["Content-Type"].startswith("text/javascript")
    assert client.get("/static/..%2Fapp.py").status_code == 404


@pytest.mark.parametrize("options", [[], ["--trust"]])
def test_agent_is_loaded_again_when_its_files_change_and_only_then(folder, options):
    def fault_of_next_game():
        order(client, "random")
        state = order(client, "start")
        order(client, "again")
        return state["faults"][0], state["news"][0]["text"], state["wins"]

    methods = (
        "games = 0\ndef newGame(self):\n    self.games += 1\n    raise Exception(WORD, self.games)"
    )
    folder.write("words.py", "WORD = 'old'")
    _, client = serve(folder, *options, *against(folder, methods, "from words import WORD"))
    assert "('old', 1)" in fault_of_next_game()[0]
    assert "('old', 2)" in fault_of_next_game()[0]
    folder.write("words.py", "WORD = 1 / 0")
    order(client, "random")
    for _ in range(2):
        refused = order(client, "start")
        assert "ZeroDivisionError" in refused["problem"] and refused["next_ship"] is None
    folder.write("words.py", "WORD = 'new'")
    fault, news, wins = fault_of_next_game()
    assert "('new', 1)" in fault and "loaded again" in news and wins == [3, 0]


@needs_confinement
def test_game_does_not_count_if_the_agent_is_killed_from_outside(folder):
    _, client = serve(folder, *against(folder, "name = str(os.getpid())", "import os"))
    order(client, "random")
    os.kill(int(order(client, "start")["opponent"]["name"]), signal.SIGKILL)
    state = order(client, "fire", cell="J9")
    assert "does not count" in state["problem"]
    assert (state["phase"], state["wins"]) == ("placing", [0, 0])
    order(client, "random")
    assert order(client, "start")["phase"] == "firing"
