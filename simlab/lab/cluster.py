"""Rolling and planning on a Dask cluster.

Tables, units and variants have been worked into each job's numbers before it leaves, and a user's rule goes by value,
so workers need simlab and nothing else. Dask rolls a lost batch again, to the same counts. A slab of a sweep travels
with its variant, and only a number for each cell comes back. One that a worker cannot plan is planned here.
"""

import pickle
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import version
from math import prod
from types import FunctionType
from typing import Any

import cloudpickle

from simlab.core.errors import SimlabError
from simlab.core.executors import Executor, Task, Threads, run_task
from simlab.core.fingerprint import fingerprint, remembering
from simlab.core.garbage import collected_seldom
from simlab.core.rules import Rule, Tally
from simlab.model.planned_sweep import Planned, Slab

CONNECT_SECONDS = 4
FIRST_WORKER_SECONDS = 10
NO_WORKER_SECONDS = 60
"""How long a run waits for another worker, once it has lost them all."""
BATCH_SECONDS = 2.0
"""Smaller tasks travel together, so that the milliseconds that it takes to send each do not tell."""
LAST_BATCH_SHARE = 0.15
"""Towards the end, batches shrink to this share of that."""
TASK_OVERHEAD_SECONDS = 0.001
FEWEST_CELLS_SENT = 500
"""A smaller slab takes less time to plan than to send."""


@contextmanager
def executor_for(threads: int | None = None, scheduler: str | None = None, client: Any = None) -> Iterator[Executor]:
    """Threads, unless there is a scheduler's address or a client. A client that is given stays open."""
    if sum(given is not None for given in (threads, scheduler, client)) > 1:
        raise SimlabError("Give only one of threads, scheduler and client. A cluster's workers set their own threads.")
    if scheduler is not None:
        with _connect(scheduler) as connected:
            yield Cluster(connected)
    else:
        yield Threads(threads) if client is None else Cluster(client)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise SimlabError('A scheduler needs Dask. Install simlab with its extra: "simlab[dask]".') from None
    if not (isinstance(address, str) and address.rpartition(":")[0] and address.rpartition(":")[2].isdigit()):
        raise SimlabError(f"'{address}' is not a scheduler's address. Write it as in tcp://127.0.0.1:8786.")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, OverflowError):
        raise SimlabError(
            f"Cannot reach a Dask scheduler at {address}. Check the address, and that it is running."
        ) from None


class Cluster:
    """An executor on a `distributed.Client`."""

    task_seconds = 0.1

    def __init__(self, client: Any) -> None:
        if not hasattr(client, "wait_for_workers") or client.status != "running":
            raise SimlabError("client must be an open dask.distributed.Client.")
        self._client = client
        self._on_worker = _worker_entry(version("simlab"))
        with self._explained():
            try:
                client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
            except TimeoutError:
                raise SimlabError("The Dask scheduler has no workers. Start some with `dask worker ADDRESS`.") from None
            for worker, problem in client.run(self._on_worker, None).items():
                if problem:
                    raise SimlabError(f"The Dask worker at {worker} {problem}")
            self.workers = max(1, sum(client.nthreads().values()))

    def map(self, tasks: Iterable[Task]) -> Iterator[Tally]:
        pending: deque[Any] = deque()  # dropping a future cancels its work
        pickled: dict[Rule, tuple[bytes, str]] = {}
        with self._explained():
            for batch in _batches(tasks, self.workers):
                key, data = f"simlab-{uuid.uuid4().hex}", _packed(batch, pickled)
                pending.append(self._client.submit(self._on_worker, data, key=key, priority=-time.time()))
                if len(pending) > 4 * self.workers:
                    yield from self._result(pending.popleft())
            while pending:
                yield from self._result(pending.popleft())

    def plan(self, slabs: Iterable[Slab]) -> Iterator[Planned | None]:
        """Each slab, planned on a worker; or None where it is too small to be worth sending, or cannot travel."""
        pending: deque[Any] = deque()
        with self._explained():
            for slab in slabs:
                data = _packed_slab(slab)
                pending.append(data and self._client.submit(plan_slab, data, key=f"simlab-plan-{uuid.uuid4().hex}"))
                if len(pending) > 4 * self.workers:
                    yield (future := pending.popleft()) and self._result(future)
            while pending:
                yield (future := pending.popleft()) and self._result(future)

    def _result(self, future: Any) -> Any:
        staffed = time.monotonic()
        while True:
            try:
                result = future.result(timeout=1)
                break
            except TimeoutError:
                if self._client.nthreads():
                    staffed = time.monotonic()
                elif time.monotonic() - staffed > NO_WORKER_SECONDS:
                    raise SimlabError("The Dask cluster has lost all its workers. Start some, and run again.") from None
        if isinstance(result, str):
            raise SimlabError(f"A Dask worker {result}")
        return result

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise SimlabError("The same trials killed several Dask workers. See the workers' logs.") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise SimlabError("The Dask scheduler has gone. Start it, and the same command carries on.") from None


def _batches(tasks: Iterable[Task], workers: int) -> Iterator[list[Task]]:
    """The tasks in order. Batches shrink, and the last are shared out evenly, so that the workers finish together."""
    held: deque[tuple[float, Task]] = deque()
    waiting = 0.0

    def take(wanted: float) -> list[Task]:
        nonlocal waiting
        batch: list[Task] = []
        while held and (not batch or held[0][0] / 2 < wanted):
            seconds, task = held.popleft()
            batch.append(task)
            wanted, waiting = wanted - seconds, waiting - seconds
        return batch

    for task in tasks:
        seconds = TASK_OVERHEAD_SECONDS + task.seconds
        held.append((seconds, task))
        waiting += seconds
        if waiting > 2 * workers * BATCH_SECONDS:
            yield take(BATCH_SECONDS)
    while waiting > (workers + 1) * (least := LAST_BATCH_SHARE * BATCH_SECONDS):
        yield take(max(waiting / (2 * workers), least))
    while held:
        yield take(waiting / workers)
        workers = max(1, workers - 1)


def _packed(batch: list[Task], pickled: dict[Rule, tuple[bytes, str]]) -> bytes:
    """Each rule is pickled once and apart, with its digest, so that a worker can keep it and check it."""

    def packed(job: Any) -> Any:
        if job is not None and job.rule not in pickled:
            pickled[job.rule] = cloudpickle.dumps(job.rule), fingerprint(job.rule.parts())
        return job and job._replace(rule=pickled[job.rule])

    data: bytes = cloudpickle.dumps([one._replace(job=packed(one.job), against=packed(one.against)) for one in batch])
    return data


def _packed_slab(slab: Slab) -> bytes | None:
    if prod(slab.shape) < FEWEST_CELLS_SENT:
        return None
    try:
        data: bytes = cloudpickle.dumps(slab)
    except (pickle.PicklingError, TypeError):  # a plugin's procedure holds something that cannot travel
        return None
    return data


def plan_slab(data: bytes) -> Planned | None:
    """On a worker: a slab's cells. None leaves it to the client, which has all that a plugin needs, or says why not."""
    try:
        slab: Slab = pickle.loads(data)
        return slab.plan()._replace(plans=[])
    except (ImportError, AttributeError, OSError, SimlabError):
        return None


def _worker_entry(wanted: str) -> Callable[[bytes | None], list[Tally] | str | None]:
    """A nested function travels by value, so it runs on a worker with another simlab or none, and can say so."""

    def simlab_trials(batch: bytes | None) -> Any:
        from importlib import import_module, metadata

        try:
            found = metadata.version("simlab")
        except ImportError:
            return f"has no simlab. Install simlab {wanted} on every worker."
        if found != wanted:
            return f"has simlab {found}, and this is version {wanted}. Install the same one on every worker."
        return batch and import_module("simlab.lab.cluster").roll_batch(batch)

    return simlab_trials


@collected_seldom()
def roll_batch(batch: bytes) -> list[Tally] | str:
    """On a worker: the tallies, or what is wrong with the worker."""
    tallies = []
    digests: dict[FunctionType, str] = {}
    for task in pickle.loads(batch):
        jobs = [job and job._replace(rule=_rule(*job.rule)) for job in (task.job, task.against)]
        if any(job and job.rule is None for job in jobs):
            return "has other code for these rules, though its version is the same. Install the same simlab on each."
        with remembering(digests):
            tallies.append(run_task(task._replace(job=jobs[0], against=jobs[1])))
    return tallies


@lru_cache(maxsize=256)
def _rule(pickled: bytes, digest: str) -> Rule | None:
    try:
        rule: Rule = pickle.loads(pickled)
    except (ImportError, AttributeError) as error:
        raise SimlabError(f"A Dask worker cannot load a rule: {error}. Install what it needs on each.") from None
    return rule if fingerprint(rule.parts()) == digest else None
