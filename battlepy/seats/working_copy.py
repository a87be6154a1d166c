"""The private, writable copy of its files in which each of an agent's processes works."""

import os
from collections.abc import Iterable
from dataclasses import replace

from battlepy.common.errors import TRY_AGAIN, Frame, MachineError
from battlepy.common.paths import is_within
from battlepy.common.text import clip
from battlepy.entries.freeze import moved, new_paths
from battlepy.entries.source import FileSource
from battlepy.sandbox.scratch import Scratch

_NAMES_SHOWN = 3
DROPPED = " in a copy of its files, which was then dropped. With --trust, what it writes is kept."


class WorkingCopy[Kind: FileSource]:
    def __init__(self, frozen: Kind, scratch: str, *, confined: bool) -> None:
        self.scratch = Scratch(scratch)
        self.temporary_folder = os.path.join(scratch, "tmp")
        paths = new_paths(frozen, os.path.join(scratch, "files"))
        # An entry from a stranger does not learn where the organiser keeps the others.
        original = "" if frozen.finder.among_strangers else frozen.original
        self.source = replace(moved(frozen, paths), original=original, copy=None)
        self._frozen_files = {paths[file]: file for file in frozen.files}
        own = {new: old for new, old in self._frozen_files.items() if new != old}
        home = self.source.home
        empty = [os.path.join(home, *name.split("/")) for name in frozen.empty_folders]
        # A sample plays where it lies.
        folders = [f for f in (self.temporary_folder, home, *empty) if is_within(f, scratch)]
        try:
            self.scratch.fill(folders, own, may_link=confined)
        except FileNotFoundError:
            message = f"the files of {frozen.spec} were deleted during the run. {TRY_AGAIN}"
            raise MachineError(message) from None
        except OSError as error:
            raise MachineError(
                f"the files of {frozen.spec} could not be copied to {os.path.dirname(scratch)}: "
                f"{error.strerror}. Make room there, or set TMPDIR to another folder."
            ) from None

    def own_frames(self, frames: Iterable[Frame]) -> list[Frame]:
        """Those in the agent's own files, as places in the frozen copy, which it cannot change."""
        files = self._frozen_files
        return [(files[file], line, function) for file, line, function in frames if file in files]

    def hint_of_loss(self) -> str | None:
        """Tells the author that what the agent has saved will be lost, if it has saved anything."""
        names = [
            os.path.relpath(path, self.source.home)
            for path in self.scratch.written()
            if not is_within(path, self.temporary_folder) and "__pycache__" not in path
        ]
        more = f" and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else ""
        shown = (clip(os.fsencode(n).decode(errors="replace"), 40) for n in names[:_NAMES_SHOWN])
        return f"it wrote {', '.join(shown)}{more}{DROPPED}" if names else None
