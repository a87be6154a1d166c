"""The mailbox changes no game, loses no wake-up, and gives an agent no hold on the engine."""

import os
import sys
from textwrap import dedent

import pytest

from battlepy import play_match
from battlepy.sandbox import brief_wait, launch
from battlepy.sandbox.brief_wait import RESTING, SHORTEST_REST, BriefWait
from tests.support import PATIENCE, PROCESS_KINDS

FIND_PAGE = """
    import gc, mmap
    (PAGE,) = {x for o in gc.get_objects() for x in gc.get_referents(o) if type(x) is mmap.mmap}
"""


@pytest.mark.parametrize("cores_each", [0, 0.5, 1])
@pytest.mark.parametrize("process", PROCESS_KINDS)
def test_games_are_the_same_however_it_waits(folder, monkeypatch, process, cores_each):
    monkeypatch.setattr(launch, "_Process", process)
    monkeypatch.setattr(brief_wait, "move_apart", lambda pid: cores_each)
    monkeypatch.setattr(brief_wait, "SHORTEST_REST", 20)
    monkeypatch.setattr(brief_wait, "REST_PER_SECOND_LOST", 0)
    methods = """
        def fireShot(self):
            if random.random() < 0.002:
                raise KeyError
            return random.randint(0, 10), random.randint(0, 10)
    """
    folder.agent("bot.py", methods, "import random")
    sandboxed, trusted = (
        [(g.fleets, g.shots, g.winner) for g in play_match("bot", "bot", 6, seed=1, trust=trust)]
        for trust in (False, True)
    )
    assert sandboxed == trusted


def test_no_wake_up_is_lost(folder):
    run = folder.start("-m", "benchmarks.wakeups", 30_000, command=[sys.executable])
    assert "30,000 turns" in run.communicate(timeout=PATIENCE)[0]


def test_agent_cannot_shrink_the_page_under_the_engine(folder):
    """In a process of its own, which a read past the page's end would kill."""
    top = """
        import contextlib, os
        for descriptor in range(64):
            with contextlib.suppress(OSError):
                os.ftruncate(descriptor, 0)
        with contextlib.suppress(BufferError, ValueError, OSError):
            PAGE.resize(1)
    """
    folder.agent("bot.py", top=dedent(FIND_PAGE) + dedent(top))
    assert "forfeit" not in folder.run("battle", "--p1", "bot", "--games", 2).stdout


@pytest.mark.parametrize("filling", [b"\0", b"\1", b"\x80", b"\xff"])
def test_agent_that_scribbles_on_the_page_harms_only_itself(folder, filling):
    methods = f"def gameWon(self): PAGE[:] = {filling} * len(PAGE)\ngameLost = gameWon"
    folder.agent("bot.py", methods, FIND_PAGE)
    games = list(play_match("bot", "samples.random_player", 3, seed=1))
    assert len(games) == 3
    assert [side for game in games for side, _ in game.faults if side] == []


def test_brief_wait_goes_on_only_while_it_pays(monkeypatch):
    monkeypatch.setattr(brief_wait, "move_apart", lambda pid: 1)
    wait = BriefWait(os.getpid())
    wait.try_again()
    for _ in range(100):
        wait.answered += 100
        wait.count_blocked(50e-6)
    assert wait.manner != RESTING
    for _ in range(15):
        wait.count_blocked(1e-3)
    assert wait.manner == RESTING
    wait.try_again()
    wait.count_blocked(1e-3)
    assert (wait.manner, wait.rest > 5 * SHORTEST_REST) == (RESTING, True)
