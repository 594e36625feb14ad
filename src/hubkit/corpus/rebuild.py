"""What a build may do to the dataset that is already in its folder."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from hubkit.core.artifact import Artifact
from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import DatasetMeasures, Task
from hubkit.corpus.keys import exact_key, folded
from hubkit.corpus.labelled.read import example_text
from hubkit.corpus.shards import Shard
from hubkit.corpus.words import find_words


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


def measure_loss(old: Artifact, shards: list[Shard], task: Task | None) -> Loss:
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


def _comparable(frame: pl.DataFrame, task: Task | None) -> pl.DataFrame:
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
