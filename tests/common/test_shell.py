import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from battlepy.common import shell
from tests.support import PATIENCE

WORDS = ["bot.py", "my bot.py depth=3", "5,4,3", "Ann's", "a&b|c^(d)", "@x;y", "$HOME", "%PATH%"]
WORDS += ["é", "a`b", "bots\\a.py", "my bots\\a.py"]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.fixture
def on_windows(monkeypatch):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.delenv("PROMPT", raising=False)


def received(command, **options):
    return json.loads(subprocess.check_output(command, timeout=PATIENCE, **options))


def test_words_arrive_whole_through_the_systems_shell(folder, monkeypatch):
    monkeypatch.setenv("PROMPT", "$P$G")
    words = [*WORDS, 'say="hi"', "my bots\\", "a\\%b"]
    command = shell.command_line(sys.executable, folder.write("echo.py", ECHO), *words)
    assert received(command, shell=True) == words


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_words_arrive_whole_through_powershell(folder, on_windows):
    words = [*WORDS, 'say="hi"', "Ann\u2019s $1"]
    command = shell.command_line(sys.executable, folder.write("echo.py", ECHO), *words)
    assert received(["pwsh", "-NoProfile", folder.write("run.ps1", f"& {command}")]) == words


@pytest.mark.parametrize("prompt", [None, "$P$G"])
def test_usual_command_has_one_form_for_cmd_and_powershell(on_windows, monkeypatch, prompt):
    if prompt:
        monkeypatch.setenv("PROMPT", prompt)
    command = shell.command_line("--p1", "bots\\a.py", "--p2", "b depth=3", "--fleet", "3,2", 7)
    assert command == '--p1 bots\\a.py --p2 "b depth=3" --fleet "3,2" 7'
