"""Changing files so that a reader, or the command after a killed one, finds the old ones or the new ones."""

import json
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hubkit.core.errors import HubkitError

LOCAL = ".hubkit"  # a folder inside an artifact for what is never published: logs, dropped rows
RENAME_PAUSES = (0.05, 0.2, 0.75, 2.0)  # seconds
_SWAP = f"{LOCAL}/swap"
_JOURNAL = f"{_SWAP}/arriving.json"  # while it exists, the exchange is unfinished and can be undone

StrPath = str | os.PathLike[str]


def rename(source: Path, target: Path) -> None:
    """Windows renames nothing that is open, and its virus scanner opens each new file for a moment."""
    target.parent.mkdir(parents=True, exist_ok=True)
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


@contextmanager
def in_use_explained(path: StrPath) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise HubkitError(
            "{path} cannot be replaced: close any program that has it open, check that you may write there, and run "
            "this again.",
            os.fspath(path),
        ) from None


def replace_file(path: Path, text: str) -> None:
    """Write a text file so that a reader sees the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        aside.write_text(text, encoding="utf-8", newline="\n")
        with in_use_explained(path):
            rename(aside, path)
    finally:
        aside.unlink(missing_ok=True)


def file_names(folder: Path) -> list[str]:
    files = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def work_folder(out: StrPath, purpose: str = "work") -> Path:
    """A hidden path for state that outlives a killed run. The caller creates and removes it.

    It is beside `out`, or inside where the parent is another disk or cannot be written.
    """
    target = Path(out).resolve()
    if target.is_dir() and (os.path.ismount(target) or not os.access(target.parent, os.W_OK)):
        return target / LOCAL / f"hubkit-{purpose}"
    return target.with_name(f".{target.name}.hubkit-{purpose}")


@contextmanager
def exclusive(out: StrPath, purpose: str = "lock", wait: float = 0) -> Iterator[None]:
    """Refuse to work on `out` while another process does."""
    lock = FileLock(work_folder(out, purpose), timeout=wait)
    try:
        lock.acquire()
    except Timeout:
        raise HubkitError("Another hubkit is writing {folder}: wait for it to finish.", os.fspath(out)) from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):  # on Windows, while another process tries the lock
            Path(lock.lock_file).unlink()


def exchange(folder: Path, draft: Path, leaving: Sequence[str], marker: str) -> None:
    """Take the files `leaving` out of `folder` and move those of `draft` in. `marker` leaves first and comes last.

    The folder itself and its other files never move, so a shell, a mount or a git repository in it keeps working.
    """
    if not folder.exists():
        rename(draft, folder)
        return
    swap, arriving = folder / _SWAP, sorted(file_names(draft), key=lambda name: name == marker)
    with exclusive(folder, "swap-lock", wait=60):
        _undo(folder, marker)
        try:
            swap.mkdir(parents=True)
            shutil.move(draft, swap / "new")  # a copy where the folder is on another disk
            replace_file(folder / _JOURNAL, json.dumps(arriving))
            for name in dict.fromkeys([marker, *leaving, *arriving]):
                if (folder / name).is_file() or (folder / name).is_symlink():
                    rename(folder / name, swap / "old" / name)
            for name in arriving:
                rename(swap / "new" / name, folder / name)
            (folder / _JOURNAL).unlink()
        finally:
            _undo(folder, marker)
    for emptied in sorted({parent for name in leaving for parent in (folder / name).parents}, reverse=True):
        with suppress(OSError):
            if folder in emptied.parents and emptied != Path.cwd():
                emptied.rmdir()


def recover(folder: Path, marker: str) -> None:
    """Wait for an exchange that is under way, or undo one that was killed."""
    if (folder / _JOURNAL).is_file():
        with in_use_explained(folder), exclusive(folder, "swap-lock", wait=60):
            _undo(folder, marker)


def _undo(folder: Path, marker: str) -> None:
    """It can itself be killed and run again."""
    swap = folder / _SWAP
    if (folder / _JOURNAL).is_file():
        for name in reversed(json.loads((folder / _JOURNAL).read_bytes())):
            inside = (folder / name).resolve().is_relative_to(folder.resolve())  # a folder can come from anyone
            if inside and not (swap / "new" / name).exists() and (folder / name).exists():
                rename(folder / name, swap / "new" / name)
        for name in sorted(file_names(swap / "old"), key=lambda name: name == marker):
            rename(swap / "old" / name, folder / name)
        (folder / _JOURNAL).unlink()
    shutil.rmtree(swap, ignore_errors=True)
