"""Seeding a knockout: by how few shots each entrant needs, as `score` counts them."""

from collections.abc import Generator, Sequence
from math import inf

from battlepy.authoring.score import Scoring
from battlepy.authoring.score_block import Block
from battlepy.authoring.score_figures import BLOCK_SIZE
from battlepy.entries.source import Source
from battlepy.match.seeds import derive_seed
from battlepy.match.settings import Settings
from battlepy.tournament.formats.interface import by_lot
from battlepy.tournament.streaming import Step, whole
from battlepy.tournament.workers import Workers

BLOCKS = 4


class Seeding:
    def __init__(self, sources: Sequence[Source], settings: Settings) -> None:
        self._sources, self._seed = sources, derive_seed(settings.seed, "seeding")
        self._scoring = Scoring(sources, settings.options, BLOCKS * BLOCK_SIZE, self._seed)
        self._added = 0

    @property
    def share_done(self) -> float:
        return self._added / (BLOCKS * len(self._sources))

    def play(self, workers: Workers) -> Generator[None]:
        waiting: dict[int, Step[Block]] = {}
        yield
        for step in workers.run(whole(job, n) for n, job in enumerate(self._scoring.jobs())):
            waiting[step.job] = step
            while self._added in waiting:
                self._scoring.add(*waiting.pop(self._added))
                self._added += 1
            yield

    def order(self) -> list[str]:
        """Ids, the best first. Equals go by lot."""
        scores = (score.over_all(BLOCKS * BLOCK_SIZE) for score in self._scoring.scores)
        shots = {score.side.agent: score.mean.value for score in scores}
        drawn = by_lot((source.id for source in self._sources), self._seed)
        return sorted(drawn, key=lambda agent: shots.get(agent) or inf)
