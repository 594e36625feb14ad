"""Building a recipe's corpus from a capped sample of its sources."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from hubkit.community.confine import WEB
from hubkit.core.artifact import Artifact
from hubkit.core.errors import HubkitError
from hubkit.core.yaml_files import beside
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.limits import Unusable
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.selection import CONVERSATION, Findings, Selection
from hubkit.corpus.settings import NO_COLUMN, DatasetSettings, Source
from hubkit.corpus.sources import Origin, find_origins
from hubkit.hub.fetch import HUB_ID
from hubkit.pipeline import build_stage
from hubkit.recipe import DatasetStage, Recipe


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
    fields = stage.model_dump(exclude={"sources", "about"})
    if not WEB.match(reference) and HUB_ID.fullmatch(reference) and not Path(reference).exists():
        fields["max_download"] = min(cap, stage.max_download)  # only a Hub dataset can be fetched in part
    [origin] = find_origins([(reference, source)], DatasetSettings.parse(fields), work)
    cut = any("max-download" in reason for reason in origin.unused.values())
    findings = Findings(origin=0)
    frames = list(_first_rows(origin, findings, cap))
    if not cut and sum(frame["text"].str.len_bytes().sum() for frame in frames) < cap:  # files may be compressed
        return None
    name = CONVERSATION if findings.conversations and not origin.named else origin.about.name
    if not frames:
        raise HubkitError("No file of {name} holds text that hubkit reads: check the source.", name)
    path = work / "sample.parquet"
    work.mkdir(exist_ok=True)
    rows = pl.concat(frames, how="diagonal").filter(pl.col("_drop").is_null())
    rows.drop("_document", "_drop").write_parquet(path)
    known = {"name": name, "license": origin.about.license, "text_column": "text", "consent_column": NO_COLUMN}
    return source.model_copy(update={"path": str(path), **known})


def _first_rows(origin: Origin, findings: Findings, left: int) -> Iterator[pl.DataFrame]:
    """A sample's review is public, so its rows and names are judged here, while each file is still apart."""
    for file in origin.files:
        select = Selection(origin, file, Notes(), findings)
        with suppress(Unusable):
            for frame in read_documents(file, origin.settings, select.notes):
                sizes = frame["text"].str.len_bytes().cast(pl.Int64)
                yield frame.with_columns(select(frame).select("source", "_drop")).filter(sizes.cum_sum() - sizes < left)
                if (left := left - int(sizes.sum())) <= 0:
                    break
        select.finish()
        if left <= 0:
            return
