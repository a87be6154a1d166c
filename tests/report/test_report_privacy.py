import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy.entries.source import Person
from battlepy.match.lineup import Entrant
from battlepy.report.html.people import PeopleRedactor
from battlepy.report.html.privacy import Redactor, Spec
from tests.report.test_report import figures_in, page_of
from tests.support import ROOT, agent_source

BOB = Spec("my entries/bob", "", "/home/jo/course/my entries/bob")


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("samples.density", "samples.density"),
        ("/home/Jo Smith/my bots/a.py fast", "a.py fast"),
        ("../entries - 2027/bob/", "bob"),
        ("/srv/x y/dave deep mode", "dave deep mode"),
        ("C:\\Users\\Jo\\e.py", "e.py"),
        ("mybot /home/jo/weights.bin", "mybot …/weights.bin"),
        ("bots/my.py data/weights.bin", "my.py data/weights.bin"),
        ("mybot --from=/home/jo", "mybot --from=…"),
        ("mybot db=https://jo:secret@db.test/x", "mybot db=https://db.test"),
        ("https://jo:secret@bots.test:8443/key/abc?token=1", "https://bots.test:8443"),
        ("http://jo:12/34@bots.test", "http://…"),
    ],
)
def test_a_spec_that_was_saved_whole_loses_its_folders_and_secrets(given, shown):
    spec = Spec.unparted(given)
    assert Redactor([spec]).spec(spec) == shown


def test_an_argstring_is_kept_whole():
    spec = Spec.of(Entrant("bob 1/2", "", "", "my entries/bob 1/2", "1/2", "bot.py", BOB.folder))
    assert Redactor([spec]).spec(spec) == "bob 1/2"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("no file in my entries/bob defines it", "no file in bob defines it"),
        ("no file in course/my entries/bob.", "no file in bob."),
        ("'/home/jo/course/my entries/bob/data/w.json'", "'data/w.json'"),
        ("'/home/jo/.cache/w.json'", "'…/.cache/w.json'"),
        ("home is PosixPath('/home/jo')", "home is PosixPath('…')"),
        ("'C:\\\\Users\\\\Jo\\\\x.dat'", "'x.dat'"),
        ("/srv/Jo O'Neil/late/eve has several files", "eve has several files"),
        ("POST https://bots.test/key/abc/games: refused", "POST https://bots.test: refused"),
        ("bots.test/key/abc", "bots.test"),
        ("Cannot POST /key/abc/games", "Cannot POST …/games"),
    ],
)
def test_a_message_loses_the_folders_and_urls_that_the_run_was_given(text, shown):
    others = "C:\\Users\\Jo\\e.py", "../late/eve", "https://Bots.test:443/key/abc"
    assert Redactor([BOB, *map(Spec.unparted, others)]).text(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        *("Red/Green/Blue", "No such file: 'data/weights.json'", "/dev/null", "/home/joanna/x"),
        *("https://docs.test/a/b", "1/2 and a / b", "</script><br/>", "'\\n'", "bob/ann"),
    ],
)
def test_all_other_text_is_left_alone(text):
    assert Redactor([BOB]).text(text) == text


folders = st.lists(
    st.from_regex(r"§[a-zé.('-]{0,4}( §[a-z]{1,3}){0,2}", fullmatch=True), min_size=1
)


@given(
    folders,
    st.sampled_from(["/", "~/", "../", "C:/", ""]),
    st.sampled_from(["{}", "in {}, line 3", "open('{}')", "x={}", "({})", "a\n{}"]),
)
def test_no_folder_of_a_spec_survives(parts, root, setting):
    path = root + "/".join(parts) + "/bot.py"
    redactor = Redactor([Spec.unparted(path)])
    assert redactor.text(setting.format(path)) == setting.format("bot.py")
    assert redactor.spec(Spec.unparted(path)) == "bot.py"


odd = st.lists(st.sampled_from([*"/\\ :@.'a~=?[", "http://", ".py"])).map("".join)


@given(odd, odd)
def test_no_spec_harms_text_that_it_has_no_part_in(given, folder):
    spec = Spec.unparted(given)._replace(folder=folder)
    redactor = Redactor([spec])
    assert redactor.spec(spec)
    assert redactor.text(f"Red/Green {given} {folder}").startswith("Red/Green ")


def test_a_file_of_format_1_keeps_its_folders_to_itself(folder):
    shutil.copy(ROOT / "tests/saved/format-1.db", "old.db")
    page = page_of("old.db")
    assert "bots/" not in page
    assert "wild.py" in page
    assert "ValueError in wild.py, line 22: sore loser" in figures_in(page)["messages"]


CAROLINE, ZOE = Person("smithcaroline", "48213"), Person("Zoë van Dijk", "7")


@pytest.mark.parametrize(
    ("author", "text", "shown"),
    [
        (CAROLINE, "KeyError in smithcaroline_48213_9_bot.py, line 7", "KeyError in ….py, line 7"),
        (CAROLINE, "no CarolineBot in smith.py or s7654321.py", "no … in ….py or ….py"),
        (CAROLINE, "'data/weights.json' has 100000 rows", "'data/weights.json' has 100000 rows"),
        (ZOE, "ZOE_final.py, by Zoe\u0308, line 7", "….py, by …, line 7"),
        (ZOE, "copied from Caroline Smith (48213)", "copied from … … (…)"),
        (None, "van Dijk, Zoë", "… …, …"),
        (None, "a van", "a van"),
    ],
)
def test_a_message_loses_the_people_of_an_export(author, text, shown):
    assert PeopleRedactor([CAROLINE, ZOE]).text(text, author) == shown


@pytest.mark.parametrize(
    "form",
    [
        "{last}{first}_{number}_9{number}_{file}",
        "{first} {last}_{number}_assignsubmission_file/{file}",
    ],
)
def test_nobody_from_an_export_reaches_the_page_and_aliases_last(folder, form):
    def hand_in(first, last, number, file, text):
        name = form.format(first=first, last=last, number=number, file=file)
        folder.write(f"week one/{name}", text)

    def publish():
        options = "--games", 2, "--seed", 1, "--jobs", 1, "--save", "r.db", "--report", "r.html"
        folder.run("tournament", folder.path / "week one", *options)
        page = (folder.path / "r.html").read_text("utf-8")
        return page, {agent["name"]: agent["alias"] for agent in figures_in(page)["agents"]}

    def named(name):
        return agent_source(f"def initPlayer(self): self.name = {name!r}")

    failing = agent_source('def fireShot(self): raise KeyError(__file__, __name__, "data/w.json")')
    hand_in("wanda", "quist", 48213, "QuistBot.py", failing)
    hand_in("ximena", "ruiz", 48214, "bot.py", named("Ximena's fleet"))
    hand_in("yusuf", "okafor", 48215, "bot.py", named("Red/Green/Blue"))
    hand_in("zelda", "novak", 48216, "novak_zelda.py", "def (")
    hand_in("ulrike", "brandt", 48217, "Ulrike Brandt essay.pdf", "%PDF")
    page, aliases = publish()
    private = r"wanda|quist|ximena|ruiz|yusuf|okafor|zelda|novak|ulrike|brandt|\b9?4821\d\b"
    assert re.findall(private, page.lower()) == []
    assert {name for name, alias in aliases.items() if name != f"Entry {alias}"} == {
        "Red/Green/Blue"
    }
    assert "week one" not in page
    assert "2 disqualified entries" in page
    assert "data/w.json" in figures_in(page)["messages"][0]
    hand_in("abel", "aaron", 48000, "bot.py", named("Late"))
    assert publish()[1].items() > aliases.items()


def test_organiser_is_told_who_goes_by_an_alias(folder):
    for number, who, name in (101, "leeann", "Ann's"), (102, "wujo", "Twin"), (103, "ngal", "Twin"):
        folder.write(f"class/{who}_{number}_9{number}_bot.py", agent_source(f"name = {name!r}"))
    folder.write("class/diazbo_104_9104_bot.py", agent_source("name = 'Kraken'"))
    done = folder.run("tournament", "class", "--games", 2, "--report", "r.html")
    called = dict(re.findall(r"In the report, class.(\w+) is called (.*)", done.stderr))
    assert sorted(called) == ["leeann_101", "ngal_103", "wujo_102"]
    page = (folder.path / "r.html").read_text("utf-8")
    assert all(label in page for label in called.values())
