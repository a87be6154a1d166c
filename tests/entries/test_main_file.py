"""Which file of a folder plays."""

import os

import pytest

from battlepy import LoadError, play_game
from battlepy.entries.gather import gather
from battlepy.entries.locate import locate
from tests.entries.handing_in import BOT, BROKEN, OTHER, notebook, write_all, zipped
from tests.support import SWEEPER, agent_source, symlink

STARTER = {
    "battle.py": "import battlePy",
    "samples/random_player.py": OTHER,
    "samples/improved.py": OTHER,
    "battlepy/pyvenv.cfg": "",
    "battlepy/lib/bot.py": OTHER,
}


@pytest.mark.parametrize(
    ("files", "plays"),
    [
        ({"mybot.py": BOT, "test_mybot.py": "from mybot import Agent\nx = 1"}, "mybot.py"),
        ({"src/bot.py": BOT, "run.py": "from src.bot import Agent\nprint(1)"}, "src/bot.py"),
        ({"bot.py": BOT, "old/bot.py": OTHER, "tests/dummy.py": OTHER}, "bot.py"),
        (STARTER | {"alice/bot.py": BOT}, "alice/bot.py"),
        ({"a.py": BOT, "b.py": OTHER, "__init__.py": "from .b import Agent"}, "__init__.py"),
        ({"v/a.py": BOT, "v/b.py": OTHER, "agent.py": "from v.b import Agent"}, "agent.py"),
        ({"bot.py": "import lib.base\n" + BOT, "lib/base.py": OTHER}, "bot.py"),
        ({"bot.py": BOT, "bot (1).py": BOT, "scratch.py": "def ("}, "bot.py"),
        ({"bot.py": BOT, "bot.ipynb": notebook("%ls", BOT)}, "bot.py"),
        ({"bot.py": BOT, "hand-in.zip": zipped({"bot.py": BOT})}, "bot.py"),
        ({"test_bot.py": BOT}, "test_bot.py"),
        ({"sampler.py": BOT, "old/bot.py": OTHER, "prior.tar.gz": ""}, "sampler.py"),
        ({"bot.py": BOT + "PRIOR = 'bot.json.gz'", "bot.json.gz": ""}, "bot.py"),
        ({"p/bot.py": BOT, "p.zip": zipped({"p/bot.py": BOT})}, "p/bot.py"),
        ({"template.py": "import base\n" + BOT, "base.py": SWEEPER}, "template.py"),
    ],
    ids=lambda value: "+".join(value)[-40:] if isinstance(value, dict) else "",
)
def test_the_authors_file_plays(folder, files, plays):
    write_all(folder.path / "entry", files)
    assert locate("entry/").file == plays


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"src/bot.py": BOT, "template.py": OTHER}, "bot.py"),
        ({"solution.ipynb": notebook(BOT), "starter.py": OTHER}, "solution.ipynb"),
        ({"bot (1).py": BOT, "bot.py": OTHER}, "BOT (1)"),
        ({"bot.ipynb": notebook(BOT), "bot.py": OTHER}, "bot.ipynb"),
        ({"mine.py": SWEEPER, "template.py": OTHER}, "mine.py"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_doubt_is_refused_naming_both_until_main_settles_it(folder, files, main):
    write_all(folder.path / "entry", files)
    with pytest.raises(LoadError, match="--main") as caught:
        locate("entry/")
    assert all(name in str(caught.value) for name in files)
    assert locate("entry/", main).file == next(iter(files))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"bot.py": BROKEN, "old/bot.py": BOT}, "SyntaxError in entry/bot.py, line"),
        ({"bot.py": "def (", "old/bot.py": BOT}, "SyntaxError in entry/bot.py, line 1"),
        ({"bot.py": BROKEN, "v1/bot.py": BOT}, "SyntaxError in entry/bot.py, line"),
        ({"bot.py": BOT.encode("utf-16"), "old/bot.py": BOT}, "UTF-16"),
        ({"bot.py": BOT, "bot (1).zip": "cut short"}, "is damaged"),
        ({"bot.zip": "cut short"}, "entry/bot.zip is damaged"),
        ({"bot.py": BOT, "Bot.py.txt": OTHER}, "Bot.py.txt"),
        ({"old/bot.py": BOT, "final.rar": "packed"}, "final.rar"),
        ({"p/bot.py": BOT, "p.zip": zipped({"bot.py": OTHER})}, "zip./bot.py"),
        ({"a.ipynb": notebook(BOT, "%%writefile foe.py\n" + OTHER)}, "writes foe.py"),
        ({"mine.rar": "packed", "starter.py": BOT}, "mine.rar"),
        ({"mine.zip": zipped({"bot.py": BOT}), "starter.py": OTHER}, "mine/bot.py"),
        (STARTER | {"samples/improved.py": ""}, "no file in entry defines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_other_file_stands_in_for_one_that_cannot_play(folder, files, words):
    write_all(folder.path / "entry", files)
    with pytest.raises(LoadError, match=words):
        locate("entry/")


def test_main_passes_over_an_old_version_or_a_script_of_that_name(folder):
    write_all(folder.path / "entry", {"mine.py": BOT, "old/bot.py": OTHER, "main.py": "print()"})
    assert {locate("entry/", main).file for main in ("bot.py", "main.py")} == {"mine.py"}
    assert locate("entry/", "old/bot.py").file == "old/bot.py"


@pytest.mark.parametrize(
    "command",
    [["tournament", "entry", "samples.follower"], ["score", "entry"], ["battle", "--p1", "entry"]],
    ids=lambda command: command[0],
)
def test_commands_take_main(folder, command):
    write_all(folder.path / "entry", {"src/bot.py": OTHER, "template.py": BOT})
    assert "Other" in folder.run(*command, "--games", 2, "--main", "bot.py").stdout


@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.parametrize("data", ["project/weights.json", "weights.json"])
def test_relative_paths_start_where_the_named_files_are(folder, data, trust):
    bot = agent_source(top="open('weights.json').close()")
    write_all(folder.path / "entry", {"project/bot.py": bot, data: "1"})
    assert not play_game("entry/", "samples.follower", trust=trust).faults


def test_neighbour_in_another_case_is_not_the_module(folder, monkeypatch):
    def ignoring_case(test):
        def find(path, *mode):
            parent, name = os.path.split(path)
            names = os.listdir(parent) if isdir(parent) else []
            return any(
                test(os.path.join(parent, n), *mode) for n in names if n.lower() == name.lower()
            )

        return find

    write_all(folder.path, {"bot.py": "import statistics, helper", "Statistics.py": ""})
    folder.write("helper.py", "")
    isdir = os.path.isdir
    with monkeypatch.context() as patch:
        for module, name in (os, "access"), (os.path, "isfile"), (os.path, "isdir"):
            patch.setattr(module, name, ignoring_case(getattr(module, name)))
        files = locate(str(folder.path / "bot.py")).files
    assert list(map(os.path.basename, files)) == ["bot.py", "helper.py"]


def test_module_is_found_when_the_current_folder_is_spelt_another_way(folder, monkeypatch):
    folder.agent("work/pkg/sub/bot.py")
    if not os.path.exists("WORK"):
        symlink("WORK", "work")
    monkeypatch.chdir("work")
    monkeypatch.setattr(os, "getcwd", lambda: str(folder.path / "WORK"))
    assert locate("pkg.sub.bot").module == "pkg.sub.bot"


def test_main_that_fits_no_entry_is_refused(folder):
    write_all(folder.path / "class", {"ann/mine.py": BOT, "bo/mine.py": BOT, "cy/bot.py": BROKEN})
    assert "named bto.py" in folder.run("tournament", "class", "--main", "bto.py", code=2).stderr
    assert list(gather(["class"], main="Bot.py").disqualified) == ["class/cy"]
