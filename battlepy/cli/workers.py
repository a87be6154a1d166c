"""`--matches`, `--jobs` and `--cluster`: how many matches a command plays, and where."""

from contextlib import AbstractContextManager
from typing import NamedTuple

import click

from battlepy.cli import options
from battlepy.common.errors import UsageError
from battlepy.tournament.workers import Workers, default_jobs, local_workers

MAX_MATCHES = 1_000_000
"""In one run."""

worker_options = options.together(
    options.jobs_option("Matches to play at once."),
    click.option(
        "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."
    ),
)


def matches_option(help: str) -> options.Decorator:
    kind = options.Count(1, MAX_MATCHES)
    return click.option("--matches", type=kind, metavar="N", help=help, show_default="1")


def check_match_count(count: int, advice: str) -> None:
    if count > MAX_MATCHES:
        raise UsageError(f"{count:,} matches are over the limit of {MAX_MATCHES:,}. {advice}")


class WorkerChoice(NamedTuple):
    jobs: int | None
    cluster: str | None

    @classmethod
    def of(cls, jobs: int | None, cluster: str | None, *, in_view: bool) -> WorkerChoice:
        """Matches are `in_view` with --vis or --debug."""
        if cluster and (jobs or in_view):
            other = "--jobs" if jobs else "--vis or --debug"
            raise UsageError(f"--cluster plays elsewhere, so it cannot go with {other}. Drop one.")
        if in_view and (jobs or 1) > 1:
            raise UsageError("--vis and --debug follow one match at a time. Leave --jobs out.")
        return cls(1 if in_view else jobs, cluster)

    def start(self, most_at_once: int) -> AbstractContextManager[Workers]:
        if self.cluster:
            from battlepy.tournament.cluster import cluster_workers

            return cluster_workers(self.cluster)
        return local_workers(min(self.jobs or default_jobs(), max(most_at_once, 1)))
