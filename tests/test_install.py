import subprocess
import sys
import zipfile

from tests.support import ROOT


def test_wheel_runs_in_any_folder_with_its_samples_and_pages(folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder.path / ".dist"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.path.glob(".dist/*.whl")
    site = folder.path / ".venv" / "site-packages"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    folder.env["PYTHONPATH"] = str(site)
    folder.write("mybot.py", "import battlePy; print(battlePy.__file__)")
    with open("mybot.py", "a") as file:
        file.write("\nfrom samples.champion import Agent")
    done = folder.run("battle", "--p1", "mybot", "--games", 2, "--report", "page.html")
    assert str(site) in done.stderr
    assert "Champion wins" in done.stdout
    tops = {name.partition("/")[0].partition("-")[0] for name in archive.namelist()}
    assert tops == {"battlepy", "battlePy.py"}
