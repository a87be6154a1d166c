"""Exports, zips and notebooks."""

import csv
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy import LoadError, play_game
from battlepy.entries.exports import submissions_among
from battlepy.entries.gather import gather
from battlepy.entries.locate import locate
from tests.entries.handing_in import BOT, BROKEN, OTHER, notebook, write_all, zipped
from tests.support import agent_source

NEEDY = agent_source("name = helper.NAME + open('w.txt').read()", top="import helper")
CANVAS = {
    "leeann_LATE_101_5001_bot-1.py": BROKEN,
    "leeann_LATE_101_5002_bot-2.py": NEEDY,
    "leeann_LATE_101_5003_helper-1.py": "from utils.names import NAME",
    "leeann_LATE_101_5008_utils.zip": zipped({"utils/names.py": "NAME = 'Ann'"}),
    "leeann_LATE_101_5004_w-1.txt": "!",
    "müllerzoë_102_5005_project.zip": zipped(
        {
            "My Project/inner.zip": zipped({"src\\bot (1).py": BOT}),
            "My Project/env/pyvenv.cfg": "",
            "My Project/env/lib/other.py": OTHER,
            "__MACOSX/My Project/._bot.py": "junk",
        }
    ),
    "ngbo_103_5006_Untitled.ipynb": notebook(
        "try:\n    import battlepy\nexcept ImportError:\n    !pip list",
        "%%bash\nls -l | wc",
        "%%time\n" + OTHER,
    ),
    "ohcy_104_5007_report.pdf": "%PDF",
    "pitdi_105_link.html": "<html>",
}


def test_canvas_export_ranks_or_disqualifies_everyone(folder):
    write_all(folder.path, {"submissions.zip": zipped(CANVAS)})
    result = folder.json("tournament", "submissions.zip", "--games", 2, "--csv", "out.csv")
    assert {(s["id"], s["student"], s["name"], s["file"]) for s in result["standings"]} == {
        ("101", "leeann", "Ann!", "bot.py"),
        ("102", "müllerzoë", "Agent", "My Project/inner/src/bot (1).py"),
        ("103", "ngbo", "Other", "Untitled.ipynb"),
    }
    rows = csv.DictReader((folder.path / "out.csv").read_text("utf-8-sig").splitlines())
    reasons = {row["id"]: row["disqualified"] for row in rows}
    assert sorted(reasons) == ["101", "102", "103", "104", "105"]
    assert "report.pdf" in reasons["104"]
    assert "lost" in folder.run("tournament", "--csv", "submissions.zip", code=2).stderr


def test_export_is_the_same_zipped_wrapped_or_unpacked(folder):
    write_all(folder.path / "unpacked", CANVAS)
    write_all(folder.path, {"wrapped.zip": zipped({"week 1/all.zip": zipped(CANVAS)})})

    def entrants(spec):
        entries = gather([spec])
        entries.freeze(trust=False)
        return {source.id: source.fingerprint for source in entries.sources.values()}

    assert entrants("unpacked") == entrants("wrapped.zip")
    assert len(entrants("unpacked")) == 3


def test_moodle_export_in_folders_or_flat(folder):
    files = {
        "Ann Lee_11_assignsubmission_file/bot.py": BOT,
        "Ann Lee_11_assignsubmission_onlinetext/onlinetext.html": "Sorry!",
        "Bo Ng_12_assignsubmission_file_/work.zip": zipped({"bot.py": BOT, "starter.py": OTHER}),
        "Participant_13_assignsubmission_file_bot.py": "import helper\n" + BOT,
        "Participant_13_assignsubmission_file_helper.py": "",
        "Cy Oh_14_assignsubmission_onlinetext/onlinetext.html": "def fireShot",
    }
    write_all(folder.path / "class", files)
    entries = gather(["class"], main="bot.py")
    assert {s.id: len(s.files) for s in entries.sources.values()} == {"11": 2, "12": 2, "13": 2}
    assert [entries.people[spec] for spec in entries.disqualified] == [("Cy Oh", "14")]


def test_everyone_in_a_plain_folder_appears_under_their_own_name(folder):
    files = {"ann/work/bot.py": BOT, "bo.zip": zipped({"bot.py": BOT}), "cy.ipynb": notebook(BOT)}
    files |= {"di/essay.pdf": "", "ed.pdf": "", "flo.rar": "", "bot_1_2_final.py": BOT}
    files |= {"ann.zip": zipped({"work/bot.py": BOT}), "bot_1_2_final.pdf": "", "grades.csv": ""}
    files |= {"~$marks.docx": "Word has it open"}
    write_all(folder.path / "class", files)
    result = folder.json("tournament", "class", "--games", 2)
    assert {s["name"] for s in result["standings"]} == {"ann", "bo", "cy", "bot_1_2_final"}
    barred = [entry["agent"] for entry in result["disqualified"]]
    assert barred == ["class/di", "class/ed.pdf", "class/flo.rar"]


@pytest.mark.parametrize("trust", [False, True])
def test_zip_and_notebook_play_when_named(folder, trust):
    parts = {"helper (1).py": "NAME = 'x'", "w.txt": "!"}
    write_all(folder.path, {"a.zip": zipped(parts | {"bot.py": NEEDY})})
    write_all(folder.path, {"b.ipynb": notebook("import helper", BOT), "helper.py": ""})
    for spec in ("a.zip", "b.ipynb"):
        assert not play_game(spec, "samples.follower", trust=trust).faults


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"bot.py": BOT})


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: zipped({"../../bot.py": BOT}), "leads out of it"),
        (lambda: zipped({str(n): "" for n in range(10_001)}), "over 10,000 files"),
        (lambda: zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2), "unusual way"),
        (lambda: zipped({"bot.py": BOT})[:-30], "damaged"),
        (lambda: zipped({"a": "", "a/bot.py": BOT}), "cannot be unpacked"),
        (lambda: nested(5), "too many zips"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_zip_is_refused_with_the_cause(folder, make, words):
    write_all(folder.path, {"a.zip": make()})
    with pytest.raises(LoadError, match=words):
        locate("a.zip")
    assert os.listdir() == ["a.zip"]


@given(
    name=st.text("abzé_", min_size=1),
    late=st.sampled_from(["", "_LATE"]),
    number=st.integers(1, 10**15),
    upload=st.integers(1, 10**15),
    file=st.text("ab_12 .-", min_size=1),
)
def test_canvas_name_is_read_back_whatever_the_file_is_called(name, late, number, upload, file):
    path = f"{name}{late}_{number}_{upload}_{file}"
    (submission,) = submissions_among([path])
    assert submission.person == (name, str(number))
    assert submission.uploads == [(path, file, upload)]


@pytest.mark.parametrize(
    "names",
    [
        ["leeann_101_5001_bot.py", "ngbo_103_5006_bot.py"],
        ["Ann Lee_1_assignsubmission_file_bot.py", "Bo Ng_2_assignsubmission_file_bot.py"],
    ],
)
def test_files_of_an_export_named_one_by_one_are_refused(folder, names):
    write_all(folder.path / "export", dict.fromkeys(names, BOT))
    done = folder.run("tournament", *(f"export/{name}" for name in names), code=2)
    assert f"Give the folder that holds them: {folder.path / 'export'}" in done.stderr


def test_zip_is_an_entry_if_the_folder_beside_it_holds_other_code(folder):
    write_all(folder.path / "class", {"cy/bot.py": BOT, "cy.zip": zipped({"bot.py": OTHER})})
    assert list(gather(["class"]).sources) == ["class/cy", "class/cy.zip"]


def test_student_who_borrows_an_agent_does_not_stand_for_the_class(folder):
    files = {"ann/bot.py": BOT, "bo.py": OTHER, "cy.py": "from bo import Agent"}
    write_all(folder.path / "class", files)
    entries = gather(["class"], at_least_two=False)
    assert list(entries.sources) == ["class/ann", "class/bo.py"]
    assert list(entries.disqualified) == ["class/cy.py"]


def test_export_is_never_taken_for_one_agent(folder):
    write_all(folder.path, {"all.zip": zipped({"a_101_501_x.py": BOT, "b_102_502_y.py": OTHER})})
    with pytest.raises(LoadError, match="holds a course's export"):
        locate("all.zip", "a_101_501_x.py")


@pytest.mark.parametrize(
    ("saved", "opened"),
    [("Weights.TXT", "weights.txt"), ("gro\u0308\u00dfe/w.txt", "gr\u00f6\u00dfe/w.txt")],
    ids=["case", "accent"],
)
def test_data_opens_by_the_name_that_opens_it_on_a_mac(folder, saved, opened):
    bot = agent_source(top=f"open({opened!a}).close()")
    write_all(folder.path, {"a.zip": zipped({"bot.py": bot, saved: "1"})})
    assert not play_game("a.zip", "samples.follower").faults


def test_notebook_that_writes_its_files_plays(folder):
    cells = ["%%writefile requirements.txt\nnumpy>=2", "%%writefile my/bot.py\n" + BOT]
    write_all(folder.path, {"a.ipynb": notebook(*cells, "from bot import Agent  # to try it")})
    assert not play_game("a.ipynb", "samples.follower").faults
