"""`battlepy serve`, through real requests."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
import pytest

from battlepy.seats.sandboxed import why_not_confined
from tests.rest_support import GRID, LABELS, SHIP_LABELS, serve
from tests.support import PATIENCE, Folder, is_alive, press_ctrl_c, wait_until

# It writes each hook that it gets, and does as the opponent's shots in row J tell it.
WITNESS = """
def newGame(self):
    self.games = getattr(self, "games", 0) + 1
    self.cells = [(x, y) for y in range(9, -1, -1) for x in range(10)]
    print("newGame", self.games)

def placeShips(self):
    for row, ship in enumerate(self.ships):
        ship.placeShip((0, 9 - row), RIGHT)

def fireShot(self):
    return self.cells.pop(0)

def opponentShot(self, shot):
    print("opponentShot", shot)
    if shot == (0, 0):
        raise ValueError("my secret")
    if shot == (1, 0):
        os._exit(3)
    while shot == (2, 0):
        time.sleep(0.01)
    self.cells[:0] = {(3, 0): [(-1, 5)], (4, 0): [(0, 9)], (5, 0): [(-1, 5)] * 999}.get(shot, [])

def shotHit(self, shot, name): print("shotHit", shot, name)
def shotMissed(self, shot): print("shotMissed", shot)
def shipSunk(self, name): print("shipSunk", name)
def gameWon(self): print("gameWon")
def gameLost(self): print("gameLost")
"""
RAISE, EXIT, HANG, FIRE_OFF_BOARD, FIRE_AT_A1, ALWAYS_OFF_BOARD = (
    f"receive-shot/J/{number}" for number in range(1, 7)
)


class Server(httpx.Client):
    def __init__(self, folder, *options):
        top = "import os, time\nfrom battlepy.ship import RIGHT"
        self.log = folder.path / "log.txt"
        with self.log.open("w") as log:
            self.process = serve(folder, folder.agent("bot.py", WITNESS, top), *options, stderr=log)
        super().__init__(base_url=self.process.url, trust_env=False, verify=False, timeout=PATIENCE)
        folder.callback(self.close)

    def fork_server(self):
        (found,) = filter(psutil.Process.children, psutil.Process(self.process.pid).children())
        return found

    def open_game(self):
        started = self.post("/battleship/game").json()
        assert started["grid"] == GRID
        return f"/battleship/game/{started['gameId']}"

    @contextmanager
    def game(self):
        """Gives a function that posts each of its calls in one game, and returns the last reply."""
        self._heard_before = len(self.log.read_text("utf-8"))
        path = self.open_game()
        yield lambda *calls: [self.post(f"{path}/{call}") for call in calls][-1]
        assert self.delete(path).json() == {}

    def hooks(self, until):
        """Those of the latest game, after `newGame`."""

        def heard():
            _, began, text = self.log.read_text("utf-8")[self._heard_before :].rpartition("newGame")
            hooks = re.findall(r"^\[bot.py] (.*)\n", text, re.M)
            return began and until in hooks and hooks

        return wait_until(heard)


def start_game(url):
    return httpx.post(f"{url}/battleship/game", trust_env=False, timeout=PATIENCE)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Folder(tmp_path_factory.mktemp("served")) as folder:
        yield Server(folder, "--clock", 60)


def test_served_agent_plays_itself_in_a_battle(folder):
    url = serve(folder, "samples.hunt_target", "--clock", 60).url
    result = folder.json("battle", "--p1", url, "--p2", url, "--games", 2, "--remote-clock", 600)
    assert [player["forfeits"] for player in result["players"]] == [{}, {}]
    assert sum(player["wins"] for player in result["players"]) == 2


def test_agent_hears_its_hooks_in_order_with_no_ship_names(server):
    with server.game() as post:
        assert post("shot").json() == {"letter": "A", "number": 1}
        post("shot-result/1", "receive-shot/B/3", "shot", "shot-result/2", "receive-shot/c/9")
    assert server.hooks("opponentShot (8, 7)") == [
        "shotHit (0, 9) None",
        "opponentShot (2, 8)",
        "shotHit (1, 9) None",
        "shipSunk None",
        "opponentShot (8, 7)",
    ]


def test_repeated_shots_at_its_ships_are_answered_hit_and_then_sunk(server):
    with server.game() as post:
        answers = [post(f"receive-shot/E/{number}").json() for number in (1, 1, 2, 1, 3)]
    assert answers == [{"result": result} for result in (1, 1, 2, 2, 0)]


def test_its_second_shot_at_a_hit_cell_is_a_miss_to_it(server):
    with server.game() as post:
        post("shot", "shot-result/1", FIRE_AT_A1, "shot", "shot-result/1")
    assert server.hooks("shotMissed (0, 9)").count("shotHit (0, 9) None") == 1


def test_agent_hears_that_it_won_and_the_game_stays_open(server):
    with server.game() as post:
        for size in (5, 4, 3, 3, 2):
            post(*["shot", "shot-result/1"] * (size - 1), "shot", "shot-result/2")
        assert post("shot", "shot-result/2", "receive-shot/A/1").json() == {"result": 1}
    assert server.hooks("gameWon")[-2:] == ["shipSunk None", "gameWon"]


def test_agent_hears_every_shot_and_that_it_lost(server):
    with server.game() as post:
        post(*[f"receive-shot/{letter}/{number}" for letter, number in SHIP_LABELS])
        assert len(server.hooks("gameLost")) == 18
        assert post("receive-shot/A/1").json() == {"result": 2}
        assert tuple(post("shot").json().values()) in LABELS


def test_shot_off_the_board_wastes_the_turn_on_a_repeat(server):
    with server.game() as post:
        first = post("shot").json()
        assert post("shot-result/1", FIRE_OFF_BOARD, "shot").json() == first
        post("shot-result/1")
    assert server.hooks("shotMissed (-1, 5)")[2:] == ["shotMissed (-1, 5)"]


def test_first_shot_off_the_board_is_asked_for_again_but_not_for_ever(server):
    with server.game() as post:
        assert post(FIRE_OFF_BOARD, "shot").json() == {"letter": "A", "number": 1}
    with server.game() as post:
        assert "bad_shot" in post(ALWAYS_OFF_BOARD, "shot").json()["error"]


def test_shot_whose_result_never_comes_is_a_miss(server):
    with server.game() as post:
        assert post("shot", "shot").json() == {"letter": "A", "number": 2}
        assert server.hooks("shotMissed (0, 9)") == ["shotMissed (0, 9)"]


@pytest.mark.parametrize(
    ("calls", "status"),
    [
        (["shot-result/0"], 409),
        (["shot", "shot-result/0", "shot-result/0"], 409),
        (["shot", "shot-result/3"], 400),
        (["receive-shot/K/1"], 400),
        (["receive-shot/A/11"], 400),
        (["receive-shot/AB/x"], 400),
        (["surrender"], 404),
        (["shot/"], 404),
    ],
)
def test_bad_request_is_refused_in_json_and_the_game_goes_on(server, calls, status):
    with server.game() as post:
        refusal = post(*calls)
        assert (refusal.status_code, list(refusal.json())) == (status, ["error"])
        assert post("shot").is_success


def test_unknown_game_and_wrong_method_are_refused_in_json(server):
    server.delete(ended := server.open_game())
    refusals = [server.post(f"{ended}/shot"), server.delete(ended), server.get("/battleship/game")]
    refusals.append(server.delete("/battleship/game/"))
    assert [refusal.status_code for refusal in refusals] == [404, 404, 405, 404]
    assert all(refusal.json()["error"] for refusal in refusals)


@pytest.mark.parametrize(("order", "reason"), [(RAISE, "exception"), (EXIT, "crash")])
def test_failing_agent_gets_a_500_for_that_game_alone(server, order, reason):
    with server.game() as other:
        with server.game() as post:
            failure = post(order, "shot")
            assert failure.status_code == post("receive-shot/A/1").status_code == 500
            assert reason in failure.json()["error"]
            assert "secret" not in failure.text
        assert other("shot").is_success
        with server.game() as post:
            assert post("shot").is_success
    assert f"bot.py failed ({reason})" in server.log.read_text("utf-8")


def test_hung_agent_is_stopped_by_its_clock(folder):
    with Server(folder, "--clock", 0.5).game() as post:
        assert "clock" in post(HANG, "shot").json()["error"]


def test_hung_agent_holds_up_neither_other_games_nor_ctrl_c(folder):
    server = Server(folder, "--clock", 10 * PATIENCE)
    with ThreadPoolExecutor() as threads:
        server.post(f"{(stuck := server.open_game())}/{HANG}")
        waiting = threads.submit(server.post, f"{stuck}/shot")
        wait_until(lambda: "opponentShot" in server.log.read_text("utf-8"))
        with server.game() as post:
            assert post("shot").is_success
        assert not waiting.done()
        children = psutil.Process(server.process.pid).children(recursive=True)
        press_ctrl_c(server.process)
        assert server.process.wait(PATIENCE) == 130
    assert server.log.read_text("utf-8").splitlines()[-1].startswith("Stopped after 2 games")
    assert "Traceback" not in server.log.read_text("utf-8")
    assert not any(child.is_running() for child in children)


def test_open_games_never_share_an_instance(server):
    with ThreadPoolExecutor(8) as threads:
        games = list(threads.map(lambda _: server.open_game(), range(8)))
        shots = list(threads.map(lambda game: server.post(f"{game}/shot").json(), games))
        assert all(reply.is_success for reply in threads.map(server.delete, games))
    assert shots == [{"letter": "A", "number": 1}] * 8


def test_open_games_are_capped_and_a_freed_instance_is_reused(folder):
    server = Server(folder, "--max-games", 2)
    first, _ = server.open_game(), server.open_game()
    assert server.post("/battleship/game").status_code == 503
    server.delete(first)
    server.open_game()
    wait_until(lambda: "newGame 2" in server.log.read_text("utf-8"))


def test_abandoned_games_expire_and_spare_instances_end(folder):
    server = Server(folder, "--expire", 0.3)
    fork_server = server.fork_server()
    games = [server.open_game() for _ in range(3)]
    wait_until(lambda: len(fork_server.children()) == 1)
    assert server.post(f"{games[0]}/shot").status_code == 404


def test_served_agent_is_sandboxed(folder):
    if gap := why_not_confined():
        pytest.skip(gap)
    folder.agent("bots/bot.py", f"def newGame(self): open({str(folder.path / 'left.txt')!r}, 'w')")
    assert start_game(serve(folder, "bots/bot.py").url).status_code == 500
    assert not list(folder.path.rglob("left.txt"))


def test_agent_that_cannot_be_served_is_refused_at_once(folder):
    folder.agent("bot.py", top="1 / 0")
    assert "ZeroDivisionError" in folder.run("serve", "bot.py", "--port", 0, code=1).stderr
    assert "served already" in folder.run("serve", "http://agent.invalid", code=2).stderr


def test_same_seed_gives_the_same_fleets(folder):
    def first_grid(seed):
        url = serve(folder, "samples.random_player", "--seed", seed).url
        return start_game(url).json()["grid"]

    assert first_grid(1) == first_grid(1) != first_grid(2)


def test_agent_that_is_killed_from_outside_fails_one_game_and_plays_the_next(folder):
    server = Server(folder)
    with server.game() as post:
        fork_server = server.fork_server()
        agents = fork_server.children()
        fork_server.kill()
        wait_until(lambda: not any(map(is_alive, agents)))
        assert "(crash)" in post("shot").json()["error"]
    with server.game() as post:
        assert post("shot").json() == {"letter": "A", "number": 1}
    assert "Traceback" not in server.log.read_text("utf-8")
