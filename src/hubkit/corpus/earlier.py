"""The published version that a build extends. Its rows keep their splits, and meet today's rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from hubkit.core.artifact import Artifact
from hubkit.core.errors import HubkitError
from hubkit.core.manifest import Manifest
from hubkit.core.measures.dataset import DatasetMeasures, Size, SourceMeasures
from hubkit.corpus.read.files import SourceFile, suffix_of
from hubkit.corpus.read.formats import KNOWN
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.whatsapp import STAMP_OPENING, is_whatsapp
from hubkit.corpus.selection import Findings, Selection, without_folders
from hubkit.corpus.settings import NO_COLUMN, DatasetSettings
from hubkit.corpus.sources import Origin
from hubkit.corpus.view import DatasetView, open_dataset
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
                if self.measures.rules is None and settings.speakers != "keep" and _holds_chats(frame["text"]):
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
    return bool(source and "://" not in source and suffix_of(source) in KNOWN)


def _holds_chats(texts: pl.Series) -> bool:
    return is_whatsapp("\n".join(texts.filter(texts.str.contains(STAMP_OPENING)).head(100)), "")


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
