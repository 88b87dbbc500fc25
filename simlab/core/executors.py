"""Where trials are rolled. A task is plain data and its result depends on nothing else, so any executor will do."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from types import FunctionType
from typing import NamedTuple, Protocol

import numpy as np

from simlab.core.errors import SimlabError
from simlab.core.fingerprint import remembering
from simlab.core.rules import Job, Roller, Tally

MOST_THREADS = 1024
SLICE_SECONDS = 0.05
"""A kernel cannot be interrupted, so each call of one is sized to take about this long."""
FIRST_SLICE = 16
MOST_PAIRED_SLICE = 1 << 16
HANDFUL_SECONDS, LEAST_SECONDS = 0.005, 0.0001
"""Short tasks go to a thread in handfuls of about the first of these, and none counts as less than the second."""
_NO_RECORD = np.empty(0, np.int32)


class Task(NamedTuple):
    """Trials `start` to `stop` of a job. With `against`, both jobs roll them and the result is their joint table."""

    job: Job
    seed: int
    start: int
    stop: int
    against: Job | None = None

    @property
    def seconds(self) -> float:
        """A rough guess at how long it takes."""
        return (self.stop - self.start) * self.job.rule.cost(self.job) / 1e9


Handful = list[tuple[Task, list[Roller]]]


class Executor(Protocol):
    """Runs `run_task` on each task."""

    workers: int
    task_seconds: float
    """How long a task should take, to be worth its overhead here."""

    def map(self, tasks: Iterable[Task]) -> Iterator[Tally]:
        """The tasks' results, in the tasks' order, drawing on `tasks` only a little ahead."""


def run_task(task: Task) -> Tally:
    """Roll one task on this thread."""
    return _run(task, _rollers(task), threading.Event())


def _rollers(task: Task) -> list[Roller]:
    return [job.rule.roller(job) for job in (task.job, task.against) if job is not None]


def _run(task: Task, rollers: list[Roller], cancelled: threading.Event) -> Tally:
    total, start, size = None, task.start, FIRST_SLICE
    while total is None or (start < task.stop and not cancelled.is_set()):
        began, stop = time.perf_counter(), min(start + size, task.stop)
        if task.against is None:
            part = rollers[0](task.seed, start, stop, _NO_RECORD)
        else:
            stop = min(stop, start + MOST_PAIRED_SLICE)
            part = _joint(task._replace(start=start, stop=stop), rollers)
        total = part if total is None else total + part
        size = max(1, int((stop - start) * min(64, SLICE_SECONDS / max(time.perf_counter() - began, 1e-6))))
        start = stop
    return total


def _joint(task: Task, rollers: list[Roller]) -> Tally:
    assert task.against is not None
    rows, columns = len(task.job.labels), len(task.against.labels)
    first, second = records = np.empty((2, task.stop - task.start), np.int32)
    for roller, record in zip(rollers, records, strict=True):
        roller(task.seed, task.start, task.stop, record)
    return np.bincount(first * columns + second, minlength=rows * columns).reshape(rows, columns)


def usable_cores() -> int:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


class Threads:
    """Serial kernels on a pool of threads: reproducible, and safe to fork after, unlike numba's own parallel loops."""

    task_seconds = 0.02

    def __init__(self, threads: int | None = None) -> None:
        if threads is not None and not (isinstance(threads, int) and 1 <= threads <= MOST_THREADS):
            raise SimlabError(f"threads must be a whole number from 1 to {MOST_THREADS}, not {threads!r}.")
        self.workers = threads or usable_cores()

    def map(self, tasks: Iterable[Task]) -> Iterator[Tally]:
        cancelled = threading.Event()
        pending: deque[Future[list[Tally]]] = deque()

        def run(handful: Handful) -> list[Tally]:
            return [_run(task, rollers, cancelled) for task, rollers in handful if not cancelled.is_set()]

        with ThreadPoolExecutor(self.workers) as pool:
            try:
                for handful in _handfuls(tasks):
                    pending.append(pool.submit(run, handful))
                    if len(pending) > 4 * self.workers:
                        yield from _result(pending.popleft())
                while pending:
                    yield from _result(pending.popleft())
            finally:
                cancelled.set()
                pool.shutdown(cancel_futures=True)


def _handfuls(tasks: Iterable[Task]) -> Iterator[Handful]:
    """The tasks in order, with their rollers. Those are compiled on this thread, which Ctrl-C can reach."""
    handful: Handful = []
    last: Task | None = None
    digests: dict[FunctionType, str] = {}
    seconds = 0.0
    for task in tasks:
        if last is None or task.job is not last.job or task.against is not last.against:
            with remembering(digests):
                last, rollers = task, _rollers(task)
        handful.append((task, rollers))
        seconds += max(task.seconds, LEAST_SECONDS)
        if seconds >= HANDFUL_SECONDS:
            yield handful
            handful, seconds = [], 0.0
    if handful:
        yield handful


def _result(future: Future[list[Tally]]) -> list[Tally]:
    while not wait([future], timeout=0.2).done:  # on Windows, Ctrl-C cannot break an endless wait
        pass
    return future.result()
