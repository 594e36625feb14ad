"""Going through a dataset in pieces of one size, and saving it with what a model made of each row."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hubkit.core.artifact import StrPath, exclusive, is_empty, work_folder
from hubkit.core.errors import HubkitError
from hubkit.core.progress import track
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.inference.batches import Report
from hubkit.inference.settings import RowSettings

BYTES_AT_ONCE = 500_000
ROWS_AT_ONCE = 4096
_MARK = b"hubkit.added"  # in a file's metadata: the columns that were added

Annotate = Callable[[list[str], Report], Mapping[str, pa.Array]]


def open_rows(dataset: Any, settings: RowSettings) -> tuple[DatasetView, list[str]]:
    """The dataset, and the splits that were asked for."""
    view = open_dataset(dataset, **settings.model_dump(include={"text_column", "encoding"}, exclude_none=True))
    splits = [settings.split] if settings.split else list(view.files)
    for split in splits:
        next(view.batches(split, ["text"], rows=1))  # refuses a missing split or column before any slow work
    return view, splits


def annotated(view: DatasetView, split: str, annotate: Annotate, description: str) -> Iterator[pa.Table]:
    """Every row in order, with the new columns."""
    # A split's files may differ in their extra columns.
    schema = pa.unify_schemas([pq.read_schema(path) for path in view.files[split]], promote_options="permissive")
    total, done = view.rows(split), 0
    with track(description, total) as update:
        for batch in view.batches(split, rows=_rows_at_once(view.files[split])):
            table = pa.concat_tables([schema.empty_table(), pa.table(batch)], promote_options="permissive")
            added = annotate([text or "" for text in batch["text"].to_pylist()], part_of(update, done, len(batch)))
            for name, values in added.items():
                table = table.append_column(name, values)
            yield table.replace_schema_metadata({**(schema.metadata or {}), _MARK: ",".join(added).encode()})
            done += len(batch)


def part_of(update: Report, start: float, size: float) -> Report:
    return lambda share: update(start + share * size)


def _rows_at_once(files: Sequence[Path]) -> int:
    """A row may be a sentence or a novel."""
    described = [pq.read_metadata(path) for path in files]
    groups = [file.row_group(number) for file in described for number in range(file.num_row_groups)]
    heaviest = max(group.total_byte_size / max(1, group.num_rows) for group in groups)
    return max(1, min(ROWS_AT_ONCE, int(BYTES_AT_ONCE / max(1, heaviest))))


def check_out(out: StrPath, view: DatasetView, splits: Sequence[str], added: Sequence[str]) -> None:
    """Refuse, before any work, to lose a column or a file. An earlier result of the same command is replaced."""
    if taken := [name for name in added for split in view.files if name in view.columns(split)]:
        raise HubkitError(
            "{name} already has a column {taken}: give the dataset without it.", view.identity.name, taken[0]
        )
    folder = Path(out)
    # Another split's results may be another model's, so they can be neither kept nor lost.
    earlier = [path.name for path in folder.glob("*.parquet") if path.stem in splits and _is_result(path, added)]
    if folder.exists() and not (folder.is_dir() and is_empty(folder, earlier)):
        raise HubkitError("{folder} already holds other files: choose a new or empty folder.", folder)


def _is_result(path: Path, added: Sequence[str]) -> bool:
    with suppress(OSError, pa.ArrowException):
        return (pq.read_schema(path).metadata or {}).get(_MARK) == ",".join(added).encode()
    return False


def save(out: StrPath, splits: Mapping[str, Iterator[pa.Table]]) -> None:
    """One Parquet file a split. They are written aside, so a run that is stopped leaves `out` as it was."""
    folder, aside = Path(out), work_folder(out, "new")
    with exclusive(out):
        shutil.rmtree(aside, ignore_errors=True)
        aside.mkdir(parents=True)
        try:
            for split, tables in splits.items():
                first = next(tables)
                with pq.ParquetWriter(aside / f"{split}.parquet", first.schema) as writer:
                    writer.write_table(first)
                    for table in tables:
                        writer.write_table(table)
            folder.mkdir(exist_ok=True)
            for path in list(aside.iterdir()):
                path.replace(folder / path.name)
        finally:
            shutil.rmtree(aside, ignore_errors=True)
