"""From one source (a file, folder, glob, archive, URL, Hub id or `datasets.Dataset`) to files on this machine."""

import glob
import os
import re
import shutil
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hubkit.core.artifact import MANIFEST, Artifact, json_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.formats import (
    ARCHIVES,
    known_suffixes,
    suffix_of,
)
from hubkit.core.messages import msg
from hubkit.corpus.read.archives import Budget, unpack
from hubkit.corpus.read.conversations import ATTACHED, attachments
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.limits import MAX_ARCHIVE_DEPTH
from hubkit.corpus.read.settings import ReadSettings
from hubkit.hub.fetch import HUB_ID

SYSTEM_FILE = msg("it is a hidden or system file")
ABOUT_FILE = msg("it describes the collection; to include it, give it as a source")
_LONGEST_NAME = 255  # of a file, on any usual disk
_SYSTEM_NAME = re.compile(r"(^|/)(\.|~\$|__MACOSX(/|$)|thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_ABOUT_NAME = re.compile(r"(^|/)(readme|l[eé][ae]me|licen[cs]e|copying)(\.(md|txt|rst))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Gathered:
    files: list[SourceFile]  # sorted by name
    unused: dict[str, str]  # the reason, by name
    name: str
    url: str | None = None
    revision: str | None = None
    public: bool = False  # a Hub dataset that anyone may read


@dataclass
class _Found:
    work: Path
    settings: ReadSettings
    files: dict[str, SourceFile] = field(default_factory=dict)
    unused: dict[str, str] = field(default_factory=dict)
    archives: int = 0

    def add(self, file: SourceFile, depth: int = 0, budget: Budget | None = None) -> None:
        file = replace(file, name=_printable(file.name))
        if file.suffix not in ARCHIVES:
            # A tar can hold two files of one name.
            name = f"{len(self.files)}/{file.name}" if file.name in self.files else file.name
            self.files[name] = replace(file, name=name)
            return
        if depth == MAX_ARCHIVE_DEPTH:
            raise HubkitError(
                "{file} is an archive more than {limit} deep: unpack it yourself.", file.name, MAX_ARCHIVE_DEPTH
            )
        budget = budget or Budget(file, self.settings.max_expansion)
        self.archives += 1
        for member, content in unpack(file, self.work / f"archive-{self.archives}", self.settings, budget):
            name = f"{file.name}/{member}"
            if isinstance(content, str):
                self.leave(name, content)
            elif reason := _reason_to_pass_over(member):
                self.leave(name, reason)
            else:
                self.add(SourceFile.at(content, name, file.split), depth + 1, budget)

    def leave(self, name: str, reason: str) -> None:
        self.unused[_printable(name)] = reason

    def add_entry(self, path: Path, root: Path) -> None:
        """Something met in a folder, which nobody chose by its name."""
        name = path.relative_to(root).as_posix()
        if ".hubkit-" in path.name or (path.is_dir() and (path / MANIFEST).is_file()):
            return  # a build into its own source folder must not read itself the next time
        if reason := _reason_to_pass_over(name):
            self.leave(name, reason)
        elif path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(root.resolve())):
            self.leave(
                name, msg("it is a link to a folder, or to a file outside this one; give its target as a source")
            )
        elif path.is_dir():
            for entry in sorted(path.iterdir()):
                self.add_entry(entry, root)
        elif path.is_file():
            self.add(SourceFile.at(path, name))
        else:
            self.leave(name, msg("it is not a regular file"))

    def gathered(self, name: str, url: str | None = None, revision: str | None = None) -> Gathered:
        for attached in attachments(self.files.values(), self.settings):
            self.leave(self.files.pop(attached).name, ATTACHED)
        files = [self.files[key] for key in sorted(self.files)]
        return Gathered(files, dict(sorted(self.unused.items())), _printable(name), url, revision)


def _printable(name: str) -> str:
    """The same name on every system: macOS decomposes accents, and old disks hold names that are not UTF-8."""
    return unicodedata.normalize("NFC", re.sub("[\x00-\x1f\ud800-\udfff]", "_", name))


def _reason_to_pass_over(name: str) -> str | None:
    if _SYSTEM_NAME.search(name):
        return SYSTEM_FILE
    if _ABOUT_NAME.search(name):
        return ABOUT_FILE
    return None


def gather(source: Any, work: Path, settings: ReadSettings) -> Gathered:
    """Find the source's files. What is downloaded or unpacked goes under `work`."""
    if not isinstance(source, str | os.PathLike):
        return _from_memory(source, work)
    text = os.fspath(source)
    found = _Found(work / json_sha256(text)[:16], settings)
    shutil.rmtree(found.work, ignore_errors=True)
    if re.match("https?://", text, re.IGNORECASE):
        return _from_url(text, found)
    if "\n" in text or any(len(part) > _LONGEST_NAME for part in Path(text).parts):
        raise HubkitError(
            "A source is a path, not the text itself: from Python, give datasets.Dataset.from_dict({'text': texts})."
        )
    path = Path(os.path.expanduser(text))  # noqa: PTH111 - Path.expanduser raises for a name such as ~$a.docx
    if text and path.is_dir():
        return _from_folder(path, found)
    if path.is_file():
        found.add(SourceFile.at(path))
        return found.gathered(path.name)
    if re.search(r"[*?\[]", text):
        return _from_glob(path, found)
    match = HUB_ID.fullmatch(text)
    if match and not Path(path.parts[0]).is_dir() and suffix_of(match["repo"]) not in known_suffixes() | ARCHIVES:
        return _from_hub(match["repo"], match["revision"], found)
    raise HubkitError("There is no file or folder {path}: check the path.", text or repr(text))


def _from_folder(folder: Path, found: _Found) -> Gathered:
    artifact = Artifact.find(folder)
    if artifact is None:
        for entry in sorted(folder.iterdir()):
            found.add_entry(entry, folder)
    elif artifact.manifest.kind == "dataset":
        for name in artifact.manifest.files:
            if match := re.fullmatch(r"data/(\w+)-.*\.parquet", name):
                found.add(SourceFile.at(folder / name, name, match[1]))
    else:
        raise HubkitError("{folder} holds a {kind}, but texts are needed here.", folder, msg(artifact.manifest.kind))
    return found.gathered(folder.resolve().name)


def _from_glob(pattern: Path, found: _Found) -> Gathered:
    root = next(parent for parent in pattern.parents if parent.is_dir() or parent == pattern.parents[-1])
    matches = {root / name for name in glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)}  # noqa: PTH207
    if not matches:
        raise HubkitError("No file matches {pattern}: check the pattern.", pattern)
    for path in sorted(matches):
        inside = [parent for parent in path.parents if parent.is_relative_to(root) and parent != root]
        if not any(parent in matches or (parent / MANIFEST).is_file() for parent in inside):
            found.add_entry(path, root)
    return found.gathered(root.resolve().name)


def _from_url(url: str, found: _Found) -> Gathered:
    from hubkit.corpus.read.download import download, public_url

    found.work.mkdir(parents=True)
    name = download(url, found.work / "download", found.settings.max_download)
    found.add(SourceFile.at(found.work / "download", name))
    return found.gathered(name, public_url(url))


def _from_hub(repo: str, revision: str | None, found: _Found) -> Gathered:
    from hubkit.hub.stream import stream_dataset

    streamed = stream_dataset(repo, revision, found.settings.subset, found.work, found.settings.max_download)
    for path, name, split in streamed.files:
        found.add(SourceFile.at(path, name, split))
    found.unused.update(streamed.unused)
    gathered = found.gathered(repo, f"https://huggingface.co/datasets/{repo}", streamed.revision)
    return replace(gathered, public=streamed.public)


def _from_memory(source: Any, work: Path) -> Gathered:
    import datasets
    import pyarrow.parquet as pq

    splits = source if isinstance(source, datasets.DatasetDict) else {None: source}
    if not all(isinstance(dataset, datasets.Dataset) for dataset in splits.values()):
        raise HubkitError(
            "A source is a path, a URL, a Hub id or a datasets.Dataset, not {source}: "
            "convert a table with Dataset.from_pandas, and name a streamed dataset by its Hub id.",
            type(source).__name__,
        )
    work.mkdir(parents=True, exist_ok=True)
    files = []
    for split, dataset in splits.items():
        aside = work / "in-memory.parquet"
        with pq.ParquetWriter(aside, dataset.features.arrow_schema) as writer:
            for table in dataset.with_format("arrow").iter(1000):
                writer.write_table(table.cast(writer.schema))
        file = SourceFile.at(aside, f"{split or 'dataset'}.parquet", split and str(split))
        files.append(replace(file, path=aside.replace(work / f"{file.sha256}.parquet")))
    return Gathered(sorted(files, key=lambda file: file.name), {}, "dataset")
