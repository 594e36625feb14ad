"""Whether the Hub would accept a card's YAML, and whether it agrees with the files beside it.

The Hub's client validates only over the network, so the rules are here.
"""

import difflib
import glob
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hubkit.cards.document import walk
from hubkit.cards.findings import Findings
from hubkit.cards.licenses import HUB_LICENSES
from hubkit.cards.metadata import SIZE_CATEGORIES, size_category
from hubkit.cards.opening import as_list, load_splits
from hubkit.core.errors import HubkitError
from hubkit.languages import base_language

_REPO_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_LOCAL_PATH = re.compile(r"(/[\w.-]+/|~[/\\]|[A-Za-z]:[\\/]|\.\.[/\\]|\\\\\w|file:/)")
_RETIRED_TASKS = {"text2text-generation": "text-generation", "conversational": "text-generation"}


class _Shape(BaseModel):
    model_config = ConfigDict(strict=True)


class _Typed(_Shape):
    type: str


class _ResultData(_Typed):
    name: str
    split: Any = None


class _Metric(_Typed):
    value: Any
    verified: bool | None = None


class _Source(_Shape):
    url: str


class _Result(_Shape):
    task: _Typed
    dataset: _ResultData
    metrics: list[_Metric]
    source: _Source | None = None


class _ModelIndex(_Shape):
    name: str
    results: list[_Result]


class _DataFiles(_Shape):
    split: str = Field(pattern=r"^\w+(\.\w+)*$")
    path: str | list[str]


class _Config(_Shape):
    config_name: str
    data_dir: str = ""
    data_files: list[_DataFiles] = []


class _Split(_Shape):
    name: str
    num_examples: int | None = None


class _Info(_Shape):
    config_name: str = "default"
    splits: list[_Split] = []


class Shapes(_Shape):
    """The keys that have a structure. Any other key is free."""

    configs: list[_Config] = []
    dataset_info: list[_Info] = []
    results: list[_ModelIndex] = Field([], alias="model-index")
    tags: list[str] = []
    task_categories: list[str] = []
    pipeline_tag: str | None = None
    library_name: str | None = None
    pretty_name: str | None = None
    license_name: str | None = Field(None, pattern=r"^[a-z0-9.-]+$")
    base_model_relation: Literal["finetune", "adapter", "quantized", "merge"] | None = None


def check_metadata(metadata: dict[str, Any], findings: Findings) -> Shapes | None:
    """The structured keys, where they are well formed."""
    _check_languages(metadata, findings)
    _check_license(metadata, findings)
    for key in ("base_model", "datasets", "new_version"):
        for name in as_list(metadata.get(key)):
            if not _REPO_ID.fullmatch(str(name)):
                findings.block("hub_id", key=key, value=name)
    for path, value in walk({key: value for key, value in metadata.items() if key not in ("widget", "dataset_info")}):
        if isinstance(value, str) and _LOCAL_PATH.match(value):
            findings.block("local_path", key=".".join(map(str, path)), value=value)
    for size in as_list(metadata.get("size_categories")):
        if size not in [*SIZE_CATEGORIES, "unknown"]:
            findings.note("size_category", value=size)
    for task in as_list(metadata.get("task_categories")) + as_list(metadata.get("pipeline_tag")):
        if str(task) in _RETIRED_TASKS:
            findings.note("retired_task", value=task, instead=_RETIRED_TASKS[task])
    try:
        return Shapes.model_validate(_in_long_form(metadata))
    except ValidationError as error:
        for problem in error.errors()[:5]:
            findings.block("shape", key=".".join(map(str, problem["loc"])), reason=problem["msg"])
        return None


def _in_long_form(metadata: dict[str, Any]) -> dict[str, Any]:
    """The Hub allows a single value for a list, and bare paths for the train split."""
    long = {key: value for key, value in metadata.items() if value is not None}
    long |= {key: as_list(metadata.get(key)) for key in ("dataset_info", "tags", "task_categories")}
    if isinstance(long.get("configs"), list):
        long["configs"] = [dict(config) if isinstance(config, dict) else config for config in long["configs"]]
        for config in long["configs"]:
            paths = as_list(config.get("data_files")) if isinstance(config, dict) else []
            if paths and all(isinstance(path, str) for path in paths):
                config["data_files"] = [{"split": "train", "path": paths}]
    return long


def _check_languages(metadata: dict[str, Any], findings: Findings) -> None:
    from langcodes import tag_is_valid

    if not metadata.get("language") and metadata.get("language") is not False:
        findings.note("no_language")
    for code in as_list(metadata.get("language")):
        tag = str(code).replace("_", "-")
        if code is False:
            findings.block("norwegian")
        elif "-" in tag and tag_is_valid(tag):
            findings.block("regional", value=code, plain=base_language(tag))
        elif code not in ("code", "multilingual") and not (re.fullmatch("[a-z]{2,3}", tag) and tag_is_valid(tag)):
            findings.block("language", value=code)


def _check_license(metadata: dict[str, Any], findings: Findings) -> None:
    licenses = as_list(metadata.get("license"))
    if not licenses or licenses == ["unknown"]:
        findings.note("no_license")
    for name in licenses:
        if name not in HUB_LICENSES:
            close = difflib.get_close_matches(str(name).lower(), HUB_LICENSES, n=1) or ["cc-by-4.0"]
            findings.block("license", value=name, close=close[0])
    if "other" in licenses and not (metadata.get("license_name") and metadata.get("license_link")):
        findings.note("other_license")


def check_data(folder: Path, shapes: Shapes, sizes: list[object], findings: Findings) -> None:
    files = {config.config_name: _files_of(folder, shapes, config.config_name, findings) for config in shapes.configs}
    if not all(found for splits in files.values() for found in splits.values()):
        return
    total = 0
    for info in shapes.dataset_info:
        splits = files.get(info.config_name, {})
        if not info.splits:
            continue
        try:
            rows = _count_rows(folder, info.config_name, splits)
        except HubkitError as error:
            findings.block("unreadable_data", reason=str(error))
            continue
        said = {split.name: split.num_examples for split in info.splits}
        for name in dict.fromkeys([*said, *rows]):
            if said.get(name, 0) not in (None, rows.get(name, 0)):
                findings.block("rows", split=name, says=said.get(name, 0), true=rows.get(name, 0))
        total += sum(rows.values())
    if total and sizes and len(shapes.dataset_info) == 1 and size_category(total) not in sizes:
        findings.block("size", says=sizes[0], true=size_category(total))


def _files_of(folder: Path, shapes: Shapes, name: str, findings: Findings) -> dict[str, list[Path]]:
    """Empty for a split whose files are missing or elsewhere. Nothing outside the folder is opened."""
    config = next(config for config in shapes.configs if config.config_name == name)
    splits: dict[str, list[Path]] = {}
    for entry in config.data_files:
        patterns = [entry.path] if isinstance(entry.path, str) else entry.path
        patterns = [(Path(config.data_dir) / pattern).as_posix() for pattern in patterns]
        inside = not any(":" in pattern or pattern.startswith("/") or ".." in pattern for pattern in patterns)
        matches = [glob.glob(pattern, root_dir=folder, recursive=True) for pattern in patterns if inside]  # noqa: PTH207
        splits[entry.split] = [folder / file for found in matches for file in found if (folder / file).is_file()]
        if inside and not splits[entry.split]:
            findings.block("no_data", split=entry.split, pattern=", ".join(patterns))
    return splits


def _count_rows(folder: Path, config: str, splits: dict[str, list[Path]]) -> dict[str, int]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not splits or any(file.suffix != ".parquet" for files in splits.values() for file in files):
        return {name: len(rows) for name, rows in load_splits(folder, config).items()}
    try:
        return {name: sum(pq.read_metadata(file).num_rows for file in files) for name, files in splits.items()}
    except pa.ArrowException as error:
        raise HubkitError(error) from None
