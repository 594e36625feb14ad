"""Taking a Hub dataset's files, at one commit and up to a size."""

import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

import yaml
from huggingface_hub import DatasetCard, HfApi, HfFileSystem

from hubkit.core.errors import HubkitError, opening_of
from hubkit.core.formats import (
    COMPRESSIONS,
    PARQUET,
    format_of,
    suffix_of,
)
from hubkit.core.messages import msg
from hubkit.hub.remote import MAIN, Remote
from hubkit.hub.retries import with_retries

BLOCK = 1 << 20

_LEAVES = re.compile(r"^[/~]|[:\\]|(^|/)\.\.(/|$)")


@dataclass(frozen=True)
class Streamed:
    revision: str
    public: bool  # anyone may read it
    files: list[tuple[Path, str, str]] = field(default_factory=list)  # each with its name and split
    unused: dict[str, str] = field(default_factory=dict)


def stream_dataset(repo: str, revision: str | None, subset: str | None, work: Path, max_bytes: int) -> Streamed:
    """The files themselves are copied, since `load_dataset` would guess types and turn `NA` into nothing."""
    work.mkdir(parents=True, exist_ok=True)
    name = f"{repo}@{revision}" if revision else repo
    info = with_retries(lambda: HfApi().dataset_info(repo, revision=revision), name)
    commit = info.sha or ""
    refuse_outside_files(repo, commit)
    disk = HfFileSystem(skip_instance_cache=True)
    streamed, left = Streamed(commit, public=info.private is False and not info.gated), max_bytes
    for number, (split, url) in enumerate(with_retries(partial(_data_files, repo, commit, subset), name)):
        path, target = url.partition(f"@{commit}/")[2], work / f"file-{number}"
        size = with_retries(partial(disk.size, url), name) if left else 1
        if size <= left:
            with_retries(partial(_copy, disk, url, target, size), name)
            streamed.files.append((target, path, split))
        elif left and with_retries(partial(_copy_start, disk, url, target, left), name):
            streamed.files.append((target, path, split))
            streamed.unused[msg("the rest of {path}", path)] = msg("it is past --max-download")
        else:
            streamed.unused[path] = msg("it is past --max-download")
        left = max(left - size, 0)
    if not streamed.files:
        raise HubkitError("Nothing of {repo} fits in {limit:,} bytes: raise --max-download.", repo, max_bytes)
    return streamed


def _data_files(repo: str, commit: str, subset: str | None) -> list[tuple[str, str]]:
    import datasets

    try:
        files = datasets.load_dataset_builder(repo, subset, revision=commit).config.data_files
    except (
        ValueError,
        RuntimeError,
        datasets.data_files.EmptyDatasetError,
        datasets.exceptions.DataFilesNotFoundError,
    ) as error:
        cause = opening_of(error)
        raise HubkitError(
            "{repo} cannot be read from the Hub ({cause}): check its files, or name a --subset.", repo, cause
        ) from None
    # Held-out splits are small and come first, so that the cap falls on train.
    return [(str(split), url) for split in sorted(files, key=lambda split: split == "train") for url in files[split]]


def _copy(disk: Any, url: str, target: Path, count: int, compression: str | None = None) -> None:
    with disk.open(url, "rb", compression=compression) as source, target.open("wb") as file:
        while block := source.read(min(BLOCK, count - file.tell())):
            file.write(block)


def _copy_start(disk: Any, url: str, target: Path, count: int) -> bool:
    """The whole rows among the first `count` bytes, if the format can be cut and there are any."""
    suffix, outer = suffix_of(url), Path(url.lower()).suffix
    if format_of(suffix) is PARQUET:
        with disk.open(url, "rb") as source:
            return _copy_parquet_start(source, target, count)
    if not (suffix and format_of(suffix).by_line) and (suffix, outer) != (".json", ".gz"):  # crawls name their JSONL so
        return False
    end, quoted = 0, False
    _copy(disk, url, target, count, COMPRESSIONS.get(outer))
    with target.open("r+b") as file:
        for line in file:
            quoted ^= suffix == ".csv" and line.count(b'"') % 2 == 1
            if line.endswith(b"\n") and not quoted:
                end = file.tell()
        file.truncate(end)
    return end > 0


def _copy_parquet_start(source: IO[bytes], target: Path, count: int) -> bool:
    import pyarrow.parquet as pq

    rows = 0
    parquet = pq.ParquetFile(source, buffer_size=BLOCK, pre_buffer=False)
    with pq.ParquetWriter(target, parquet.schema_arrow) as writer:
        for batch in parquet.iter_batches(256, use_threads=False):
            fitting = min(batch.num_rows, batch.num_rows * count // max(batch.nbytes, 1))
            writer.write_batch(batch.slice(0, fitting))
            rows, count = rows + fitting, count - batch.nbytes
            if count <= 0:
                break
    return rows > 0


def refuse_outside_files(repo_id: str, revision: str | None) -> None:
    def read() -> list[Any]:
        remote = Remote(repo_id, "dataset").at(revision or MAIN)
        texts = {name: remote.text(name) for name in ("README.md", ".huggingface.yaml") if name in remote.files}
        card = DatasetCard(texts.get("README.md", "---\n{}\n---"), ignore_metadata_errors=True)
        return [card.data.to_dict(), yaml.safe_load(texts.get(".huggingface.yaml", ""))]

    try:
        left = [(False, fields) for fields in with_retries(read, f"{repo_id}@{revision}" if revision else repo_id)]
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        raise HubkitError("The card of {repo} is not valid YAML: ask its owner to mend it.", repo_id) from None
    seen = set()  # aliases can make a small card endless
    while left:
        names_files, value = left.pop()
        if (names_files, id(value)) in seen:
            continue
        seen.add((names_files, id(value)))
        if isinstance(value, dict):
            left += [(names_files or key in ("data_files", "data_dir"), inner) for key, inner in value.items()]
        elif isinstance(value, list):
            left += [(names_files, inner) for inner in value]
        elif names_files and isinstance(value, str) and _LEAVES.search(value):
            raise HubkitError(
                "The card of {repo} names data outside its repo: give those files as the source.", repo_id
            )
