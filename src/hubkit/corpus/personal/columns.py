"""Columns whose heading says that they name, locate or reach a person, as in the answers to a form."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from hubkit.corpus.names import fold
from hubkit.corpus.personal.find import CAMEL_CASE, placeholder
from hubkit.corpus.personal.redact import redact_column
from hubkit.corpus.personal.rules import ColumnRule, all_rules

_CONTACT = r"^\s*\[(EMAIL|PHONE|NATIONAL_ID)\]\s*$"
_NOTHING_LEFT = r"^\s*(\[[A-Z_]+\])?\s*$"
_LONGEST_CONTACT = 80
_LONGEST_HEADING = 300  # the rest of a question is not read
_ASIDE = re.compile(r"(?<=\w)\W*\([^()]*\)")  # "Name (as in your passport)"


class _Reading(NamedTuple):
    """One way to understand a heading."""

    rule: ColumnRule
    needs_cells: bool
    needs_neighbour: bool


def personal_columns(frame: pl.DataFrame, among: Collection[str]) -> dict[str, str]:
    """The kind of each column of `among` that is personal. The frame's other columns are evidence."""
    kinds = {}
    is_about_people = None
    for name in frame.columns:
        if name in among and (reading := _fitting(frame[name])):
            if reading.needs_neighbour and is_about_people is None:
                is_about_people = any(map(_identifies_people, frame.iter_columns()))
            if not reading.needs_neighbour or is_about_people:
                kinds[name] = reading.rule.kind
    return kinds


def may_be_personal(heading: str) -> bool:
    return bool(_readings(heading))


def _filled(cells: pl.Series) -> pl.Series:
    """Which cells hold more than a placeholder."""
    return ~cells.cast(pl.String).str.contains(_NOTHING_LEFT).fill_null(True)


def replace_cells(cells: pl.Series, kind: str) -> tuple[pl.Series, int]:
    """Each filled cell becomes the placeholder. Also how many did."""
    filled = _filled(cells)
    return cells.cast(pl.String).set(filled, placeholder(kind)), int(filled.sum())


def _fitting(cells: pl.Series) -> _Reading | None:
    if cells.dtype.is_nested():
        return None
    for reading in _readings(cells.name):
        if not reading.needs_cells:
            return reading
        filled = cells.cast(pl.String).filter(_filled(cells)).str.strip_chars()
        if filled.len() and filled.str.contains(all_rules().cells[reading.rule.cells]).sum() * 2 >= filled.len():
            return reading
    return None


def _identifies_people(cells: pl.Series) -> bool:
    """A bare "name" may be a town's or a book's. Beside such a column, it is somebody's."""
    if cells.name.startswith("_") or cells.dtype.is_nested():
        return False
    if (reading := _fitting(cells)) and not reading.needs_neighbour:
        return True
    if any(reading.rule.kind == "email" for reading in _readings(cells.name)) and not _filled(cells).any():
        return True
    texts = cells.cast(pl.String)
    short = texts.filter(texts.str.len_bytes() <= _LONGEST_CONTACT)
    return redact_column(short)[0].str.contains(_CONTACT).any()


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", fold(CAMEL_CASE.sub(" ", heading[:_LONGEST_HEADING]))))


@lru_cache(maxsize=4096)
def _readings(heading: str) -> list[_Reading]:
    """A rule's term decides, with the nearest words that say whose it is: a pupil's name, or a book's."""
    if heading in ("text", "source") or heading.startswith("_"):
        return []
    known = all_rules().headings
    whole, words = _words(heading), _words(_ASIDE.sub(" ", heading[:_LONGEST_HEADING]))
    other_words = words
    for pattern in (*(rule.term for rule in all_rules().columns), known["people"], known["yours"], known["fillers"]):
        other_words = pattern.sub("", other_words)
    has_other_words = bool(other_words.strip())
    readings = []
    for rule in all_rules().columns:
        if not rule.term.search(words) or not (term := rule.term.search(whole)):
            continue
        before, after = (
            known["fillers"].sub("", side).split() for side in (whole[: term.start()], whole[term.end() :])
        )
        nearest = [word for word in before if not known["yours"].fullmatch(word)][-1:]
        nearest += [word for word in after if not known["yours"].fullmatch(word)][:1]
        if any(map(known["things"].fullmatch, nearest)):
            continue
        is_owned = any(map(known["people"].fullmatch, nearest)) or any(map(known["yours"].fullmatch, before[-1:]))
        if is_owned or not (rule.ambiguous and has_other_words):
            readings.append(_Reading(rule, rule.by_cells or has_other_words, rule.ambiguous and not is_owned))
    return sorted(readings, key=lambda reading: reading.needs_neighbour)
