"""A tournament's jobs on Dask distributed."""

import logging
import multiprocessing
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from battlepy.common.errors import BattlePyError, MachineError, UsageError
from battlepy.entries.freeze import Snapshot
from battlepy.entries.source import Source
from battlepy.tournament.pool import Pool, as_they_end
from battlepy.tournament.workers import Job, Workers

CONNECT_SECONDS, FIRST_WORKER_SECONDS = 10, 60
_this_thread = threading.local()


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise UsageError(
            '--cluster needs Dask. In the BattlePy folder, run: pip install ".[cluster]"'
        ) from None
    # Untyped, for the most part.
    dask: Any = distributed
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        dask.comm.get_address_host_port(address)
    except ValueError, NotImplementedError:
        raise UsageError(f"{address} is no address. Give one like tcp://127.0.0.1:8786.") from None
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"no Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
            yield _Cluster(client)
        except (dask.KilledWorker, CancelledError, OSError, ImportError, RuntimeError) as error:
            raise MachineError(
                f"the cluster failed: {error}. See that its scheduler and a worker run, with "
                "BattlePy installed. With --save, the same command goes on from here."
            ) from None


class _Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._snapshots: dict[str, object] = {}

    def run[Outcome](self, jobs: Iterable[Job[Outcome]]) -> Iterator[Outcome]:
        return as_they_end(map(self._submit, jobs), self._threads)

    def _threads(self) -> int:
        """Asked afresh each time, because workers come and go."""
        return max(1, sum(self._client.nthreads().values()))

    def _submit[Outcome](self, job: Job[Outcome]) -> Future[Outcome]:
        for source in job.sources:
            if source.spec not in self._snapshots:
                # A task, not scattered data, so that it is sent once and outlives any worker.
                self._snapshots[source.spec] = self._client.submit(
                    _kept, Snapshot.of(source), pure=False
                )
        snapshots = [self._snapshots[source.spec] for source in job.sources]
        future: Future[Outcome] = self._executor.submit(_run_on_worker, job.work, snapshots)
        return future


def _kept(snapshot: Snapshot) -> Snapshot:
    return snapshot


def _run_on_worker[Outcome](
    work: Callable[[tuple[Source, ...]], Outcome], snapshots: list[Snapshot]
) -> Outcome:
    """Plays in a process of its own, where the worker's other threads cost no agent any clock."""
    if not hasattr(_this_thread, "pool"):
        # Dask's nanny marks its worker as one that may have no children. Ours end with it.
        multiprocessing.current_process().daemon = False
        _this_thread.pool = Pool(1)
    try:
        *_, outcome = _this_thread.pool.run([Job(work, tuple(map(Snapshot.unpack, snapshots)))])
    except BattlePyError:
        _this_thread.pool.close()
        del _this_thread.pool
        raise
    done: Outcome = outcome
    return done
