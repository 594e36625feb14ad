"""An artifact is a folder that is already a valid Hub repo. It appears whole or not at all."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from hubkit.core.display import as_html
from hubkit.core.errors import HubkitError
from hubkit.core.folders import LOCAL as LOCAL
from hubkit.core.folders import StrPath as StrPath
from hubkit.core.folders import exchange, file_names, in_use_explained, recover
from hubkit.core.folders import exclusive as exclusive
from hubkit.core.folders import rename as rename
from hubkit.core.folders import replace_file as replace_file
from hubkit.core.folders import work_folder as work_folder
from hubkit.core.manifest import FORMAT_VERSION, FileRecord, Kind, Manifest
from hubkit.core.measures.dataset import DatasetMeasures
from hubkit.core.measures.record import Input
from hubkit.core.messages import Message, msg, packed
from hubkit.core.progress import say
from hubkit.core.summary import summary

MANIFEST = "hubkit.json"
_VERSIONS = f"{LOCAL}/versions.json"
_MESSAGES = f"{LOCAL}/messages.json"  # the id and values of each English text in the local measures
_NOT_CONTENT = {LOCAL, ".git", ".gitattributes", ".DS_Store"}  # a folder with nothing else counts as empty


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def json_sha256(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def digest_of(files: Mapping[str, FileRecord]) -> str:
    return json_sha256({name: record.sha256 for name, record in files.items()})


def _with_ids(messages: dict[str, str], saved: dict[str, Any]) -> dict[str, Any]:
    """The keys and values of unused files, and the places of omissions."""
    if "place" in saved and "number" in saved:
        return saved | {"place": messages.get(str(saved["place"]), saved["place"])}
    return {messages.get(key, key): messages.get(str(value), value) for key, value in saved.items()}


def _local_measures() -> dict[str, str]:
    """The file of each measure that is never published."""
    fields = DatasetMeasures.model_fields
    return {name: f"{LOCAL}/{name.replace('_', '-')}.json" for name in fields if fields[name].exclude}


@dataclass(frozen=True)
class Artifact:
    path: Path
    manifest: Manifest
    follows: "tuple[Artifact, ...]" = field(default=(), compare=False)  # of a draft: what it replaces or extends

    @classmethod
    def open(cls, path: StrPath) -> "Artifact":
        artifact = cls.find(path)
        if artifact is None:
            raise HubkitError(
                "{path} is not a folder that hubkit made (it has no {manifest}).", os.fspath(path), MANIFEST
            )
        return artifact

    @classmethod
    def find(cls, path: StrPath) -> "Artifact | None":
        """The artifact in a folder, or None where hubkit did not make it."""
        recover(Path(path), MANIFEST)
        file = Path(path) / MANIFEST
        if not file.is_file():
            return None
        try:
            fields = json.loads(file.read_bytes())
            if fields["format_version"] > FORMAT_VERSION:
                raise HubkitError("{file} was written by a later hubkit: upgrade to open it.", file)
            manifest = Manifest.model_validate(fields)
        except (ValidationError, ValueError, KeyError, TypeError, RecursionError):
            raise HubkitError("{file} is damaged: restore it, or build into another folder.", file) from None
        for name in [*manifest.files, *manifest.card_files]:
            if name.startswith("/") or ".." in name.split("/") or "\\" in name or ":" in name:
                raise HubkitError(
                    "{file} names a file outside its folder ({name}), so it cannot be trusted.", file, name
                )
        messages: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError, RecursionError):
            messages |= json.loads((Path(path) / _MESSAGES).read_bytes())
        for name, local in _local_measures().items() if manifest.measured.dataset else ():
            with suppress(OSError, ValueError, RecursionError):  # they only illustrate a review
                value = json.loads((Path(path) / local).read_bytes(), object_hook=partial(_with_ids, messages))
                DatasetMeasures.__pydantic_validator__.validate_assignment(manifest.measured.dataset, name, value)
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
        return digest_of(self.manifest.files)

    def published_files(self) -> list[str]:
        return [MANIFEST, *self.manifest.card_files, *self.manifest.files]

    def data_files(self) -> list[Path]:
        return [self.path / name for name in self.manifest.files if name.endswith(".parquet")]

    def changed_files(self) -> list[str]:
        """The content files that are missing, or differ from the manifest."""
        return [
            name
            for name, record in self.manifest.files.items()
            if not (self.path / name).is_file() or file_sha256(self.path / name) != record.sha256
        ]

    def versions(self) -> list[str]:
        """The digests of what this folder held or extended before, and last its own."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            recorded: list[str] = json.loads((self.path / _VERSIONS).read_bytes())
            if recorded[-1] == self.digest:  # not so once git has checked out another version
                return recorded
        return [self.digest]

    def save_manifest(self) -> None:
        replace_file(self.path / LOCAL / ".gitignore", "*\n")
        if measures := self.manifest.measured.dataset:
            for name, local in _local_measures().items():
                replace_file(self.path / local, to_json(getattr(measures, name)).decode())
            texts = [*measures.unused_files, *measures.unused_files.values(), *(one.place for one in measures.omitted)]
            replace_file(
                self.path / _MESSAGES, json.dumps({text: packed(text) for text in texts if isinstance(text, Message)})
            )
        replace_file(self.path / MANIFEST, self.manifest.model_dump_json(indent=1) + "\n")


def up_to_date(out: StrPath, settings: Mapping[str, Any], inputs: Mapping[str, Input]) -> Artifact | None:
    """The artifact in `out`, if it is intact and was made from these very settings and inputs."""
    found = Artifact.find(out)
    if found is None or found.manifest.settings != settings or _hashes(found.manifest.inputs) != _hashes(inputs):
        return None
    return None if found.changed_files() else found


def _hashes(inputs: Mapping[str, Input]) -> dict[str, str]:
    return {role: read.sha256 for role, read in inputs.items()}


def check_destination(out: StrPath, kind: Kind) -> None:
    """Refuse, before any work, a folder whose content would be lost."""
    target = Path(out)
    previous = Artifact.find(target)
    if previous is None and target.exists() and not (target.is_dir() and is_empty(target)):
        raise HubkitError(
            "{target} already holds files that hubkit did not make: choose a new or empty folder.", target
        )
    if previous is not None and previous.manifest.kind != kind:
        raise HubkitError(
            "{target} holds a {kind}: choose another folder for the {other_kind}.",
            target,
            msg(previous.manifest.kind),
            msg(kind),
        )


def is_empty(folder: Path, ignoring: Sequence[str] = ()) -> bool:
    """An undone first build leaves empty folders."""
    others = (path for path in folder.iterdir() if path.name not in {*_NOT_CONTENT, *ignoring})
    return all(path.is_dir() and not any(files for _, _, files in os.walk(path)) for path in others)


@dataclass(frozen=True)
class Draft:
    """An artifact being written aside. Put the content in `path`, seal it, then write its card."""

    path: Path
    previous: Artifact | None  # the version that it follows, in the same folder

    def seal(self, manifest: Manifest, extends: Artifact | None = None) -> Artifact:
        manifest.files = {
            name: FileRecord(sha256=file_sha256(self.path / name), bytes=(self.path / name).stat().st_size)
            for name in file_names(self.path)
            if not name.startswith(f"{LOCAL}/")
        }
        previous = self.previous
        artifact = Artifact(self.path, manifest, tuple(filter(None, [previous, extends])))
        if previous is not None:  # its cards hold people's edits
            manifest.card_files = previous.manifest.card_files
            manifest.about = previous.manifest.about.model_copy(update=manifest.about.model_dump(exclude_defaults=True))
            _copy(_cards(previous), previous.path, self.path)
        earlier = {digest: 0 for one in artifact.follows for digest in one.versions() if digest != artifact.digest}
        replace_file(self.path / _VERSIONS, json.dumps([*earlier, artifact.digest]))
        artifact.save_manifest()
        return artifact


def _cards(artifact: Artifact) -> list[str]:
    return [*artifact.manifest.card_files, *(path.name for path in artifact.path.glob("README*.md"))]


def _copy(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        if (source / name).is_file() and not (target / name).exists():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, target / name)


@contextmanager
def writing(out: StrPath, kind: Kind, inherit: bool = True) -> Iterator[Draft]:
    """Yield a draft that takes the place of the artifact in `out` when the block ends well, and vanishes otherwise.

    Without `inherit`, the two are unrelated: the old cards and answers are put away, and not carried over.
    """
    target, new, old = Path(out).resolve(), work_folder(out, "new"), work_folder(out, "old")
    with exclusive(out):
        if old.exists() and not target.exists():  # an earlier release, killed while replacing it, left it there
            rename(old, target)
        check_destination(out, kind)
        shutil.rmtree(new, ignore_errors=True)
        new.mkdir(parents=True)
        try:
            previous = Artifact.find(target)
            yield Draft(new, previous if inherit else None)
            Artifact.open(new)
            leaving = previous.published_files() if previous else []
            kept = None
            if previous and not inherit:
                kept = f"{LOCAL}/replaced/{len(list(target.glob(f'{LOCAL}/replaced/*'))) + 1}-{previous.digest[:8]}"
                _copy(_cards(previous), target, new / kept)
                replace_file(new / kept / "about.json", previous.manifest.about.model_dump_json(exclude_defaults=True))
            with in_use_explained(out):
                exchange(target, new, leaving, MANIFEST)
            if kept:
                say("The cards and answers of the replaced {kind} are kept in {folder}.", msg(kind), Path(out) / kept)
        finally:
            shutil.rmtree(new, ignore_errors=True)
