"""The manual is true."""

import doctest
import re

import click
import pytest

from battlepy import play_game
from battlepy.cli.main import COMMANDS, main
from tests.support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_api_examples_run_as_shown():
    failed, tried = doctest.testfile(str(ROOT / "docs" / "api.md"), module_relative=False)
    assert (failed, tried > 10) == (0, True)


def test_readmes_agent_plays(folder):
    source = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    assert play_game(folder.write("bot.py", source), "samples.follower").ending == "sunk"


def test_training_pages_examples_run(folder):
    page = (ROOT / "docs" / "training.md").read_text("utf-8")
    single, vector, policy = re.findall(r"```python\n(.*?)```", page, re.S)
    exec(single, names := {})
    assert names["terminated"]
    exec(vector, names)
    assert names["observations"].shape == (1024, 8, 10, 10)
    assert play_game(folder.write("bot.py", policy), "samples.follower").ending == "sunk"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_in_the_manual(name):
    manual = set(re.findall(r"(?<![\w-])-[\w-]+", "\n".join(p.read_text("utf-8") for p in PAGES)))
    options = main.get_command(click.Context(main), name).params
    spellings = [option.opts for option in options if isinstance(option, click.Option)]
    assert [opts for opts in spellings if not any(opt in manual for opt in opts)] == []


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
