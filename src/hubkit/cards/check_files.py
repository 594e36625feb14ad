"""Whether a card's YAML agrees with the files beside it."""

import glob
from pathlib import Path

from hubkit.cards.check_metadata import Shapes
from hubkit.cards.findings import Findings
from hubkit.cards.foreign import load_splits
from hubkit.cards.metadata import size_category
from hubkit.core.errors import HubkitError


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
