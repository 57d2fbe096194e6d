"""Runs several generations on one thread, a step of each in turn."""

import threading
from dataclasses import dataclass
from typing import Protocol

from .generation import Steps, Token

MAX_WAITING = 256


class Listener(Protocol):
    """A generation ends with a token marked as the last, with `stopped` or with `failed`."""

    def token(self, token: Token) -> None: ...
    def stopped(self) -> None: ...
    def failed(self, reason: str) -> None: ...
    def is_cancelled(self) -> bool: ...


@dataclass(eq=False)
class _Job:
    request_id: str
    steps: Steps
    listener: Listener
    must_stop: bool = False


class Scheduler:
    def __init__(self, max_running: int) -> None:
        self._max_running = max_running
        # In order of arrival: the first `max_running` run, and the rest wait.
        self._jobs: list[_Job] = []
        self._changed = threading.Condition()
        self._closing = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def submit(self, request_id: str, steps: Steps, listener: Listener) -> None:
        with self._changed:
            if len(self._jobs) >= self._max_running + MAX_WAITING:
                raise ValueError("Exceeds maximum queue size")
            self._jobs.append(_Job(request_id, steps, listener))
            self._changed.notify()

    def stop(self, request_id: str) -> None:
        """Ends a generation before its next step. As in TensorRT-LLM, an unknown id is no error."""
        with self._changed:
            for job in self._jobs:
                if job.request_id == request_id:
                    job.must_stop = True

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        while jobs := self._await_jobs():
            for place, job in enumerate(jobs):
                if not self._advance(job, may_run=place < self._max_running):
                    with self._changed:
                        self._jobs.remove(job)

    def _await_jobs(self) -> list[_Job]:
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._closing)
            return list(self._jobs)

    def _advance(self, job: _Job, *, may_run: bool) -> bool:
        """Returns whether the job goes on."""
        try:
            if job.must_stop or self._closing or job.listener.is_cancelled():
                job.listener.stopped()
                return False
            token = next(job.steps) if may_run else None
            if token:
                job.listener.token(token)
            return not (token and token.is_last)
        except Exception as error:  # One request's failure must not end the others' thread.
            job.listener.failed(str(error))
            return False
