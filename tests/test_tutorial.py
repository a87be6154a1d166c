"""The pages for authors are followed as a reader would, and must show what really comes out."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.support import BATTLEPY, PATIENCE, ROOT

PROGRAMS = {"battlepy": BATTLEPY, "pytest": [sys.executable, "-m", "pytest"]}
END_OF_CLASS = "\n\n# The engine looks for this name."
METHOD = r"    def {name}\(.*\n(?:\n*        .*\n)+"
TYPED = re.compile(r"(?<=^\(Pdb\) ).*\n", re.MULTILINE)


def write_code(folder, block):
    heading, code = block.split("\n", 1)
    file = folder.path / heading.split()[-1]
    if heading.startswith("# in "):
        before, after = file.read_text("utf-8").split(END_OF_CLASS)
        for method in re.finditer(METHOD.format(name=r"(\w+)"), code):
            before, replaced = re.subn(METHOD.format(name=method[1]), method[0], before)
            before += "" if replaced else f"\n{method[0]}"
        code = f"{before}{END_OF_CLASS}{after}"
    file.write_text(code)


def run_command(folder, line, typed):
    program, *arguments = shlex.split(line.removeprefix("$ "))
    process = folder.start(*arguments, command=PROGRAMS[program], stdin=subprocess.PIPE)
    output, errors = process.communicate(typed, timeout=PATIENCE)
    assert process.returncode == ("to mend." in output), output + errors
    return output


def without_times(text):
    return re.sub(r" +[\d.]+ ms$", "", text.strip(), flags=re.MULTILINE)


@pytest.mark.parametrize("name", ["tutorial.md", "authoring.md"])
def test_every_example_gives_the_output_shown(folder, name):
    text = (ROOT / "docs" / name).read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    assert {language for language, _ in blocks} == {"python", "console"}
    for language, block in blocks:
        if language == "python":
            write_code(folder, block)
            continue
        command, shown = block.split("\n", 1)
        output = run_command(folder, command, "".join(TYPED.findall(shown)))
        shown = TYPED.sub("", shown)  # A pipe does not echo.
        pattern = ".*".join(map(re.escape, without_times(shown).split("...")))
        assert re.fullmatch(pattern, without_times(output), re.DOTALL), f"{command}\n{output}"
