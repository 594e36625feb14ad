"""Where the work on shards runs: in this process, in local processes, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from typing import Any, Protocol

from hubkit.core.errors import HubkitError
from hubkit.core.progress import track
from hubkit.corpus.settings import DatasetSettings

_WORTH_PROCESSES = 30_000_000  # bytes of input; each process takes about a second to start
_DEFAULT_MOST = 4


class Future(Protocol):
    def done(self) -> bool: ...
    def result(self) -> Any: ...


Submit = Callable[..., Future]  # takes a function, then its arguments


class WorkerLost(HubkitError):
    """The input is not at fault, so the finished shards are kept for the next run."""


def results(description: str, futures: Sequence[Future]) -> list[Any]:
    """Wait for each in turn, showing progress."""
    finished = []
    with track(description, len(futures)) as update:
        for future in futures:
            finished.append(future.result())
            update(len(finished))
    return finished


def open_workers(settings: DatasetSettings, input_bytes: int) -> AbstractContextManager[Submit]:
    if settings.cluster:
        return _on_cluster(settings.cluster)
    workers = settings.workers or 1
    if settings.workers is None and input_bytes >= _WORTH_PROCESSES:
        from loky import cpu_count

        workers = min(cpu_count(), _DEFAULT_MOST)
    return _in_processes(workers) if workers > 1 else nullcontext(_Deferred)


class _Deferred:
    """A call that runs in this process, when its result is first asked for."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._call = cache(partial(function, *arguments))

    def done(self) -> bool:
        return True  # there is nobody to wait for

    def result(self) -> Any:
        return self._call()


@contextmanager
def _in_processes(workers: int) -> Iterator[Submit]:
    # Unlike multiprocessing, loky works from a notebook and from a script without a main guard.
    from loky import BrokenProcessPool, ProcessPoolExecutor

    threads = dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    pool = ProcessPoolExecutor(workers, env=threads, initializer=_end_with_parent, initargs=(os.getpid(),))
    try:
        with _interrupts_ignored():
            pool.submit(int)  # this starts the workers
        yield pool.submit
    except BrokenProcessPool:
        raise WorkerLost(
            "A worker was killed, perhaps for lack of memory: run this again with fewer workers."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Ctrl-C reaches workers too, and each would print a traceback. Those started here inherit ignoring it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _end_with_parent(parent: int) -> None:
    """A killed build must not leave workers behind."""
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass that on

    def watch() -> None:
        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _on_cluster(address: str) -> Iterator[Submit]:
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise HubkitError("No Dask scheduler answers at {address}: start one with `dask scheduler`.", address) from None
    with client:
        try:
            # Dask gives a lost worker's shards to another. They are written whole, so doing one twice is harmless.
            yield partial(client.submit, pure=False)
        except KilledWorker:
            raise WorkerLost("One shard killed several workers: give them more memory and run this again.") from None
