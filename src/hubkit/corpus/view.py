"""Reading any DATASET: hubkit's own, a Hub id, a file, a folder that `datasets` loads, or a `datasets.Dataset`."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hubkit.cards.licenses import declared_terms
from hubkit.core.artifact import Artifact
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Input
from hubkit.core.messages import msg
from hubkit.core.task_schemas import TaskName
from hubkit.hub.fetch import Located, locate


@dataclass(frozen=True)
class DatasetView:
    identity: Input
    files: dict[str, list[Path]]  # Parquet, by split; a split without rows is absent
    language: str | None = None
    task: TaskName | None = None
    labels: Sequence[str] = ()
    # Of a dataset that hubkit did not build:
    unused: Mapping[str, str] = field(default_factory=dict)  # the reason, by file name
    own_labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by split, where its files number them

    @property
    def held_out_splits(self) -> list[str]:
        return [split for split in self.files if split != "train"]

    def columns(self, split: str) -> list[str]:
        return pq.read_schema(self.files[split][0]).names

    def rows(self, split: str) -> int:
        return sum(pq.read_metadata(path).num_rows for path in self.files[split])

    def batches(self, split: str, columns: Sequence[str] | None = None, rows: int = 1024) -> Iterator[pa.RecordBatch]:
        if split not in self.files:
            raise HubkitError(
                "{name} has no {split} split, only {files}.", self.identity.name, split, ", ".join(self.files)
            )
        for column in columns or ():
            if column not in self.columns(split):
                raise HubkitError(
                    "{name} has no column {column}: make a dataset of it with `hubkit dataset build`.",
                    self.identity.name,
                    column,
                )
        for path in self.files[split]:
            with pq.ParquetFile(path) as file:
                yield from file.iter_batches(rows, columns=columns)

    def table(self, split: str, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.Table.from_batches(self.batches(split, columns))


def open_dataset(dataset: Any, **options: Any) -> DatasetView:
    """`options`, those of `ViewSettings`, say how to read a dataset that hubkit did not build."""
    if isinstance(dataset, DatasetView):
        return dataset
    located = None
    if isinstance(dataset, str | os.PathLike):
        path = Path(dataset)
        located = Located(path, path.name) if path.is_file() else locate(dataset, "dataset")
    artifact = located and Artifact.find(located.path)
    if not (located and artifact):
        from hubkit.corpus.foreign import convert_foreign  # the readers are slow to import

        return DatasetView(**convert_foreign(located or dataset, options))
    manifest, measures = artifact.manifest, artifact.manifest.measured.dataset
    if measures is None:
        raise HubkitError("{name} is a {kind}, but a dataset is needed here.", located.name, msg(manifest.kind))
    if changed := artifact.changed_files():
        raise HubkitError(
            "{changed} of {name} changed after the build: build the dataset again.", changed[0], located.name
        )
    identity = Input(
        name=located.name,
        sha256=artifact.digest,
        hub_id=located.hub_id,
        revision=located.revision,
        license=manifest.license,
        credit=list(dict.fromkeys(source.credit for source in measures.sources if source.credit)),
        **declared_terms(artifact.path),
    )
    files = {
        split: [artifact.path / name for name in manifest.files if name.startswith(f"data/{split}-")]
        for split, size in measures.splits.items()
        if size.rows
    }
    return DatasetView(identity, files, manifest.language, measures.task, measures.labels)
