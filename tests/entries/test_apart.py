"""An entry gets its own files and shared modules, and nothing else."""

import os

import pytest

from battlepy.entries.gather import gather
from tests.entries.handing_in import BOT, write_all, zipped
from tests.support import needs_posix


def files_of(source):
    return {os.path.relpath(file) for file in source.files}


@pytest.mark.parametrize("trust", [[], ["--trust"]], ids=["sandboxed", "trusted"])
def test_entries_share_helpers_but_not_each_others_code(folder, trust):
    files = {"helper.py": "import deeper", "deeper.py": "", "lib/tools.py": "", "rival.py": BOT}
    files |= {"sub/bot.py": "import helper\n" + BOT, "sub/secret.py": ""}
    files |= {"packed.zip": zipped({"bot.py": "import helper\n" + BOT})}
    files |= {"fair.py": "from lib import tools; import helper; NAME = 'sub'\n" + BOT}
    files |= {"heir.py": "from rival import Agent", "spy.py": "import sub.secret\n" + BOT}
    files |= {"copy_cat.py": "import rival\n" + BOT}
    write_all(folder.path / "e", files)
    result = folder.json("tournament", "e", "--games", 2, *trust)
    reasons = {entry["agent"]: entry["reason"] for entry in result["disqualified"]}
    assert {s["id"] for s in result["standings"]} == {"rival.py", "sub", "packed.zip", "fair.py"}
    assert set(reasons) == {"e/heir.py", "e/spy.py", "e/copy_cat.py"}
    assert "another entry" in reasons["e/heir.py"]


@pytest.mark.parametrize("name", ["'grades.csv'", "f'prior_{1}.json'", "'books'", "'sub/w.txt'"])
def test_lone_file_that_names_data_is_told_to_use_a_subfolder(folder, name):
    data = dict.fromkeys(["grades.csv", "prior_1.json", "books/a.txt", "sub/w.txt"], "")
    write_all(folder.path / "e", data | {"a.py": f"X = {name}\n{BOT}", "sub/bot.py": BOT})
    assert "subfolder" in gather(["e"]).disqualified["e/a.py"]


def test_broken_entry_is_listed_even_if_a_rival_mentions_or_imports_it(folder):
    files = {"a.py": "RIVALS = 'bob', 'cleo.py'\nimport dev\n" + BOT, "bob/bot.py": "X = 1"}
    write_all(folder.path / "e", files | {"cleo.py": "def (", "dev.py": "class Agent("})
    entries = gather(["e"])
    assert list(entries.disqualified) == ["e/bob", "e/cleo.py", "e/dev.py"]
    assert files_of(entries.sources["e/a.py"]) == {"e/a.py"}


def test_named_agents_import_each_other_but_get_nothing_of_an_entrys_folder(folder):
    files = {"a.py": "import b, sub.bot; X = 'sub', 'sub/w.txt'\n" + BOT, "b.py": BOT}
    write_all(folder.path / "e", files | {"sub/bot.py": BOT, "sub/w.txt": ""})
    entries = gather(["e/a.py", "e/b.py", "e/sub"])
    assert files_of(entries.sources["e/a.py"]) == {"e/a.py", "e/b.py"}


@needs_posix
def test_pipes_devices_and_links_block_nothing(folder):
    write_all(folder.path / "e", {"a.py": "X = 'pipe'\n" + BOT, "b/bot.py": BOT})
    for name in ("pipe.py", "pipe", "pipe.zip", "pipe.ipynb", "b/pipe.py", "b/pipe.zip"):
        os.mkfifo(f"e/{name}")
    for name, target in {"loop.py": "loop.py", "null.py": os.devnull, "b/up": ".."}.items():
        os.symlink(target, f"e/{name}")
    entries = gather(["e"])
    assert [files_of(source) for source in entries.sources.values()] == [{"e/a.py"}, {"e/b/bot.py"}]
    assert list(entries.disqualified) == ["e/loop.py", "e/null.py", "e/pipe.ipynb", "e/pipe.py"]


@pytest.mark.parametrize("finding", ["Path(__file__).with_suffix('.json')", "glob('ann*')"])
def test_lone_file_that_would_play_without_its_data_is_disqualified(folder, finding):
    write_all(folder.path / "class", {"ann.py": f"{BOT}\nDATA = {finding}", "ann.json": "1"})
    assert "names ann.json" in gather(["class"]).disqualified["class/ann.py"]
