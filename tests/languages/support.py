"""Agents in other languages, and what they need."""

import os
from pathlib import Path

import pytest

from battlepy import MachineError, play_match
from battlepy.languages.table import LANGUAGES, starter_of
from battlepy.languages.toolchains import toolchain_for
from tests.support import WINDOWS

PUPPET = str(Path(__file__).with_name("puppet"))
STARTERS = {key: Path(starter_of(each)).read_text("utf-8") for key, each in LANGUAGES.items()}


def require(*keys):
    """CI sets the variable, so that a missing toolchain cannot pass as a skip."""
    for key in () if os.environ.get("REQUIRE_TOOLCHAINS") else keys:
        try:
            toolchain_for(LANGUAGES[key])
        except MachineError as error:
            pytest.skip(str(error))


def starter(key, name="Starter"):
    require(key)
    return STARTERS[key].replace("ready Starter", f"ready {name}")


def puppet(way):
    if WINDOWS:
        pytest.skip("needs POSIX's C library")
    require("c")
    return f"{PUPPET} {way}"


def play_puppet(way, games=1, against="samples.random_player", **options):
    return list(play_match(puppet(way), against, games, seed=1, **options))
