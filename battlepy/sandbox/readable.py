"""Linux: what every agent may read, so that Python and its libraries work."""

import mimetypes
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from glob import escape, glob

from battlepy.common.paths import PACKAGE_FOLDER, is_within, package_folders

_SYSTEM_PATHS = (
    *("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/local/lib", "/usr/local/lib64"),
    *("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom", "/dev/zero"),
    # Numerical libraries choose their code, and count the cores, by these.
    *("/proc/cpuinfo", "/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max"),
    *("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"),
)
_PACKAGE_STORES = ("/nix/store", "/gnu/store")
_MOST_SINGLE_LIBRARIES = 100
"""A folder with more is taken for a folder of libraries, and costs one rule instead."""


def python_folders() -> list[str]:
    """Without these no agent loads. Not all of `sys.path`, which may hold a whole project."""
    folders = {sysconfig.get_path("stdlib"), PACKAGE_FOLDER, *package_folders()}
    folders |= {os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)}
    return sorted(filter(os.path.isdir, folders))


def readable_paths(editable_packages: Iterable[str]) -> list[str]:
    """Real paths, and none below another: each costs every process a rule as it starts."""
    packages = [*editable_packages, *_installed_packages()]
    paths = {
        *python_folders(),
        *_SYSTEM_PATHS,
        *map(str, mimetypes.knownfiles),
        *str(sysconfig.get_config_var("TZPATH") or "").split(os.pathsep),
        *(store for store in _PACKAGE_STORES if is_within(sys.base_prefix, store)),
        *editable_packages,
        *_link_targets(packages),
    }
    outermost = _outermost(paths)
    return _outermost({*outermost, *_shared_libraries(outermost)})


def _outermost(paths: set[str]) -> list[str]:
    kept: list[str] = []
    real = map(os.path.realpath, filter(os.path.exists, paths))
    for path in sorted(real, key=lambda path: path.split(os.sep)):
        if not (kept and is_within(path, kept[-1])):
            kept.append(path)
    return kept


def _installed_packages() -> Iterator[str]:
    for folder in filter(os.path.isdir, package_folders()):
        yield from (os.path.join(folder, name) for name in os.listdir(folder))


def _link_targets(packages: Iterable[str]) -> Iterator[str]:
    """Nix links to a package's folder. uv, and a strict editable install, link to each file."""
    for package in packages:
        is_metadata = package.endswith(".dist-info")
        file = os.path.join(package, "METADATA" if is_metadata else "__init__.py")
        if os.path.islink(package):
            yield package
        elif os.path.islink(file):
            folder = os.path.dirname(os.path.realpath(file))
            if os.path.basename(folder) == os.path.basename(package):
                # Beside the metadata lies the rest of the unpacked wheel.
                yield os.path.dirname(folder) if is_metadata else folder


def _shared_libraries(readable: list[str]) -> Iterator[str]:
    """File by file, because `LD_LIBRARY_PATH` may name a project's folder."""
    for folder in filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)):
        if not any(is_within(os.path.realpath(folder), path) for path in readable):
            patterns = (os.path.join(escape(folder), name) for name in ("*.so", "*.so.*"))
            files = [file for pattern in patterns for file in glob(pattern) if os.path.isfile(file)]
            yield from files if len(files) <= _MOST_SINGLE_LIBRARIES else [folder]
