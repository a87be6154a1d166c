"""No agent can hang or end a match."""

import sys

import pytest

from battlepy import LoadError, Rules, play_game, play_match
from battlepy.game.record import Ending
from battlepy.sandbox import launch
from tests.support import PROCESS_KINDS, ROOT, needs_confinement, needs_linux

MISBEHAVING = ROOT / "tests" / "misbehaving"
BRISK = Rules(clock=0.3)
EVEN_IN_PROCESS = {
    "loop": ("clock", "GameClockViolationException in loop.py, line"),
    "sleeper": ("clock", "GameClockViolationException in sleeper.py, line 8"),
    "quitter": ("exception", "SystemExit in quitter.py, line 8"),
    "interrupter": ("exception", "KeyboardInterrupt"),
    "recursion": ("exception", "RecursionError"),
    "smuggler": ("forbidden_module", "line 9: agents may not import inspect"),
    "unprintable": ("exception", "cannot be put into words"),
}
IN_THE_SANDBOX = EVEN_IN_PROCESS | {
    "stubborn_loop": ("clock", "GameClockViolationException in stubborn_loop.py, line"),
    "endless_c_call": ("clock", "GameClockViolationException in endless_c_call.py, line 6"),
    "hard_exit": ("crash", "exit code 3"),
    "segfault": ("crash", "segfault.py, line 8: its process died of a segmentation fault"),
    "asker": ("exception", "no keyboard"),
    "memory_hog": ("crash", "memory limit of 64 MiB"),
    "garbage": ("crash", "no move on the engine's channel"),
    "flood": ("crash", "no move on the engine's channel"),
    "half_note": ("crash", "no move on the engine's channel"),
    "channel_closer": ("crash", "its process"),
    "map_hog": ("crash", "scratch folder passed 64 MiB"),
    "disk_hog": ("crash", "scratch folder passed 64 MiB"),
}
if sys.platform == "win32":
    IN_THE_SANDBOX["endless_c_call"] = "clock", "more than its 0.3 s, and had to be killed"
    # There, ctypes turns a bad address into an exception.
    IN_THE_SANDBOX["segfault"] = "exception", "OSError in segfault.py, line 8"
UNSEEN = {"linux": [], "win32": ["map_hog"]}.get(
    sys.platform, ["map_hog", "disk_hog", "memory_hog"]
)
"""Only Linux shows the deleted files that a process holds, and macOS has no memory limit."""


def loses_that_game_and_plays_the_next(name, reason, words, **options):
    agent = str(MISBEHAVING / f"{name}.py")
    lost, played = play_match(agent, "samples.random_player", 2, rules=BRISK, **options)
    assert (lost.winner, lost.forfeit.reason) == (1, reason)
    assert words in lost.forfeit.message
    assert (played.ending, played.faults) == (Ending.SUNK, ())


def test_every_fixture_is_tried():
    assert {file.stem for file in MISBEHAVING.glob("[!_]*.py")} == set(IN_THE_SANDBOX)


@pytest.mark.parametrize("name", [name for name in IN_THE_SANDBOX if name not in UNSEEN])
def test_sandboxed_agent_loses_that_game_and_plays_the_next(name):
    options = {"memory": 64} if name == "memory_hog" else {}
    loses_that_game_and_plays_the_next(name, *IN_THE_SANDBOX[name], **options)


@needs_linux
@pytest.mark.parametrize(
    "code",
    [
        "hoard = b'x' * 2**27",
        "hoard = mmap.mmap(-1, 2**27, mmap.MAP_PRIVATE); hoard[::4096] = b'x' * 2**15",
        "hoard = mmap.mmap(-1, 2**34, mmap.MAP_PRIVATE)",
    ],
)
def test_memory_that_is_used_or_absurd_is_refused_at_its_line(folder, code):
    folder.agent("bot.py", f"def fireShot(self): {code}; time.sleep(60)", "import mmap, time")
    fault = play_game("bot", "samples.follower", rules=Rules(clock=30), memory=64).forfeit
    assert fault.reason == "crash"
    assert "memory limit of 64 MiB" in fault.message
    assert "hoard = " in fault.traceback


@needs_confinement
def test_shared_memory_which_could_be_kept_out_of_the_count_is_refused(folder):
    folder.agent("bot.py", "def fireShot(self): mmap.mmap(-1, 4096)", "import mmap")
    assert "The sandbox refused this" in play_game("bot", "samples.follower").forfeit.message


@needs_linux
def test_memory_that_is_only_reserved_is_free_as_pytorch_needs(folder):
    top = "import mmap, time\nroom = mmap.mmap(-1, 2**31, mmap.MAP_PRIVATE)\ntime.sleep(0.1)"
    assert not play_game(folder.agent("bot.py", top=top), "samples.follower", memory=64).faults


@pytest.mark.parametrize("name", EVEN_IN_PROCESS)
def test_trusted_agent_loses_that_game_and_plays_the_next(name):
    loses_that_game_and_plays_the_next(name, *EVEN_IN_PROCESS[name], trust=True)


@needs_linux
@pytest.mark.parametrize("name", ["sleeper", "endless_c_call", "hard_exit", "segfault"])
def test_processes_of_macos_give_the_same_faults(name, monkeypatch):
    monkeypatch.setattr(launch, "_Process", PROCESS_KINDS[-1])
    loses_that_game_and_plays_the_next(name, *IN_THE_SANDBOX[name])


@pytest.mark.parametrize("trust", [False, True])
def test_clock_adds_up_all_hooks_of_a_game_and_time_left_shows_it(folder, capsys, trust):
    methods = """
        def shotMissed(self, shot):
            time.sleep(0.03)
            print(self.timeLeft)
    """
    folder.agent("bot.py", methods, top="import time")
    game = play_game("bot", "samples.random_player", rules=BRISK, trust=trust)
    assert game.forfeit.reason == "clock"
    left = list(map(float, capsys.readouterr().err.split()[1::2]))
    # Each sleep is charged, but for any of it that is excused as somebody's wait for a core.
    assert 0 <= min(left) <= max(left) < BRISK.clock - 0.01
    assert left[-1] < 0.1
    assert len(left) >= 8


def test_loading_is_off_the_clock(folder):
    folder.agent("bot.py", "def initPlayer(self): time.sleep(0.5)", top="import time")
    assert not play_game("bot", "samples.follower", rules=BRISK).faults


def test_agent_that_never_finishes_loading_is_refused(folder):
    folder.write("bot.py", "import time; time.sleep(3600)")
    with pytest.raises(LoadError, match=r"bot.py, line 1: it used more than its 10 s"):
        play_game("bot", "samples.follower")


@needs_linux
def test_cpu_burnt_between_turns_is_charged(folder):
    methods = """
        def newGame(self):
            super().newGame()
            burn()
            signal.signal(signal.SIGALRM, burn)
            signal.setitimer(signal.ITIMER_REAL, 0.02)
    """
    top = """
        import signal, time
        def burn(*_):
            end = time.process_time() + 0.3
            while time.process_time() < end: pass
    """
    folder.agent("burner.py", methods, top)
    folder.agent("slow.py", "def newGame(self): super().newGame(); time.sleep(0.35)", "import time")
    game = play_game("burner", "slow", rules=Rules(clock=0.5))
    assert (game.winner, game.forfeit.reason) == (1, "clock")
