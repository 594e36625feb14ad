"""A dataset's earlier version: the one that a build extends, and what a build would lose of the one it replaces."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from hubkit.core.artifact import Artifact
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.formats import (
    known_suffixes,
    suffix_of,
)
from hubkit.core.manifest import Manifest
from hubkit.core.measures.dataset import DatasetMeasures, Size, SourceMeasures
from hubkit.core.task_schemas import TaskName
from hubkit.corpus.check import check_dataset
from hubkit.corpus.labelled.read import example_text
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.whatsapp import STAMP_OPENING, is_whatsapp
from hubkit.corpus.selection import Findings, Selection, without_folders
from hubkit.corpus.settings import NO_COLUMN, DatasetSettings
from hubkit.corpus.shards import Shard
from hubkit.corpus.sources import Origin
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.corpus.words import exact_key, find_words, folded
from hubkit.hub.fetch import locate

EARLIER = -1  # the `_origin` of its rows


@dataclass(frozen=True)
class Earlier:
    view: DatasetView
    artifact: Artifact
    measures: DatasetMeasures

    @property
    def manifest(self) -> Manifest:
        return self.artifact.manifest

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.view.columns(next(iter(self.view.files))))

    def frames(self, settings: DatasetSettings, group_column: str | None, findings: Findings) -> Iterator[pl.DataFrame]:
        name, before = self.view.identity.name, self.manifest.settings
        # A column that was declared to be about neither consent nor licences is still not.
        own = {key: NO_COLUMN if before.get(key) == NO_COLUMN else None for key in ("consent_column", "license_column")}
        own |= {key: NO_COLUMN for key in own if getattr(settings, key) == NO_COLUMN}
        settings = settings.model_copy(update={**own, "variety_column": None})
        about = SourceMeasures(name=name, size=Size(), license=self.manifest.license or settings.license)
        origin = Origin(EARLIER, about, [], {}, settings, {}, public=True)
        select = Selection(origin, SourceFile(Path(), name, "", 0), Notes(), findings, group_column)
        for split in self.view.files:
            for batch in self.view.batches(split):
                frame = select(pl.DataFrame(batch)).with_columns(_split=pl.lit(split))
                if self.measures.rules is None and not settings.keep_folders:  # format 1 published them unasked
                    paths = {path: without_folders(path) for path in frame["source"].unique() if _is_file_path(path)}
                    frame = frame.with_columns(pl.col("source").replace(paths))
                if self.measures.rules is None and settings.speakers != "keep" and _holds_chats(frame):
                    raise HubkitError(
                        "{name} holds an exported chat with its speakers' names: build it again from its sources.", name
                    )
                yield frame
        for (_, cause), rows in (+select.withheld).items():
            raise HubkitError(
                "{name} has {count:,} [row|rows] that may not be published, by [its|their] column {cause}: "
                "give it as a source instead of --extends, and [it is|they are] left out.",
                name,
                rows,
                cause,
            )


def _is_file_path(source: str | None) -> bool:
    return bool(source and "://" not in source and suffix_of(source) in known_suffixes())


def _holds_chats(frame: pl.DataFrame) -> bool:
    texts = frame.get_column("text", default=pl.Series(dtype=pl.String))
    return is_whatsapp("\n".join(texts.filter(texts.str.contains(STAMP_OPENING)).head(100)), "")


def refuse_what_format_1_leaked(dataset: Artifact) -> None:
    """It published every column and row, so it goes out only where today's rules find nothing in it."""
    measures, manifest = _measures(dataset), dataset.manifest
    own = {"language": manifest.language, "license": manifest.license, "task": measures.task}
    settings = DatasetSettings.parse({**own, "keep_folders": True})  # the rows are only read
    try:
        for _ in Earlier(open_dataset(dataset), dataset, measures).frames(settings, None, Findings(origin=EARLIER)):
            pass
        leaks = measures.redacted is not None and bool(check_dataset(dataset).personal_data)
    except HubkitError:
        leaks = True
    if leaks:
        raise CheckFailed(
            "Nothing was pushed. An earlier hubkit built {dataset}, and left in it personal data, a chat's speakers, "
            "or rows without consent or under another licence: build it again with the same command.",
            dataset,
        )


def open_earlier(reference: str, settings: DatasetSettings) -> Earlier:
    artifact = Artifact.open(locate(reference, "dataset").path)
    manifest = artifact.manifest
    measures, view = manifest.measured.dataset, open_dataset(reference)
    if measures is None or measures.task:
        raise HubkitError("{name} is not a corpus, and only a corpus can be extended.", view.identity.name)
    if manifest.language != settings.language_code:
        raise HubkitError(
            "{name} is in {language}: give that language, or build a new dataset.",
            view.identity.name,
            manifest.language,
        )
    return Earlier(view, artifact, measures)


@dataclass(frozen=True)
class Loss:
    rows: int = 0  # of the old dataset, which no source holds any more
    related: bool = True  # whether it is the same corpus, so that what people said of it still holds


def _measures(dataset: Artifact) -> DatasetMeasures:
    assert dataset.manifest.measured.dataset is not None
    return dataset.manifest.measured.dataset


def refuse_another_language(old: Artifact, language: str) -> None:
    if old.manifest.language != language:
        raise HubkitError(
            "{old} holds {count:,} [row|rows] in {language}, and this build is in {other_language}: "
            "choose another folder, give that language and --extends {old}, or let it go with --replace.",
            old,
            _measures(old).rows,
            old.manifest.language,
            language,
        )


def refuse_loss(old: Artifact, loss: Loss, new_rows: int) -> None:
    if not loss.rows:
        return
    before = _measures(old)
    if before.task:
        raise HubkitError(
            "This build of {count:,} [row|rows] would lose {rows:,} of the {before_rows:,} in {old}: "
            "name all of its sources, since --extends takes no labelled data, or let it go with --replace.",
            new_rows,
            loss.rows,
            before.rows,
            old,
        )
    raise HubkitError(
        "This build of {count:,} [row|rows] would lose {rows:,} of the {before_rows:,} in {old}, which its sources no "
        "longer hold: add to that dataset with --extends {old}, or let it go with --replace.",
        new_rows,
        loss.rows,
        before.rows,
        old,
    )


def measure_loss(old: Artifact, shards: list[Shard], task: TaskName | None) -> Loss:
    """A row is not lost where the build dropped it for a named reason, or where its file holds a correction of it."""
    read = pl.concat(shard.read("verdict")["_key"] for shard in shards).sort()
    old_keys = [pl.Series(dtype=pl.UInt64)]
    held, missing, gained = Counter[str](), Counter[str](), Counter[str]()
    for rows in _old_rows(old):
        old_keys.append(rows["key"])
        held.update(dict(rows["file"].value_counts().iter_rows()))
        missing.update(dict(rows.filter(~_among(rows["key"], read))["file"].value_counts().iter_rows()))
    before = pl.concat(old_keys).sort()
    if not missing:
        return Loss()
    pairs, kept = [pl.Series(dtype=pl.UInt64)], 0
    for shard in shards:
        frame = shard.read("rows").hstack(shard.read("verdict")).filter(pl.col("_drop").is_null())
        rows = _comparable(frame.filter(~_among(frame["_key"], before)), task).filter(pl.col("file").is_in([*missing]))
        gained.update(dict(rows["file"].value_counts().iter_rows()))
        pairs.append(_word_pairs(rows["text"])["pair"])
        kept += frame.height
    known, corrected = pl.concat(pairs).sort(), Counter[str]()
    common = known.filter(known.is_duplicated())  # rows made from one template share these, and are no corrections
    for rows in _old_rows(old) if gained else ():
        rows = rows.filter(~_among(rows["key"], read), pl.col("file").is_in([*gained]))
        # A dictionary's entry has too few words to compare, so it counts where the rest of its file is as it was.
        short = pl.col("text").str.count_matches(r"\S+") <= 3
        short &= pl.col("file").is_in([file for file in missing if 4 * missing[file] <= held[file]])
        corrected.update(rows.filter(short | _mostly_among(rows["text"], known, common))["file"])
    lost = (missing - (corrected & gained)).total()
    return Loss(lost, related=2 * (len(before) - lost) > min(len(before), kept))


def _old_rows(old: Artifact) -> Iterator[pl.DataFrame]:
    damaged = old.changed_files()
    for name in old.manifest.files:
        if name.endswith(".parquet") and name not in damaged:
            with pq.ParquetFile(old.path / name) as file:
                for group in range(file.num_row_groups):
                    rows = _comparable(pl.DataFrame(file.read_row_group(group)), _measures(old).task)
                    yield rows.with_columns(key=exact_key(pl.col("text")))


def _comparable(frame: pl.DataFrame, task: TaskName | None) -> pl.DataFrame:
    text = example_text(task) if task else pl.col("text")
    return frame.select(text=text.fill_null(""), file=pl.col("source").fill_null("").str.replace("(?s).*/", ""))


def _among(keys: pl.Series, ordered: pl.Series) -> pl.Series:
    if ordered.is_empty():
        return pl.repeat(False, len(keys), eager=True)
    return ordered.gather(ordered.search_sorted(keys).clip(upper_bound=len(ordered) - 1)) == keys


def _word_pairs(texts: pl.Series) -> pl.DataFrame:
    pairs, rows = find_words(folded(texts)).runs(2)
    return pl.DataFrame({"pair": pairs, "row": rows}).unique()


def _mostly_among(texts: pl.Series, known: pl.Series, common: pl.Series) -> pl.Series:
    """Which texts have at least half of their uncommon pairs of words among the `known`. Both series are sorted."""
    own = _word_pairs(texts)
    own = own.filter(~_among(own["pair"], common))
    found = np.bincount(own["row"].filter(_among(own["pair"], known)), minlength=len(texts))
    return pl.Series((found > 0) & (2 * found >= np.bincount(own["row"], minlength=len(texts))))
