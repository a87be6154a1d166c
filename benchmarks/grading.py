"""A class of light entries, graded with the defaults: `python -m benchmarks.grading`."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.timing import AGENTS, battlepy, measure


@click.command()
@click.option("--entries", default=60)
def main(entries):
    code = (AGENTS / "light.py").read_text(encoding="utf-8")
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "entries").mkdir()
        for number in range(entries):
            file = folder / "entries" / f"entry{number}.py"
            file.write_text(f"{code}\nNUMBER = {number}\n", encoding="utf-8")
        outputs = "--csv", "grades.csv", "--feedback", "feedback", "--save", "grades.db"
        first, again = (measure(battlepy("grade", "entries", *outputs), folder) for _ in range(2))
        with open(folder / "grades.csv", encoding="utf-8-sig") as file:
            graded = sum(row["status"] == "graded" for row in csv.DictReader(file))
    print(f"{graded} of {entries} graded in {first.seconds:.1f} s, with {first.peak_mib:.0f} MiB.")
    print(f"The same command again takes {again.seconds:.1f} s.")


if __name__ == "__main__":
    main()
