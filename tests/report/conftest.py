import pytest
from playwright.sync_api import expect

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


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    with Folder(tmp_path_factory.mktemp("report")) as folder:
        folder.agent("rude.py", RUDE)
        folder.write("broken.py", "def (")
        agents = "rude", "samples.hunt_target", "samples.random_player", "broken.py"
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
