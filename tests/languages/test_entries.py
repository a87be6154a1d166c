"""Which files make a program, as people hand them in."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import LoadError, play_game
from battlepy.entries.gather import gather
from battlepy.entries.locate import locate
from battlepy.entries.source import PythonSource
from battlepy.languages.outline import java_names, outline_of, rust_edition, tokens_of
from battlepy.languages.table import BINARY, LANGUAGES
from battlepy.languages.toolchains import toolchain_for
from tests.entries.handing_in import BOT, write_all, zipped
from tests.languages.support import STARTERS, require, starter
from tests.support import agent_source, needs_posix

C, JS = STARTERS["c"], STARTERS["javascript"]
HELPER = "int count(int n) { return n; }\n"
TOOL = "int main(void) { return 0; }\n"


def plays(spec):
    return not play_game(spec, "samples.follower").faults


@pytest.mark.parametrize(
    "others",
    [
        {"fast.c": HELPER},
        {"tools/make_table.cpp": TOOL, "Makefile": "all:"},
        {"viewer.js": "$(document).on('ready', () => button('fire'))"},
        {"fast": b"\x7fELF ready fleet fire"},
        {"old/bot.c": C},
        {"starter.c": C},
    ],
)
def test_python_entry_with_a_helper_stays_python(folder, others):
    write_all(folder.path / "ann", {"bot.py": BOT} | others)
    assert isinstance(locate("ann"), PythonSource)


@pytest.mark.parametrize(
    ("files", "compiled"),
    [
        ({"bot.c": C, "lib/util.c": HELPER, "train.py": "print(1)"}, ("bot.c", "lib/util.c")),
        ({"bot.c": C, "tool.c": TOOL, "test_bot.c": '#include "bot.c"'}, ("bot.c",)),
        ({"bot.c": '#include "table.c"\n' + C, "table.c": HELPER}, ("bot.c",)),
        ({"bot.c": C, "bot": b"\x7fELF ready fleet fire", "old/bot.c": C + "//"}, ("bot.c",)),
        ({"bot.c": C, "bot (1).c": C, "template.py": BOT}, ("bot.c",)),
        ({"main.js": "import './talk.js'", "talk.js": JS}, ("main.js",)),
        ({"src/main.rs": STARTERS["rust"], "build.rs": "fn main() {}"}, ("src/main.rs",)),
    ],
)
def test_program_is_found_among_other_files(folder, files, compiled):
    write_all(folder.path / "ann", files)
    assert locate("ann").compiled == compiled


def test_two_agents_in_one_entry_are_refused_until_one_is_named(folder):
    write_all(folder.path / "ann", {"bot.py": BOT, "port.c": C})
    with pytest.raises(LoadError, match=r"several files .*ann.bot\.py, ann.port\.c"):
        locate("ann")
    assert [locate("ann", main).file for main in ("bot.py", "port.c")] == ["bot.py", "port.c"]


@pytest.mark.parametrize(
    ("file", "text", "argstring", "neighbour"),
    [
        ("bot.c", '#include "util.h"\n' + C, "", "util.h"),
        ("bot.c", C + 'char *file = "weights.txt";', "", "weights.txt"),
        ("bot.c", C, " file=weights.txt", "weights.txt"),
        ("bot.js", "require('./util');" + JS, "", "util.js"),
    ],
)
def test_one_file_that_names_a_neighbour_is_told_to_use_a_folder(
    folder, file, text, argstring, neighbour
):
    write_all(folder.path, {file: text, neighbour: ""})
    with pytest.raises(LoadError, match=f"names .*{neighbour}, .* together in a folder"):
        locate(file + argstring)


def test_program_is_neither_a_rivals_helper_nor_its_data(folder):
    files = {"ann/bot.c": C, "ann/train.py": "x = 1", "bo.c": C, "bo": b"\x7fELF", "bo.pdf": ""}
    files["cy.py"] = agent_source("name = 'ann'", top="import ann.train")
    files["tidy.js"] = "console.log('the organiser wrote this')"
    write_all(folder.path / "bots", files)
    entries = gather(["bots"])
    assert set(entries.sources) == {"bots/ann", "bots/bo.c", "bots/cy.py"}
    assert list(entries.disqualified) == ["bots/tidy.js"]
    assert len(entries.sources["bots/cy.py"].files) == 1


def test_messy_export_in_many_languages_is_played(folder):
    public = starter("java").replace("class Agent", "package ships;\npublic class Agent")
    package = "package ships;\n" + public.replace("package ships;\n", "")
    reading = starter("c").replace("char line[", 'if (!fopen("p-2.txt", "r")) abort(); char line[')
    windows = ("\ufeff" + starter("c", "Zoë")).replace("\n", "\r\n")
    files = {
        "ann_1_10_bot-1.py": BOT,
        "ann_1_11_fast.c": HELPER,
        "bo_LATE_2_12_bot-3.c": '#include "util.h"\n' + reading,
        "bo_LATE_2_13_util-1.h": "int count(int);",
        "bo_LATE_2_14_p-2.txt": "1",
        "cy_3_15_project.zip": zipped({"p/src/ships/Bot.java": package, "__MACOSX/._Bot.java": ""}),
        "di_4_16_My Bot (1).js": starter("javascript"),
        "ed_5_17_bot.c": C.replace("static int width, height;", "static int width;"),
        "flo_6_18_bot.c": windows,
        "gus_7_19_notes.h": "int count(int);",
    }
    write_all(folder.path, {"export.zip": zipped(files)})
    result = folder.json("tournament", "export.zip", "--games", 2)
    ranked = {each["agent"].partition("/")[2]: each for each in result["standings"]}
    assert set(ranked) == {"ann_1", "bo_2", "cy_3", "di_4", "flo_6"}
    assert ranked["flo_6"]["name"] == "Zoë"
    assert not any(each["forfeits"] for each in ranked.values())
    broken, empty = (each["reason"] for each in result["disqualified"])
    assert "bot.c does not compile: bot.c:12:" in broken
    assert "notes.h" in empty


def test_compilers_error_is_shown_with_its_first_lines(folder):
    folder.write("bot.c", starter("c") + "int broken(void) { return nothing; }\n" * 50)
    errors = folder.run("battle", "--p1", "bot.c", code=1).stderr
    assert "int broken(void) { return nothing; }" in errors
    assert "bot.c does not compile: bot.c:51:" in errors
    assert len(errors.splitlines()) < 25


def test_cpp_goes_with_c_and_headers_in_a_folder_of_their_own(folder):
    require("cpp")
    main = '#include "util.h"\n' + C.replace("rand() % left", "count(rand()) % left")
    files = {"src/main.cpp": main, "src/util.c": '#include "util.h"\n' + HELPER}
    write_all(folder.path / "bot", files | {"include/util.h": "int count(int);"})
    assert plays("bot")


def test_executable_plays_and_one_for_another_machine_is_refused(folder):
    command = [
        toolchain_for(LANGUAGES["c"]).tool,
        folder.write("bot.c", starter("c")),
        "-o",
        BINARY,
    ]
    subprocess.run(command, check=True)
    write_all(folder.path, {"bot.zip": zipped({BINARY: (folder.path / BINARY).read_bytes()})})
    assert plays(BINARY)
    assert plays("bot.zip")
    write_all(folder.path, {"other.exe": b"\x7fELF" + bytes(100)})
    with pytest.raises(LoadError, match="cannot be run on this machine"):
        plays("other.exe")


def test_build_is_kept_until_the_entry_changes(folder):
    folder.env["XDG_CACHE_HOME"] = str(folder.path / ".cache")

    def builds_after_playing(file, name):
        folder.write(file, starter("c", name))
        assert folder.json("battle", "--p1", file, "--games", 1)["players"][0]["name"] == name
        return {(f, f.stat().st_mtime_ns) for f in folder.path.glob(f".cache/**/{BINARY}")}

    first = builds_after_playing("bot.c", "One")
    assert builds_after_playing("moved/bot.c", "One") == first
    assert builds_after_playing("bot.c", "Two") > first


@pytest.mark.parametrize("command", ["tournament", "grade", "score"])
def test_missing_toolchain_is_the_organisers_failure(folder, command):
    write_all(folder.path / "bots", {"ann.py": BOT, "bo.py": BOT, "cy.rs": STARTERS["rust"]})
    folder.env["PATH"] = str(folder.path)
    done = folder.run(command, "bots", code=3)
    assert "there is no rustc on the PATH. Install Rust" in done.stderr
    assert "isqualified" not in done.stdout + done.stderr


@needs_posix
def test_broken_toolchain_is_the_organisers_failure_too(folder):
    folder.write("tools/bin/gcc", '#!/bin/sh\necho gcc 12.2.0\ntest "$1" = --version\n')
    (folder.path / "tools/bin/gcc").chmod(0o700)
    folder.env["PATH"] = str(folder.path / "tools/bin")
    errors = folder.run("battle", "--p1", folder.write("bot.c", C), code=3).stderr
    assert "even the starter fails" in errors


def test_python_agents_import_nothing_of_other_languages(folder):
    folder.agent("ann/bot.py")
    arguments = "-m", "battlepy", "battle", "--p1", "ann", "--p2", folder.agent("bo.py")
    run = folder.start(*arguments, "--games", 1, command=[sys.executable, "-X", "importtime"])
    imported = run.communicate()[1]
    assert "battlepy.seats.sandboxed" in imported
    assert [word for word in imported.split() if "language" in word or "program" in word] == []


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("class A {} public class B { public static void main(String[] a) {} }", ("B", "B")),
        ("package a.b; class A { public class I {} static void main() {} }", ("a.b.A", None)),
        ('/* public class X { */ class A { String s = "}"; void main() {} }', ("A", None)),
        ("record Cell(int x) {} void main() {}", ("file", None)),
    ],
)
def test_java_is_started_at_the_class_that_has_main(folder, code, names):
    assert java_names(folder.write("file.java", code)) == names


def test_rusts_edition_is_the_manifests(folder):
    assert rust_edition(folder.write("Cargo.toml", '[package]\nedition = "2024"\n')) == "2024"
    assert rust_edition(folder.write("Cargo.toml", 'edition = "2021 -Clinker=x"')) == "2021"


_PARTS = ['"', "'", "`", "\\", "/*", "*/", "//", "\n", "{", "}", "class A", "void main(", "\0"]


@given(st.lists(st.sampled_from(_PARTS) | st.text(max_size=2), max_size=30).map("".join))
def test_any_source_can_be_outlined_and_a_comment_changes_nothing(tmp_path_factory, text):
    file = tmp_path_factory.getbasetemp() / "fuzzed"

    def read(content):
        file.write_text(content, "utf-8")
        languages = LANGUAGES["java"], LANGUAGES["javascript"]
        outlines = [(outline_of(file, each), tokens_of(file, each)) for each in languages]
        return outlines, java_names(file)

    assert read(f"/* class B {{ void main( */ {text}") == read(f" {text}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_java_plays_as_windows_saves_it(folder, encoding):
    text = f"// Écrit par Zoé\n{starter('java', 'Zoé')}".replace("\n", "\r\n")
    write_all(folder.path, {"Bot.java": text.encode(encoding)})
    assert folder.json("battle", "--p1", "Bot.java", "--games", 1)["players"][0]["name"] == "Zoé"
    assert (folder.path / "Bot.java").read_bytes() == text.encode(encoding)


def test_source_in_utf16_is_told_how_to_be_saved(folder):
    write_all(folder.path, {"bot.c": starter("c").encode("utf-16")})
    with pytest.raises(LoadError, match=r"bot\.c is saved as UTF-16\. Save it as UTF-8"):
        plays("bot.c")


def test_java_file_may_be_named_after_a_class_that_it_uses(folder):
    folder.write("Random.java", starter("java"))
    assert plays("Random.java")
