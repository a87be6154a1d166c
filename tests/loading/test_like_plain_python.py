"""What Python itself would load, and the working copy in which a sandboxed agent finds it."""

import importlib
import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
from fractions import Fraction

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import LoadError, play_game, play_match
from battlepy.entries.pickles import pickled_modules
from battlepy.sandbox.scratch import LARGEST_COPY, SCRATCH_BYTES, SCRATCH_ENTRIES
from tests.loading.test_loading import both_seats, printed

FAST = """
    #include <Python.h>
    static int run(PyObject *module) { return PyModule_AddIntConstant(module, "ANSWER", 42); }
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, run}, {0, NULL}};
    static PyModuleDef fast = {PyModuleDef_HEAD_INIT, "fast", .m_slots = slots};
    PyMODINIT_FUNC PyInit_fast(void) { return PyModuleDef_Init(&fast); }
"""


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs a C compiler")
def test_compiled_module_beside_the_agent_loads(folder, capsys):
    code, headers = folder.write("fast.c", FAST), sysconfig.get_path("include")
    folder.agent("alice/bot.py", top="import fast; print(fast.ANSWER)")
    command = ["cc", "-shared", "-fPIC", "-I", headers, code, "-o", "alice/fast.so"]
    subprocess.run(command, check=True, timeout=120)
    for spec, trust in (("alice/bot.py", False), ("alice/", False), ("alice/bot.py", True)):
        assert printed(capsys, spec, trust=trust) == ["42"]


@both_seats
@pytest.mark.parametrize("spec", ["alice/", "alice/bot.py"])
def test_library_finds_the_class_that_a_pickle_names(folder, capsys, monkeypatch, spec, trust):
    folder.write("alice/tables.py", "class Table: size = 7")
    with monkeypatch.context() as patch:
        patch.syspath_prepend("alice")
        numpy.save("alice/table.npy", [importlib.import_module("tables").Table()])
        del sys.modules["tables"]
    top = "import numpy; print(numpy.load('table.npy', allow_pickle=True)[0].size)"
    folder.agent("alice/bot.py", top=top)
    assert printed(capsys, spec, trust=trust) == ["7"]
    assert "tables" not in sys.modules


@given(st.integers(0, pickle.HIGHEST_PROTOCOL), st.lists(st.text() | st.integers() | st.binary()))
def test_pickle_of_any_protocol_names_its_modules(tmp_path_factory, protocol, around):
    file = tmp_path_factory.getbasetemp() / "data.pkl"
    file.write_bytes(pickle.dumps([around, Fraction(1, 3), around], protocol))
    assert "fractions" in pickled_modules(str(file))


@pytest.mark.parametrize(
    "line",
    [
        "import importlib, kit.a; importlib.reload(kit.a); X = kit.a.X",
        "import importlib.resources as r; X = r.files('kit').joinpath('a.py').read_text()[4:]",
        "import pkgutil, kit; X = 41 + len(list(pkgutil.iter_modules(kit.__path__)))",
        "import sys; sys.path.append('kit'); from a import X",
        "import sys; sys.path.append('more.zip'); from a import X",
    ],
)
def test_the_rest_of_the_import_system_works(folder, capsys, line):
    folder.write("alice/kit/a.py", "X = 42")
    shutil.make_archive("alice/more", "zip", "alice/kit")
    folder.agent("alice/bot.py", top=f"{line}; print(X)")
    assert printed(capsys, "alice/") == ["42"]


@both_seats
@pytest.mark.parametrize("name", ["json", "fractions", "test"])
def test_helper_named_like_a_standard_module_is_the_agents_alone(folder, capsys, name, trust):
    folder.write("state.py", "")
    folder.write(f"{name}.py", "from . import state")
    top = f"import {name}, state, statistics; print({name}.state is state, statistics.mean([1, 3]))"
    folder.agent("bot.py", top=top)
    assert printed(capsys, "bot", trust=trust) == ["True 2"]


@both_seats
@pytest.mark.parametrize("file", ["random.py", "code.py"])
def test_agent_named_like_a_standard_module_loads(folder, capsys, file, trust):
    folder.agent(file, top="import random; print(random.choice([1]))")
    assert printed(capsys, file, trust=trust) == ["1"]


@both_seats
@pytest.mark.parametrize(
    "line",
    [
        "import helper",
        "__import__('threading')",
        "import importlib; importlib.import_module('threading')",
        "exec('import threading')",
    ],
)
def test_ban_holds_for_every_way_to_import(folder, line, trust):
    folder.write("helper.py", "import threading")
    folder.agent("bot.py", top=line)
    with pytest.raises(LoadError, match="may not import threading"):
        play_game("bot", "samples.follower", trust=trust)


def test_battle_says_what_was_dropped_and_trust_keeps_it(folder):
    top = """
        import logging
        logging.basicConfig(filename="bot.log")
        print(open("data/count.txt").read())
        with open("data/count.txt", "a") as file:
            file.write("I")
    """
    count = folder.path / folder.write("alice/data/count.txt", "I")
    folder.agent("alice/bot.py", top=top)
    battle = "battle", "--p1", "alice/", "--games", 1
    done = folder.run(*battle, "--p2", "alice/")
    assert [line.split()[-1] for line in done.stderr.splitlines()] == ["I", "I"]
    assert "it wrote bot.log, data/count.txt in a copy" in done.stdout
    assert "--trust" in done.stdout
    assert (count.read_text(), sorted(os.listdir("alice"))) == ("I", ["bot.py", "data"])
    assert "it wrote" not in folder.run(*battle, "--trust").stdout
    assert count.read_text() == "II"
    assert os.path.exists("alice/bot.log")


@pytest.mark.parametrize("spec", ["alice/", "alice/bot.py"])
def test_folder_with_no_files_is_there_to_write_in(folder, spec):
    folder.write("alice/out/logs/.gitkeep", "")
    folder.agent("alice/bot.py", top="open('out/logs/bot.log', 'w').close()")
    assert not play_game(spec, "samples.follower").faults


def test_each_new_process_gets_the_files_as_they_were_admitted(folder):
    methods = "def fireShot(self): open(__file__, 'w').close(); os._exit(3)"
    folder.agent("bot.py", methods, top="import os")
    messages = [game.forfeit.message for game in play_match("bot", "samples.follower", 2)]
    assert all("exit code 3" in message for message in messages)


def test_only_what_it_writes_counts_against_the_cap(folder):
    for number in range(SCRATCH_ENTRIES + 1):
        folder.write(f"alice/data/{number}", "")
    with open("alice/weights.bin", "wb") as weights:
        weights.truncate(SCRATCH_BYTES + LARGEST_COPY)
    top = """
        import time
        open("bot.log", "w").close()
        assert open("weights.bin", "rb").read(1) == bytes(1)
        time.sleep(0.3)
    """
    folder.agent("alice/bot.py", top=top)
    assert not play_game("alice/", "samples.follower").faults


def test_growing_its_own_files_counts_against_the_cap(folder):
    methods = f"""
        def fireShot(self):
            for name in ("a.bin", "b.bin"):
                open(name, "r+b").truncate({SCRATCH_BYTES})
            time.sleep(60)
    """
    for name in ("a.bin", "b.bin"):
        folder.write(name, "")
    folder.agent("bot.py", methods, top="import time")
    assert "scratch folder passed" in play_game("bot", "samples.follower").forfeit.message


@pytest.mark.parametrize(
    "look", ["open(name)", "pathlib.Path(name).exists()", "importlib.import_module(name[:-3])"]
)
def test_looking_for_a_neighbour_that_was_left_out_stops_the_load(folder, look):
    top = f"""
        import importlib, pathlib
        name = "yp.roirp"[::-1]
        try:
            {look}
        except:
            pass
    """
    folder.agent("bot.py", top=top)
    assert not play_game("bot", "samples.follower").faults
    folder.write("prior.py", "")
    with pytest.raises(LoadError, match=r"bot\.py, line 5: prior\.py lies beside .* folder of its"):
        play_game("bot", "samples.follower")


def test_file_of_its_own_opens_by_its_full_path(folder, capsys):
    weights = folder.path / folder.write("weights.txt", "7")
    folder.agent("bot.py", "def initPlayer(self, argstring): print(open(argstring).read())")
    assert printed(capsys, f"bot {weights}") == ["7"]


def test_trusted_agents_play_in_their_folder_only_if_they_share_one(folder, capsys):
    for name in ("alice/a.py", "alice/b.py", "bob/b.py"):
        folder.agent(name, top="import os; print(os.path.basename(os.getcwd()))")
    assert printed(capsys, "alice/a.py", "alice/b.py", trust=True) == ["alice"] * 2
    assert printed(capsys, "alice/a.py", "bob/b.py", trust=True) == [folder.path.name] * 2
    assert os.getcwd() == str(folder.path)
