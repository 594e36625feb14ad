"""Messages and progress, on standard error: a bar for people, plain lines for logs."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from hubkit.core.messages import joined, msg, translate

SECONDS_BETWEEN_LOG_LINES = 20
SECONDS_BETWEEN_NOTEBOOK_LINES = 1
SECONDS_BETWEEN_LOOKS = 0.5


class Update(Protocol):
    def __call__(self, completed: float, note: str = "") -> None: ...


def _console() -> Console:
    return Console(stderr=True, force_jupyter=False, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(template: str, /, *values: object) -> None:
    _console().print(translate(msg(template, *values)))


@contextmanager
def track(description: str, total: float, start: float = 0) -> Iterator[Update]:
    """Yield `update(completed, note)`, which shows the share done, the time left and the note."""
    console = _console()
    if Console().is_jupyter:  # Rich's bar needs widgets there, which many notebooks lack
        with _rewritten_line() as show:
            yield _lines(description, total, start, SECONDS_BETWEEN_NOTEBOOK_LINES, show)
        return
    # CI often forces colour, which Rich takes for a terminal; a log must not fill with a moving bar.
    if not (console.is_interactive and console.file.isatty()):
        yield _lines(description, total, start, SECONDS_BETWEEN_LOG_LINES, console.print)
        return
    columns = [TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()]
    columns += [TimeRemainingColumn(), TextColumn("{task.fields[note]}", markup=False)]
    with Progress(*columns, console=console, transient=True, refresh_per_second=2, redirect_stdout=False) as bar:
        task = bar.add_task(translate(description), total=total, completed=start, note="")  # type: ignore[arg-type]
        yield lambda completed, note="": bar.update(task, completed=completed, note=translate(note))


@contextmanager
def follow(description: str, total: float, completed: Callable[[], float]) -> Iterator[None]:
    """As `track`, for work that cannot stop to report: a thread asks `completed` how far it is."""
    finished = threading.Event()
    with track(description, total) as update:

        def watch() -> None:
            most = 0.0
            while not finished.wait(SECONDS_BETWEEN_LOOKS):
                update(most := max(most, completed()))

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()


@contextmanager
def _rewritten_line() -> Iterator[Callable[[str], None]]:
    width = 0

    def show(line: str) -> None:
        nonlocal width
        width = max(width, len(line))
        print(line.ljust(width), end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            show("")


def _lines(description: str, total: float, start: float, seconds: float, show: Callable[[str], None]) -> Update:
    began = last_line = time.monotonic()

    def update(completed: float, note: str = "") -> None:
        nonlocal last_line
        now = time.monotonic()
        if now - last_line >= seconds and start < completed <= total:
            last_line = now
            left = timedelta(seconds=round((now - began) * (total - completed) / (completed - start)))
            line = msg("{description}: {share:.0%}, {time} left", description, completed / total, left)
            show(translate(joined(", ", [line, note]) if note else line))

    return update
