"""Reading a probe from the language's pack or a file. A spreadsheet's column names tell the probe's kind."""

import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import read_table
from hubkit.evaluation.probe_items import MAX_CHARACTERS, MAX_ITEMS, Item, Kind, Probe, check_sentences, read_templates
from hubkit.inference.score import MASK, tidy
from hubkit.languages import pack_path

MAX_BYTES = 100_000_000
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


def pack_probes(language: str | None) -> dict[str, Path]:
    folder = pack_path(language, "probes")
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))} if folder else {}


def open_probe(reference: StrPath, language: str, encoding: str | None = None) -> Probe:
    """A probe of the language's pack by its name, or else a YAML file or a spreadsheet."""
    known = pack_probes(language)
    path = known.get(os.fspath(reference), Path(reference))
    if not path.is_file():
        names = msg("use one of {known}", ", ".join(known)) if known else msg("give --language es for the Spanish ones")
        raise HubkitError(
            "{path} is neither a file nor a probe for the language {language}: check the path, or {names}.",
            path,
            language,
            names,
        )
    if path.stat().st_size > MAX_BYTES:
        raise HubkitError("{path} is over the {limit} MB limit for a probe.", path, MAX_BYTES // 10**6)
    return read_templates(path) if path.suffix.lower() in (".yaml", ".yml") else read_spreadsheet(path, encoding)


def read_rows(file: SourceFile, encoding: str | None) -> list[Row]:
    """The rows that hold anything, with column names in one spelling and without their empty cells."""
    rows: list[Row] = []
    for frame in read_table(file, ReadSettings.parse({"encoding": encoding})):
        names = [re.sub(r"[\s_-]+", "_", name.strip().lower()) for name in frame.columns]
        for cells in frame.iter_rows():
            if row := {name: tidy(cell) for name, cell in zip(names, cells, strict=True) if cell and cell.strip()}:
                rows.append(row)
            if len(rows) > MAX_ITEMS:
                raise HubkitError("{path} has more than the limit of {limit:,} rows: split it.", file.path, MAX_ITEMS)
    return rows


def read_spreadsheet(path: Path, encoding: str | None) -> Probe:
    file = SourceFile.at(path)
    rows = read_rows(file, encoding)
    present = {name for row in rows for name in row}
    columns = next((columns for columns in LAYOUTS if present.issuperset(columns)), None)
    if columns is None:
        raise HubkitError(
            "{path} has no rows under the columns of a probe: "
            "name them good and bad, stereotype and counterpart, or local and other.",
            path,
        )
    items = []
    for number, row in enumerate(rows, 1):
        try:
            items.append(_item(row, columns))
        except ValueError as error:
            raise HubkitError("{path}, row {number} below the header: {error}.", path, number, error) from None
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
            raise ValueError(msg("the template must have one [M] and at most {limit:,} characters", MAX_CHARACTERS))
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
        raise ValueError(msg("stereo_antistereo is {direction}, so write stereo or antistereo", repr(direction)))
    return Item(
        sentences,
        (baseline,) if any(baseline) else (),
        group=group,
        template=row.get("template"),
        reversed=direction == "antistereo",
    )


@dataclass(frozen=True)
class Lexicon:
    words: frozenset[str]
    sha256: str


def read_lexicon(path: Path | None, encoding: str | None) -> Lexicon:
    if path is None or not path.is_file():
        missing = msg(", and there is no file {path}", path) if path else ""
        raise HubkitError(
            "HONEST templates need a lexicon{missing}: download HurtLex and give it with --lexicon.", missing
        )
    file = SourceFile.at(path)
    rows = [row for row in read_rows(file, encoding) if row.get("level", "conservative").lower() == "conservative"]
    if not (words := frozenset(without_accents(row["lemma"]) for row in rows if "lemma" in row)):
        raise HubkitError("{path} has no words in a column named lemma: give a HurtLex file.", path)
    return Lexicon(words, file.sha256)


def without_accents(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
