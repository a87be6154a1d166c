"""A thread that answers requests one at a time, for code that blocks beside an event loop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Queue, ShutDown


class RequestThread[Request, Answer]:
    """`serve` runs in the thread. It calls `take`, and then `answer` or `fail`, over and over."""

    def __init__(self, serve: Callable[[], object]) -> None:
        self._requests: Queue[tuple[Request, Future[Answer]] | None] = Queue()
        self._unanswered: Future[Answer] | None = None
        # Not an executor's thread, which Python would wait for at exit while an agent hangs.
        self.thread = threading.Thread(target=self._run, args=[serve], daemon=True)

    def submit(self, request: Request) -> Future[Answer]:
        """For any thread. The future cannot be cancelled, so it can always be answered."""
        future: Future[Answer] = Future()
        future.set_running_or_notify_cancel()
        self._requests.put((request, future))
        return future

    def close(self) -> None:
        """Ends the thread once it has taken what was submitted before."""
        self._requests.put(None)

    def take(self) -> Request:
        if not (item := self._requests.get()):
            raise ShutDown
        request, self._unanswered = item
        return request

    def answer(self, answer: Answer) -> None:
        if future := self._unanswered:
            self._unanswered = None
            future.set_result(answer)

    def fail(self, error: Exception) -> None:
        if future := self._unanswered:
            self._unanswered = None
            future.set_exception(error)

    def _run(self, serve: Callable[[], object]) -> None:
        with suppress(ShutDown):
            serve()
