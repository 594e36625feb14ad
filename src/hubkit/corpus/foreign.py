"""A dataset that hubkit did not build is read once into the cache, in hubkit's form. Nothing in it is cleaned."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from pydantic import Field

from hubkit.cards.document import read_card
from hubkit.cards.licenses import declared_terms
from hubkit.core.artifact import json_sha256, rename
from hubkit.core.errors import HubkitError, opening_of
from hubkit.core.measures.record import Input, Record, Worded
from hubkit.core.progress import say
from hubkit.core.resources import cache_folder
from hubkit.core.task_schemas import TaskName, input_columns
from hubkit.corpus.labelled.guess import guess_task, recorded_labels
from hubkit.corpus.labelled.read import read_labelled
from hubkit.corpus.labelled.settings import ViewSettings
from hubkit.corpus.labelled.splits import SPLIT_OF_WORD, splits_of_files
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.gather import ABOUT_FILE, SYSTEM_FILE, Gathered, gather
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.rules_version import rules_version
from hubkit.hub.fetch import Located

_INDEX = "view.json"


class _Converted(Record):
    files: dict[str, list[str]] = Field(default_factory=dict)
    task: TaskName | None = None
    labels: list[str] = Field(default_factory=list)
    own_labels: dict[str, list[str]] = Field(default_factory=dict)
    unused: dict[Worded, Worded] = Field(default_factory=dict)


@dataclass(frozen=True)
class _Card:
    fields: Mapping[str, Any] = field(default_factory=dict)

    def single(self, key: str) -> str | None:
        value = self.fields.get(key)
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        return value if isinstance(value, str) else None


def convert_foreign(source: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a `DatasetView`, from a `Located` file or folder, a `datasets.Dataset` or `DatasetDict`."""
    settings = ViewSettings.parse(options)
    located = source if isinstance(source, Located) else None
    card = _read_card(located.path) if located else _Card()
    language = settings.language or card.single("language")
    cache = cache_folder("datasets")
    with TemporaryDirectory(dir=cache) as scratch:
        work = Path(scratch)
        found = _gather_located(located, card, work, settings) if located else gather(source, work, settings)
        name = located.name if located else found.name
        if not found.files:
            raise HubkitError("{name} holds no data files: check the path.", name)
        reading = settings.model_dump(mode="json", exclude_defaults=True)
        digest = json_sha256([[(file.name, file.sha256, file.split) for file in found.files], reading])
        folder = cache / json_sha256([digest, language, version("hubkit"), rules_version()])[:32]
        if (converted := _cached(folder)) is None:
            converted = _convert(found.files, name, work / "converted", settings, language)
            if _cached(folder) is None:
                shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # another process has just made the same folder
                rename(work / "converted", folder)
    identity = Input(
        name=name,
        sha256=digest,
        hub_id=located.hub_id if located else None,
        revision=located.revision if located else None,
        license=card.single("license"),
        **(declared_terms(located.path) if located else {}),
    )
    files = {split: [folder / file for file in names] for split, names in converted.files.items()}
    passed_over = {name: why for name, why in found.unused.items() if why not in (ABOUT_FILE, SYSTEM_FILE)}
    return dict(converted, identity=identity, files=files, language=language, unused=passed_over | converted.unused)


def _cached(folder: Path) -> _Converted | None:
    try:
        converted = _Converted.model_validate_json((folder / _INDEX).read_bytes())
    except (OSError, ValueError):
        return None
    return converted if all((folder / name).is_file() for names in converted.files.values() for name in names) else None


def _read_card(folder: Path) -> _Card:
    card = read_card(folder / "README.md")
    if card and card.problem:
        raise HubkitError("The front matter of {path} is not valid YAML: mend it.", folder / "README.md")
    return _Card(card.metadata if card else {})


def _gather_located(located: Located, card: _Card, work: Path, settings: ViewSettings) -> Gathered:
    folder = located.path
    if (folder / "dataset_dict.json").is_file() or (folder / "state.json").is_file():
        from datasets import load_from_disk

        try:
            return gather(load_from_disk(str(folder)), work, settings)
        except (OSError, ValueError, KeyError) as error:
            raise HubkitError(
                "{name} is not a whole saved dataset ({error}): save it again.", located.name, error
            ) from None
    if card.fields.get("configs"):
        listed = _listed_files(located, settings.subset)
    elif located.hub_id:  # a snapshot is made of links, which are not followed out of a folder
        paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
        listed = [(path, None) for path in paths if not path.name.upper().startswith(("README", "LICENSE", "."))]
    else:
        return gather(folder, work, settings)
    files: list[SourceFile] = []
    unused: dict[str, str] = {}
    for path, split in listed:
        found = gather(path, work, settings)
        place = path.parent.relative_to(folder.absolute()) if path.is_relative_to(folder.absolute()) else Path()
        files += [replace(file, name=(place / file.name).as_posix(), split=split) for file in found.files]
        unused |= found.unused
    return Gathered(files, unused, located.name)


def _listed_files(located: Located, subset: str | None) -> list[tuple[Path, str | None]]:
    """The files of each split, as `load_dataset` takes them from the card."""
    from datasets import load_dataset_builder

    from hubkit.hub.stream import refuse_outside_files

    if located.hub_id:
        refuse_outside_files(located.hub_id, located.revision)
    try:
        files = load_dataset_builder(str(located.path.absolute()), subset).config.data_files
    except (ValueError, TypeError, RuntimeError, OSError) as error:
        cause = opening_of(error)
        raise HubkitError(
            "{name} cannot be read ({cause}): check its card, or name a --subset.", located.name, cause
        ) from None
    return [(Path(path), str(split)) for split, paths in files.items() for path in paths]


def _convert(
    files: list[SourceFile], name: str, folder: Path, settings: ViewSettings, language: str | None
) -> _Converted:
    converted = _Converted()
    folder.mkdir()
    frames = _examples(files, settings, language, converted) or _documents(files, settings, converted)
    for number, (split, frame) in enumerate(frames):
        frame.drop(pl.selectors.starts_with("_")).write_parquet(folder / f"{number}.parquet")
        converted.files.setdefault(split, []).append(f"{number}.parquet")
    if not converted.files:
        file, reason = next(iter(converted.unused.items()))
        raise HubkitError("{name} holds no text ({file}: {reason}).", name, file, reason)
    order = [*dict.fromkeys(SPLIT_OF_WORD.values()), *converted.files]
    converted.files = {split: converted.files[split] for split in sorted(converted.files, key=order.index)}
    (folder / _INDEX).write_text(converted.model_dump_json(round_trip=True), encoding="utf-8")
    return converted


def _examples(
    files: list[SourceFile], settings: ViewSettings, language: str | None, converted: _Converted
) -> list[tuple[str, pl.DataFrame]]:
    """Nothing where the files are a corpus."""
    splits = splits_of_files(files, settings.splits_from_names)
    recorded = (
        (split, recorded_labels(file, settings.label_column)) for file, split in zip(files, splits, strict=True)
    )
    converted.own_labels = {split or "train": names for split, names in recorded if names}
    # The dataset's own numbering is kept. Where its splits disagree, the names decide.
    labels = settings.labels or list(dict.fromkeys(name for names in converted.own_labels.values() for name in names))
    task = settings.task or guess_task(files, settings)
    if task is None:
        return []
    try:
        labelled = read_labelled(files, task, settings.model_copy(update={"labels": labels}), language, redact=False)
    except HubkitError as error:
        if settings.task or "text" not in input_columns(task):
            raise
        say("Only the texts are read, without labels: {error}", error)
        return []
    converted.task, converted.labels, converted.unused = task, labelled.labels, labelled.unused
    parts = labelled.frame.with_columns(pl.col("_split").fill_null("train")).partition_by("_split")
    return [(part["_split"][0], part) for part in parts]


def _documents(
    files: list[SourceFile], settings: ViewSettings, converted: _Converted
) -> Iterator[tuple[str, pl.DataFrame]]:
    notes = Notes(converted.unused)
    for file, split in zip(files, splits_of_files(files, settings.splits_from_names), strict=True):
        try:
            yield from ((split or "train", frame) for frame in read_documents(file, settings, notes))
        except Unusable as error:
            converted.unused[file.name] = error.reason
