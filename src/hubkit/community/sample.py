"""Building a recipe's corpus from a capped sample of its sources."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import polars as pl

from hubkit.artifact import Artifact
from hubkit.community.confine import WEB
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.gather import Gathered, gather
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.settings import Source
from hubkit.corpus.sources import license_on_hub
from hubkit.errors import HubkitError
from hubkit.hub.fetch import HUB_ID
from hubkit.pipeline import build_stage
from hubkit.recipe import DatasetStage, Recipe
from hubkit.yaml_files import beside

CONVERSATIONS = "conversations"  # in place of a name that holds a speaker's


@dataclass(frozen=True)
class Sample:
    dataset: Artifact | str  # or the reference of a ready one
    whole: bool


def build_sample(recipe: Recipe, home: Path, out: Path, cap: int) -> Sample:
    """Each source gets an equal share of `cap` bytes. Labelled data is built whole, since its labels are checked."""
    tuned = recipe.finetune
    if recipe.ready_data and tuned and not tuned.dataset and tuned.data in (None, recipe.ready_data):
        return Sample(beside(home, recipe.ready_data), whole=True)
    stage = recipe.dataset or _ready_data(recipe)
    if stage.task:
        return Sample(build_stage(stage, home, out), whole=True)
    share, whole = max(cap // len(stage.sources), 1), stage.extends is None
    with TemporaryDirectory() as scratch:
        sources = []
        for number, source in enumerate(stage.sources):
            sampled = _sample(source, stage, home, Path(scratch) / str(number), share)
            sources.append(sampled or source)
            whole &= sampled is None
        return Sample(build_stage(stage.model_copy(update={"sources": sources, "extends": None}), home, out), whole)


def _ready_data(recipe: Recipe) -> DatasetStage:
    """Only a trial reads it, so neither its language nor its licence matters."""
    plain = {"language": "mul", "license": "other", "clean": "none", "redact": False}
    return DatasetStage.parse({"sources": recipe.ready_data, **plain})


def _sample(source: Source, stage: DatasetStage, home: Path, work: Path, cap: int) -> Source | None:
    """None where the source is within the cap, and is built as it is."""
    reference = beside(home, source.path)
    own = source.model_dump(include={"text_column", "encoding"}, exclude_none=True)
    if not WEB.match(reference) and HUB_ID.fullmatch(reference) and not Path(reference).exists():
        own["max_download"] = min(cap, stage.max_download)  # only a Hub dataset can be fetched in part
    settings = stage.model_copy(update=own)
    found = gather(reference, work, settings)
    cut = any("max-download" in reason for reason in found.unused.values())
    notes = Notes()
    frames = list(_first_rows(found, settings, cap, notes))
    if not cut and sum(frame["text"].str.len_bytes().sum() for frame in frames) < cap:  # files may be compressed
        return None
    if not frames:
        raise HubkitError(f"No file of {found.name} holds text that hubkit reads: check the source.")
    # A file for each set of columns, so that consent and licence are judged as in the tables that the rows came from.
    tables = defaultdict(list)
    for frame in frames:
        tables[tuple(frame.columns)].append(frame)
    folder = work / "sample"
    folder.mkdir(parents=True)
    for number, parts in enumerate(tables.values()):
        pl.concat(parts).drop("_document").write_parquet(folder / f"{number}.parquet")
    name = source.name or (CONVERSATIONS if notes.conversation else found.name)
    known = {"name": name, "license": source.license or license_on_hub(found)}
    return source.model_copy(update={"path": str(folder), "text_column": "text", **known})


def _first_rows(found: Gathered, settings: DatasetStage, left: int, notes: Notes) -> Iterator[pl.DataFrame]:
    """The build takes the sample's `source` for a column of the user's, so private names must go here."""
    for file in found.files:
        with suppress(Unusable):
            for frame in read_documents(file, settings, notes):
                name = CONVERSATIONS if notes.conversation else PurePosixPath(file.name).name
                sizes = frame["text"].str.len_bytes().cast(pl.Int64)
                yield frame.filter(sizes.cum_sum() - sizes < left).with_columns(
                    pl.col("source").replace(file.name, name)
                )
                if (left := left - int(sizes.sum())) <= 0:
                    return
