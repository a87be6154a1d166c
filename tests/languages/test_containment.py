"""No program can hang or end a match, and all of its threads are on one clock."""

import pytest

from battlepy import LoadError, Rules
from battlepy.entries.locate import locate
from battlepy.game.record import Ending
from battlepy.game.seat import FaultError
from battlepy.match.opening import open_agent
from battlepy.sandbox import launch
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput
from tests.languages.support import play_puppet, puppet
from tests.support import GAP, PROCESS_KINDS, needs_linux, wait_until

BRISK, PATIENT = Rules(clock=0.2), Rules(clock=20)
KILLED = "more than its 0.2 s, and had to be killed"
EVERYWHERE = {
    "loop": ("clock", KILLED),
    "stubborn_loop": ("clock", KILLED),
    "sleeper": ("clock", KILLED),
    "busy_thread": ("clock", KILLED),
    "brief_threads": ("clock", KILLED),
    "unflushed": ("clock", "it has not flushed it: call fflush(stdout) after each line"),
    "unended": ("clock", "It wrote 'fire 0 0', but did not end the line"),
    "exit": ("crash", "exit code 3"),
    "segfault": ("crash", "a segmentation fault"),
    "hangs_up": ("crash", "its process"),
    "disk_hog": ("crash", "scratch folder passed 64 MiB"),
    "flood": ("protocol", "it wrote 'xxx"),
    "empty_lines": ("protocol", "100 empty lines"),
    "says thinking...": ("protocol", "expected `fire X Y`: it wrote 'thinking...'. (Standard"),
    "says fire 1.5 2": ("protocol", "it wrote 'fire 1.5 2'. (Give two whole numbers"),
    "says ok": ("protocol", "it wrote 'ok'. (Answer each `start`"),
}
CONFINED = {
    "memory_hog": ("crash", "memory limit of 100 MiB"),
    "many_threads": ("crash", "more than 64 threads"),
    "main_thread_ends": ("crash", "its main thread ended"),
    # Neither may pass for a kill from outside, which would leave the match unplayed.
    "hangs_up_without_main_thread": ("crash", ""),
    "kills_itself": ("crash", "a signal that it sent itself"),
}
WAYS = EVERYWHERE | ({} if GAP else CONFINED)


def loses_that_game_and_plays_the_next(way):
    reason, words = WAYS[way]
    lost, played = play_puppet(way, 2, rules=BRISK if reason == "clock" else PATIENT, memory=100)
    assert (lost.winner, lost.forfeit.reason) == (1, reason)
    assert words in lost.forfeit.message
    assert (played.ending, played.faults) == (Ending.SUNK, ())


@pytest.mark.parametrize("way", WAYS)
def test_program_loses_that_game_and_plays_the_next(way):
    loses_that_game_and_plays_the_next(way)


@needs_linux
@pytest.mark.parametrize("way", ["sleeper", "segfault"])
def test_processes_of_macos_build_programs_and_give_the_same_faults(way, monkeypatch):
    monkeypatch.setattr(launch, "_Process", PROCESS_KINDS[-1])
    loses_that_game_and_plays_the_next(way)


def test_crash_comes_with_the_last_that_it_printed():
    assert "last words" in play_puppet("exit")[0].forfeit.traceback


@needs_linux
def test_busy_program_is_not_told_to_flush():
    assert "flush" not in play_puppet("loop", rules=BRISK)[0].forfeit.message


def test_program_that_never_flushes_is_told_so_as_it_loads(monkeypatch):
    monkeypatch.setattr("battlepy.seats.supervisor.LOAD_SECONDS", 1.5)
    with pytest.raises(LoadError, match="has not flushed it") as raised:
        play_puppet("never_flushes")
    assert str(raised.value).startswith("main.c did not start: ")
    assert "expected `ready NAME`, the answer to `start`" in str(raised.value)


@pytest.mark.parametrize("way", ["some_threads", "reserves", "slow_start"])
def test_threads_reserved_memory_and_start_up_cost_nothing(way):
    assert not play_puppet(way, rules=Rules(clock=0.4), memory=100)[0].faults


@needs_linux
def test_thread_that_computes_between_turns_is_charged():
    source = locate(puppet("background"))
    with open_agent(source, AgentOptions(BRISK), 1, CapturedOutput(0)) as seat:
        seat.start()
        seat.turn(None, None)
        with pytest.raises(FaultError) as caught:
            wait_until(lambda: seat.tell(None, None, None))
    assert caught.value.fault.reason == "clock"
