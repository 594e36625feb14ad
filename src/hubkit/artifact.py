"""An artifact is a folder that is already a valid Hub repo. It appears whole or not at all."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import ValidationError

from hubkit.display import as_html
from hubkit.errors import HubkitError
from hubkit.manifest import FORMAT_VERSION, FileRecord, Kind, Manifest
from hubkit.measures.record import Input
from hubkit.summary import summary

MANIFEST = "hubkit.json"
LOCAL = ".hubkit"  # a folder inside an artifact for what is never published: logs, dropped rows
_DROPPED_SAMPLES = f"{LOCAL}/dropped-samples.json"
RENAME_PAUSES = (0.05, 0.2, 0.75, 2.0)  # seconds

StrPath = str | os.PathLike[str]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def json_sha256(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def rename(source: Path, target: Path) -> None:
    """Windows renames nothing that is open, and its virus scanner opens each new file for a moment."""
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


@contextmanager
def _in_use_explained(path: StrPath) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise HubkitError(
            f"{os.fspath(path)} cannot be replaced: close any program that has it open, check that you may write "
            "there, and run this again."
        ) from None


def replace_file(path: Path, text: str) -> None:
    """Write a text file so that a reader sees the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        aside.write_text(text, encoding="utf-8", newline="\n")
        with _in_use_explained(path):
            rename(aside, path)
    finally:
        aside.unlink(missing_ok=True)


@dataclass(frozen=True)
class Artifact:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: StrPath) -> "Artifact":
        artifact = cls.find(path)
        if artifact is None:
            raise HubkitError(f"{os.fspath(path)} is not a folder that hubkit made (it has no {MANIFEST}).")
        return artifact

    @classmethod
    def find(cls, path: StrPath) -> "Artifact | None":
        """The artifact in a folder, or None where hubkit did not make it."""
        file = Path(path) / MANIFEST
        if not file.is_file():
            return None
        try:
            fields = json.loads(file.read_bytes())
            if fields["format_version"] > FORMAT_VERSION:
                raise HubkitError(f"{file} was written by a later hubkit: upgrade to open it.")
            manifest = Manifest.model_validate(fields)
        except (ValidationError, ValueError, KeyError, TypeError, RecursionError):
            raise HubkitError(f"{file} is damaged: restore it, or build into another folder.") from None
        for name in [*manifest.files, *manifest.card_files]:
            if name.startswith("/") or ".." in name.split("/") or "\\" in name or ":" in name:
                raise HubkitError(f"{file} names a file outside its folder ({name}), so it cannot be trusted.")
        if manifest.measured.dataset and (samples := Path(path) / _DROPPED_SAMPLES).is_file():
            with suppress(ValueError):  # they only illustrate a review
                manifest.measured.dataset.dropped_samples = json.loads(samples.read_bytes())
        return cls(Path(path), manifest)

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__  # transformers and shell commands take a path as text

    def __repr__(self) -> str:
        return f"<{self.manifest.kind} in {self.path}>"

    def _repr_html_(self) -> str:
        return as_html(summary(str(self.path), self.manifest))

    @property
    def digest(self) -> str:
        """Identifies the content. Cards and evaluation results do not change it."""
        return json_sha256({name: record.sha256 for name, record in self.manifest.files.items()})

    def published_files(self) -> list[str]:
        return [MANIFEST, *self.manifest.card_files, *self.manifest.files]

    def changed_files(self) -> list[str]:
        """The content files that are missing, or differ from the manifest."""
        return [
            name
            for name, record in self.manifest.files.items()
            if not (self.path / name).is_file() or file_sha256(self.path / name) != record.sha256
        ]

    def save_manifest(self) -> None:
        replace_file(self.path / MANIFEST, self.manifest.model_dump_json(indent=1) + "\n")


def up_to_date(out: StrPath, settings: Mapping[str, Any], inputs: Mapping[str, Input]) -> Artifact | None:
    """The artifact in `out`, if it is intact and was made from these very settings and inputs."""
    found = Artifact.find(out)
    if found is None or found.manifest.settings != settings or _hashes(found.manifest.inputs) != _hashes(inputs):
        return None
    return None if found.changed_files() else found


def _hashes(inputs: Mapping[str, Input]) -> dict[str, str]:
    return {role: read.sha256 for role, read in inputs.items()}


def work_folder(out: StrPath, purpose: str = "work") -> Path:
    """A hidden path beside `out` for state that outlives a killed run. The caller creates and removes it."""
    target = Path(out).resolve()
    return target.with_name(f".{target.name}.hubkit-{purpose}")


def check_destination(out: StrPath, kind: Kind) -> None:
    """Refuse, before any work, a folder whose content would be lost."""
    target = Path(out)
    previous = Artifact.find(target)
    if previous is None and target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise HubkitError(f"{target} already holds files that hubkit did not make: choose a new or empty folder.")
    if previous is not None and previous.manifest.kind != kind:
        raise HubkitError(f"{target} holds a {previous.manifest.kind}: choose another folder for the {kind}.")


@dataclass(frozen=True)
class Draft:
    """An artifact being written aside. Put the content in `path`, seal it, then write its card."""

    path: Path
    previous: Artifact | None

    def seal(self, manifest: Manifest) -> Artifact:
        manifest.files = {
            name: FileRecord(sha256=file_sha256(self.path / name), bytes=(self.path / name).stat().st_size)
            for name in _file_names(self.path)
            if not name.startswith(f"{LOCAL}/")
        }
        if self.previous is not None:
            self._carry_over(self.previous, manifest)
        artifact = Artifact(self.path, manifest)
        if manifest.measured.dataset:
            replace_file(self.path / _DROPPED_SAMPLES, json.dumps(manifest.measured.dataset.dropped_samples))
        artifact.save_manifest()
        return artifact

    def _carry_over(self, previous: Artifact, manifest: Manifest) -> None:
        """Keep the cards, which hold people's edits, their answers, and any file that they added."""
        manifest.card_files = previous.manifest.card_files
        manifest.about = previous.manifest.about.model_copy(update=manifest.about.model_dump(exclude_defaults=True))
        for name in _file_names(previous.path):
            if name not in previous.manifest.files and not (self.path / name).exists():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(previous.path / name, self.path / name, follow_symlinks=False)


def _file_names(folder: Path) -> list[str]:
    files = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


@contextmanager
def exclusive(out: StrPath, purpose: str = "lock") -> Iterator[None]:
    """Refuse to work on `out` while another process does."""
    lock = FileLock(work_folder(out, purpose), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise HubkitError(f"Another hubkit is writing {os.fspath(out)}: wait for it to finish.") from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):  # on Windows, while another process tries the lock
            Path(lock.lock_file).unlink()


@contextmanager
def writing(out: StrPath, kind: Kind) -> Iterator[Draft]:
    """Yield a draft that takes the place of `out` when the block ends well, and vanishes when it does not."""
    target, new, old = Path(out).resolve(), work_folder(out, "new"), work_folder(out, "old")
    with exclusive(out):
        _put_back(old, target)  # a run was killed between the two renames below
        check_destination(out, kind)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        new.mkdir(parents=True)
        try:
            yield Draft(new, Artifact.find(target))
            Artifact.open(new)
            with _in_use_explained(out):
                if target.exists():
                    rename(target, old)
                rename(new, target)
            shutil.rmtree(old, ignore_errors=True)
        finally:
            _put_back(old, target)
            shutil.rmtree(new, ignore_errors=True)


def _put_back(old: Path, target: Path) -> None:
    if old.exists() and not target.exists():
        rename(old, target)
