"""Running one function over many shards: here, in local processes, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from hubkit.corpus.settings import DatasetSettings
from hubkit.errors import HubkitError
from hubkit.progress import track

Result = TypeVar("Result")
_WORTH_PROCESSES = 30_000_000  # bytes of input; each process takes about a second to start
_DEFAULT_MOST = 4


class Map(Protocol):
    def __call__(self, description: str, function: Callable[..., Result], calls: Sequence[tuple]) -> list[Result]: ...


@contextmanager
def shard_map(settings: DatasetSettings, input_bytes: int) -> Iterator[Map]:
    """Yield a map that keeps the order of its calls, whoever runs them."""
    with _runner(settings, input_bytes) as run:

        def mapped(description: str, function: Callable[..., Result], calls: Sequence[tuple]) -> list[Result]:
            results = []
            with track(description, len(calls)) as update:
                for result in run(function, calls):
                    results.append(result)
                    update(len(results))
            return results

        yield mapped


def _runner(settings: DatasetSettings, input_bytes: int) -> Any:
    if settings.cluster:
        return _on_cluster(settings.cluster)
    if settings.workers is None and input_bytes >= _WORTH_PROCESSES:
        from loky import cpu_count

        return _on_this_machine(min(cpu_count(), _DEFAULT_MOST))
    return _on_this_machine(settings.workers or 1)


@contextmanager
def _on_this_machine(workers: int) -> Iterator[Any]:
    if workers == 1:
        yield lambda function, calls: (function(*call) for call in calls)
        return
    # Unlike multiprocessing, loky works from a notebook and from a script without a main guard.
    from loky import BrokenProcessPool, ProcessPoolExecutor

    threads = dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    pool = ProcessPoolExecutor(workers, env=threads, initializer=_end_with_parent, initargs=(os.getpid(),))

    def run(function: Callable[..., Result], calls: Sequence[tuple]) -> Iterator[Result]:
        return (future.result() for future in [pool.submit(function, *call) for call in calls])

    try:
        yield run
    except BrokenProcessPool:
        raise WorkerLost(
            "A worker was killed, perhaps for lack of memory: run this again with fewer workers."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


class WorkerLost(HubkitError):
    """The input is not at fault, so the finished shards are kept for the next run."""


def _end_with_parent(parent: int) -> None:
    """A killed build must not leave workers behind."""
    import threading
    import time

    import psutil

    def watch() -> None:
        while psutil.pid_exists(parent) and os.getppid() != 1:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _on_cluster(address: str) -> Iterator[Any]:
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise HubkitError(f"No Dask scheduler answers at {address}: start one with `dask scheduler`.") from None

    def run(function: Callable[..., Result], calls: Sequence[tuple]) -> Iterator[Result]:
        # Dask gives the shards of a lost worker to another. They are written whole, so doing one twice is harmless.
        return (future.result() for future in [client.submit(function, *call, pure=False) for call in calls])

    with client:
        try:
            yield run
        except KilledWorker:
            raise WorkerLost("One shard killed several workers: give them more memory and run this again.") from None
