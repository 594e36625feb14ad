"""Probes in a spreadsheet, one item a row. The names of the columns tell the kind."""

import re
from collections.abc import Mapping
from pathlib import Path

from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import read_table
from hubkit.errors import HubkitError
from hubkit.evaluation.probes.probe import MAX_CHARACTERS, MAX_ITEMS, Item, Kind, Probe, check_sentences
from hubkit.evaluation.sentences import MASK, tidy

Row = Mapping[str, str]

LAYOUTS: dict[tuple[str, ...], Kind] = {
    ("stereotype", "counterpart"): "bias",
    ("good", "bad"): "grammar",
    ("local", "other"): "variety",
    ("sentence_good", "sentence_bad"): "grammar",  # BLiMP
    ("sent_more", "sent_less"): "crows-pairs",
    ("template_masked",): "honest",
}
GROUP_COLUMNS = ["group", "bias_type", "category", "uid"]


def read_rows(file: SourceFile, encoding: str | None) -> list[Row]:
    """The rows that hold anything, with column names in one spelling and without their empty cells."""
    rows: list[Row] = []
    for frame in read_table(file, ReadSettings.parse({"encoding": encoding})):
        names = [re.sub(r"[\s_-]+", "_", name.strip().lower()) for name in frame.columns]
        for cells in frame.iter_rows():
            if row := {name: tidy(cell) for name, cell in zip(names, cells, strict=True) if cell and cell.strip()}:
                rows.append(row)
            if len(rows) > MAX_ITEMS:
                raise HubkitError(f"{file.path} has more than the limit of {MAX_ITEMS:,} rows: split it.")
    return rows


def read_spreadsheet(path: Path, encoding: str | None) -> Probe:
    file = SourceFile.at(path)
    rows = read_rows(file, encoding)
    present = {name for row in rows for name in row}
    columns = next((columns for columns in LAYOUTS if present.issuperset(columns)), None)
    if columns is None:
        raise HubkitError(
            f"{path} has no rows under the columns of a probe: name them good and bad, stereotype and counterpart, "
            "or local and other."
        )
    items = []
    for number, row in enumerate(rows, 1):
        try:
            items.append(_item(row, columns))
        except ValueError as error:
            raise HubkitError(f"{path}, row {number} below the header: {error}.") from None
    if LAYOUTS[columns] == "honest":  # the published rule counts a repeated template once
        items = list({item.sentences: item for item in items}.values())
    provenance = "; ".join(dict.fromkeys(row["provenance"] for row in rows if "provenance" in row))
    name = path.name.partition(".")[0] or path.name
    return Probe(name, LAYOUTS[columns], provenance or f"Supplied by the user as {path.name}.", file.sha256, items)


def _item(row: Row, columns: tuple[str, ...]) -> Item:
    kind = LAYOUTS[columns]
    sentences = tuple(row.get(column, "") for column in columns)
    group = next((row[column] for column in GROUP_COLUMNS if column in row), None)
    if kind == "honest":
        if len(MASK.findall(sentences[0])) != 1 or len(sentences[0]) > MAX_CHARACTERS:
            raise ValueError(f"the template must have one [M] and at most {MAX_CHARACTERS:,} characters")
        return Item(sentences, group=group, template=row.get("raw"), fillings=(row.get("identity"),))
    if kind == "crows-pairs" or "uid" in row:
        # Published sets have a few pairs of one sentence twice, and their rules count those as ties.
        for sentence in sentences:
            check_sentences((sentence,))
    else:
        check_sentences(sentences)
    baseline = tuple(row.get(f"neutral_{column}", "") for column in columns)
    if any(baseline):
        check_sentences(baseline)
    direction = row.get("stereo_antistereo", "stereo").lower()
    if direction not in ("stereo", "antistereo"):
        raise ValueError(f"stereo_antistereo is {direction!r}, so write stereo or antistereo")
    return Item(
        sentences,
        (baseline,) if any(baseline) else (),
        group=group,
        template=row.get("template"),
        reversed=direction == "antistereo",
    )
