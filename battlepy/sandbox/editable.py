"""Packages that may lie among a project's other files: from `pip install -e` or `--target`."""

import csv
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from battlepy.common.paths import is_within, package_folders, target_folders

_PACKAGE_LISTS = (
    "hatch.build.packages",
    "hatch.build.targets.wheel.packages",
    "hatch.build.targets.wheel.only-include",
    "poetry.packages.include",
    "flit.module.name",
    "pdm.build.includes",
    "uv.build-backend.module-name",
)
"""Where, under [tool] in pyproject.toml, build tools are told a project's packages."""
_SHARED = {"", ".", "..", "__pycache__", "bin"}
"""Folders in which an installer's files may lie beside others."""


class EditablePackages:
    """A finder that needs no look into a project, which may hold anything besides its packages."""

    def __init__(self) -> None:
        self._specs: dict[str, ModuleSpec] = {}
        self._targets = sorted(_target_paths())
        names = {os.path.basename(path).partition(".")[0] for path in self._targets}
        for name in (*_editable_names(), *filter(str.isidentifier, names)):
            # An installer's own finder runs here, and one broken project must not stop the rest.
            with suppress(Exception):
                if name not in sys.modules and (spec := find_spec(name)):
                    if spec.submodule_search_locations is not None:
                        spec.submodule_search_locations = list(spec.submodule_search_locations)
                    self._specs[name] = spec

    def paths(self) -> Iterator[str]:
        """The folder of each package, and the file of each lone module."""
        yield from self._targets
        for spec in self._specs.values():
            yield from spec.submodule_search_locations or filter(None, [spec.origin])

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return self._specs.get(name)


def _target_paths() -> set[str]:
    """What the installer put at the top of each target folder, such as `numpy` and `numpy.libs`."""
    paths = set()
    for folder in target_folders():
        for record in Path(folder).glob("*.dist-info/RECORD"):
            with suppress(OSError, ValueError, csv.Error):
                rows = filter(None, csv.reader(record.read_text("utf-8").splitlines()))
                tops = {row[0].partition("/")[0] for row in rows} - _SHARED
                paths |= {os.path.join(folder, top) for top in tops}
    return paths


def _editable_names() -> Iterator[str]:
    for folder in filter(os.path.isdir, package_folders()):
        for name in os.listdir(folder):
            if name.endswith(".dist-info") and not name.startswith("battlepy-"):
                with suppress(OSError, ValueError, KeyError):
                    yield from _names_in(os.path.join(folder, name))


def _names_in(dist_info: str) -> list[str]:
    with open(os.path.join(dist_info, "direct_url.json"), "rb") as file:
        origin = json.load(file)
    if not origin["dir_info"]["editable"]:
        return []
    with suppress(FileNotFoundError):
        return Path(dist_info, "top_level.txt").read_text("utf-8").split()
    project = str(Path.from_uri(origin["url"]))
    # A folder such as src/ holds packages alone, but the project's own holds the rest too.
    below = [path for path in sys.path if is_within(path, project) and path != project]
    names = [name for path in set(below) - set(package_folders()) for name in os.listdir(path)]
    names += _declared_packages(project) or [os.path.basename(dist_info).partition("-")[0]]
    return [os.path.basename(name.rstrip("/")).partition(".")[0] for name in names]


def _declared_packages(project: str) -> list[str]:
    import tomllib

    tools = tomllib.loads(Path(project, "pyproject.toml").read_text("utf-8")).get("tool", {})
    return [name for place in _PACKAGE_LISTS for name in _strings_at(tools, place.split("."))]


def _strings_at(value: Any, keys: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _strings_at(item, keys)
    elif keys and isinstance(value, dict):
        yield from _strings_at(value.get(keys[0]), keys[1:])
    elif not keys and isinstance(value, str):
        yield value
