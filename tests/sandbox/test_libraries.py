"""Libraries work in the sandbox however they were installed."""

import json
import os
import shutil
import sys

from battlepy import play_game
from tests.support import needs_confinement

pytestmark = needs_confinement


def install_editable(folder, name, path):
    origin = {"url": (folder.path / f"{name}-project").as_uri(), "dir_info": {"editable": True}}
    folder.write(f"site-packages/{name}-1.0.dist-info/direct_url.json", json.dumps(origin))
    folder.write(f"site-packages/{name}.pth", str(folder.path / path))


def link(folder, name, target):
    (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
    (folder.path / name).symlink_to(folder.path / target)


def test_packages_are_readable_wherever_they_lie_but_their_projects_are_not(folder):
    # A virtual environment, which borrows the libraries of this one.
    folder.write(".venv/pyvenv.cfg", f"home = {os.path.dirname(os.path.realpath(sys.executable))}")
    link(folder, ".venv/bin/python", os.path.realpath(sys.executable))
    (folder.path / "site-packages").mkdir()
    link(folder, f".venv/lib/python3.{sys.version_info.minor}/site-packages", "site-packages")
    folder.env["PYTHONPATH"] += os.pathsep + os.pathsep.join(
        path for path in sys.path if path.endswith("-packages")
    )
    hatch = "tool.hatch.build.targets.wheel.packages = ['other_name']"
    for name, settings, package in (
        ("flat", "", "flat"),
        ("nested", "", "src/inner"),
        ("declared", hatch, "other_name"),
    ):
        folder.write(f"{name}-project/pyproject.toml", settings)
        folder.write(f"{name}-project/{package}/__init__.py", "from . import part")
        folder.write(f"{name}-project/{package}/part.py", "")
        install_editable(folder, name, os.path.dirname(f"{name}-project/{package}"))
    folder.write("store/whole/__init__.py", "")
    link(folder, "site-packages/whole", "store/whole")
    for file in ("by_file/part.py", "by_file-1.0.dist-info/METADATA"):
        link(folder, f"site-packages/{file}", folder.write(f"cache/1/{file}", ""))
    from _ctypes_test import __file__ as some_library

    private = ["flat-project/entries/__init__.py", "nested-project/a", "store/a", "native/a"]
    private = [str(folder.path / folder.write(name, "")) for name in private]
    shutil.copyfile(some_library, "native/libmine.so.1")
    folder.env["LD_LIBRARY_PATH"] = str(folder.path / "native")
    top = f"""
        import ctypes, flat, inner, other_name, whole, by_file.part
        ctypes.CDLL("libmine.so.1")
        for path in {private}:
            try:
                open(path)
            except PermissionError:
                print("refused")
    """
    folder.agent("alice/bot.py", top=top)
    python = [".venv/bin/python", "-m", "battlepy"]
    run = folder.start("battle", "--p1", "alice/", "--games", 1, command=python)
    errors = run.communicate(timeout=120)[1]
    assert (errors.count("refused\n"), run.returncode) == (len(private), 0), errors


def test_standard_library_finds_what_it_needs_of_the_machine(folder):
    top = """
        import asyncio, mimetypes, zoneinfo
        assert asyncio.run(asyncio.sleep(0.001, 7)) == 7
        assert mimetypes.guess_type("a.json")[0] == "application/json"
        zoneinfo.ZoneInfo("Europe/Oslo")
        open("/proc/cpuinfo").read()
        open("/sys/devices/system/cpu/online").read()
    """
    folder.agent("bot.py", top=top)
    assert not play_game("bot", "samples.follower").faults


def test_packages_in_a_target_folder_are_readable_but_the_rest_of_it_is_not(folder):
    files = ["lone.py", "pack/__init__.py", "pack/part.py", "pack.libs/data"]
    for name in (*files, "secret.txt"):
        folder.write(f"libs/{name}", "")
    folder.write("libs/pack-1.0.dist-info/RECORD", ",,\n".join([*files, "../../bin/pack"]))
    libs = folder.path / "libs"
    folder.env["PYTHONPATH"] += os.pathsep + str(libs)
    top = f"""
        import lone, pack.part
        open({str(libs)!r} + "/pack.libs/data")
        try:
            open({str(libs)!r} + "/secret.txt")
        except PermissionError:
            print("refused")
    """
    bot = folder.agent("bots/bot.py", top=top)
    assert "refused" in folder.run("battle", "--p1", bot, "--games", 1).stderr
