"""What is learnt from source code without running it."""

import ast
import os
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy.entries.file_names import matches, pattern_of
from battlepy.entries.gather import gather
from battlepy.entries.locate import locate
from tests.entries.handing_in import BOT, write_all


def names_of(source):
    return {os.path.relpath(file) for file in source.files}


@pytest.mark.parametrize(
    "name",
    [
        'f"prior_{w}x{h}.json"',
        'f"{HERE}/prior_{w:02}x{h}.json"',
        '"prior_%dx%d.json" % size',
        '"prior_{}x{}.json".format(w, h)',
        '"prior_" + str(w) + "x" + str(h) + ".json"',
        'glob("prior_*.json")',
    ],
)
def test_name_that_is_put_together_is_a_pattern(folder, name):
    data = dict.fromkeys(["prior_10x10.json", "prior_8x8.json", "other.json", "Game 1"], "")
    write_all(folder.path, data | {"bot.py": f"def load(): {name}, f'Game {{n}}'\n{BOT}"})
    assert names_of(locate("bot")) == {"bot.py", "prior_10x10.json", "prior_8x8.json"}


@given(st.lists(st.text("ab_-[]? ", min_size=1), min_size=2, max_size=5), st.text("x1.["))
def test_pattern_fits_every_name_that_its_template_gives(parts, value):
    template = "{0}".join(parts) + ".json"
    assert matches(pattern_of(template), template.format(value))


def test_huge_literal_is_read_in_little_memory_with_its_imports_and_data(folder):
    source = f"import helper\nT = [{'0,' * 2**21}]\nW = 'w.json'\n{BOT}"
    write_all(folder.path / "e", {"bot.py": source, "helper.py": "", "w.json": "", "x.py": ""})
    tracemalloc.start()
    try:
        assert names_of(locate("e/bot.py")) == {"e/bot.py", "e/helper.py", "e/w.json"}
        assert locate("e/").file == "bot.py"
        assert tracemalloc.get_traced_memory()[1] < 40 * 2**20
    finally:
        tracemalloc.stop()


def test_each_file_is_parsed_once(folder, monkeypatch):
    places = ["a.py", "b.py", "c/bot.py", "c/own.py", "helper.py"]
    for place in places:
        code = "" if place in places[3:] else BOT
        folder.write(f"e/{place}", f"import helper, own  # {folder.path / place}\n{code}")
    parsed, parse = [], ast.parse
    monkeypatch.setattr(ast, "parse", lambda source: parsed.append(source) or parse(source))
    assert len(gather(["e", "samples.follower"]).sources) == 4
    assert len([source for source in parsed if b"import helper, own" in source]) == len(places)
