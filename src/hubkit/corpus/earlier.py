"""The published version that a build extends. Its rows are taken as they are, each in the split that it has."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from hubkit.artifact import Artifact
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.errors import HubkitError
from hubkit.hub.fetch import locate
from hubkit.manifest import Manifest
from hubkit.measures.dataset import DatasetMeasures

EARLIER = -1  # the `_origin` of its rows


@dataclass(frozen=True)
class Earlier:
    view: DatasetView
    manifest: Manifest
    measures: DatasetMeasures

    def frames(self) -> Iterator[pl.DataFrame]:
        for split in self.view.files:
            for batch in self.view.batches(split):
                yield pl.DataFrame(batch).with_columns(_split=pl.lit(split), _origin=pl.lit(EARLIER, pl.Int32))


def open_earlier(reference: str, settings: DatasetSettings) -> Earlier:
    manifest = Artifact.open(locate(reference, "dataset").path).manifest
    measures, view = manifest.measured.dataset, open_dataset(reference)
    if measures is None or measures.task:
        raise HubkitError(f"{view.identity.name} is not a corpus, and only a corpus can be extended.")
    if manifest.language != settings.language_code:
        raise HubkitError(
            f"{view.identity.name} is in {manifest.language}: give that language, or build a new dataset."
        )
    if settings.redact and measures.redacted is None:
        raise HubkitError(
            f"{view.identity.name} was not redacted, and a new version changes no old row: "
            "give it as a source instead, or add --no-redact."
        )
    return Earlier(view, manifest, measures)
