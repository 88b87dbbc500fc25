"""A cost study on two single-threaded Dask workers on loopback, against two threads."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from distributed import Client, LocalCluster

import simlab
from benchmarks.measuring import Row, best_seconds

STUDY = Path(__file__).with_name("cost-study.toml")


def _run(**where: Any) -> None:
    with TemporaryDirectory() as folder:  # a new one each time, or the trials would be found on file
        simlab.run(STUDY, out=folder, **where)


@contextmanager
def two_workers() -> Iterator[Client]:
    quiet: dict[str, Any] = {"dashboard_address": None, "silence_logs": logging.CRITICAL}
    quiet["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet) as cluster,
        Client(cluster) as client,
    ):
        yield client


def rows() -> Iterator[Row]:
    with two_workers() as client:
        threads, workers = best_seconds(lambda: _run(threads=2), lambda: _run(client=client))
    detail = f"{workers:.1f} s against {threads:.1f}"
    yield Row("a cost study: two Dask workers' speed over two threads'", threads / workers, detail, 0.85)
