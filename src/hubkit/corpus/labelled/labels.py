"""One label map for all splits."""

import re
import unicodedata

import polars as pl

from hubkit.core.errors import HubkitError
from hubkit.core.progress import say

MAX_LABELS = 10_000


def number_labels(
    frame: pl.DataFrame, column: str, given: list[str], names: list[str]
) -> tuple[pl.DataFrame, list[str]]:
    """Turn a column of names, or of lists of them, into numbers. `_file` is a position in `names`."""
    tags = frame[column].dtype == pl.List
    cells = frame.select("_file", name=column)
    cells = cells.explode("name").drop_nulls("name") if tags else cells
    seen = cells.group_by("name").agg(pl.len(), pl.col("_file").first()).sort("len", "name", descending=[True, False])
    counts = dict(seen.select("name", "len").iter_rows())
    if seen.height > MAX_LABELS:
        raise HubkitError(
            "{name} gives over {limit:,} different labels: name the right --label-column.",
            names[frame["_file"][0]],
            MAX_LABELS,
        )
    # A person's "Positivo." and "positivo" are one class. In a tag set, case can carry meaning.
    same = _composed if tags else lambda name: unicodedata.normalize("NFKC", name).casefold().strip(". ") or name
    given = list(dict.fromkeys(map(_composed, given)))
    spelling: dict[str, str] = {}
    for name in given or sorted(seen["name"], key=lambda name: (-counts[name], name != same(name), name)):
        spelling.setdefault(same(name), _composed(name))
    labels = given or sorted(spelling.values(), key=_order)
    numbers = {label: number for number, label in enumerate(labels)}
    mapping = {}
    for name, _, file in seen.iter_rows():
        label = _composed(name) if _composed(name) in numbers else spelling.get(same(name))
        if label is None:
            raise HubkitError(
                "{name} has the label {other_name}, which is not among --labels: add or mend it.",
                names[file],
                name[:40],
            )
        if label != _composed(name):
            say("The label {name} is read as {label}. To keep both, list the labels with --labels.", name, label)
        mapping[name] = numbers[label]
    number = (pl.element() if tags else pl.col(column)).replace_strict(mapping, return_dtype=pl.Int64)
    return frame.with_columns(pl.col(column).list.eval(number) if tags else number), labels


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def _order(label: str) -> tuple[bool, float, str, str]:
    """O first, numbers by their value, and each entity's tags together."""
    if re.fullmatch(r"-?\d{1,15}(\.\d+)?", label):
        return True, float(label), "", label
    return label != "O", float("inf"), re.sub("^[BIESLU]-", "", label), label
