"""Which of today's entrants a saved one is, and whether its files are still the same."""

import os
from collections.abc import Iterator
from functools import cache
from unicodedata import normalize

from battlepy.match.lineup import Entrant, Lineup


class Versions:
    def __init__(self, lineup: Lineup) -> None:
        self._by_id = {entrant.agent: entrant for entrant in lineup.entrants}
        self._by_spec = {entrant.spec: entrant for entrant in lineup.entrants}
        self.successor = cache(self._successor)

    def unchanged(self, saved: Entrant) -> Entrant | None:
        """Today's entrant, if the saved one's matches still count for it."""
        today = self.successor(saved)
        return today if today and not change_between(saved, today) else None

    def _successor(self, saved: Entrant) -> Entrant | None:
        if saved.file is not None:
            return self._by_id.get(saved.agent)
        # Format 1 knew an entrant by its spec, of which an id is the end.
        found = (self._by_id[end] for end in _endings(saved.spec) if end in self._by_id)
        return self._by_spec.get(saved.spec) or next(found, None)


def change_between(saved: Entrant, today: Entrant) -> str | None:
    if saved.file not in (None, today.file):
        return f"{today.file} plays now, in place of {saved.file}"
    return "its files have changed" if saved.fingerprint != today.fingerprint else None


def _endings(spec: str) -> Iterator[str]:
    parts = normalize("NFC", spec).replace(os.sep, "/").rstrip("/").split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))
