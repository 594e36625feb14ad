"""Text that has left a dataset, yet is still quoted in what people wrote in its card."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hubkit.cards.document import cells, is_table
from hubkit.core.artifact import LOCAL
from hubkit.core.manifest import Manifest

REMOVED_TEXT = f"{LOCAL}/departed.json"
_QUOTATION = 7  # words in a row that two texts hardly share by chance
_WHOLE_CELL = 4  # the same, where they are all that a cell holds
_WORD = r"[\p{L}\p{N}]+"
# An address, a long number, or a word with digits in it: these tell on their own.
_TELLING = re.compile(r"(?<!\S)[^\s@]+@\S+|\d(?:[ .-]?\d){6,}|\b(?=\w*\d)(?=\w*[^\W\d])\w{6,}")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _plain(text: str) -> str:
    return f" {' '.join(_words(text))} "


def _table_cells(paragraphs: Sequence[str]) -> Iterator[str]:
    return (cell for text in paragraphs if is_table(text) for row in text.split("\n")[2:] for cell in cells(row))


def recorded(folder: Path) -> list[str]:
    with suppress(OSError, ValueError, TypeError):
        return [str(phrase) for phrase in json.loads((folder / REMOVED_TEXT).read_bytes())]
    return []


def unused_names(paragraphs: Sequence[str], manifest: Manifest) -> set[str]:
    """The names of unused files in an edited table, as cards once listed them."""
    data = manifest.measured.dataset
    names = {_plain(name) for name in data.unused_files} - {_plain(one.name) for one in data.sources} if data else set()
    return names.intersection(map(_plain, _table_cells(paragraphs)))


def find_removed_text(
    paragraphs: Sequence[str], phrases: Iterable[str], old: Sequence[Path], new: Sequence[Path]
) -> set[str]:
    """What `paragraphs` quote of the Parquet files `old`, and those of `phrases`, where the files `new` lack it."""
    inside, whole = set[str](), set(map(_plain, _table_cells(paragraphs)))
    for text in paragraphs if old else ():
        words = _words(text)
        for size in range(_WHOLE_CELL, _QUOTATION + 1):
            runs = (f" {' '.join(words[start : start + size])} " for start in range(len(words) - size + 1))
            (inside if size == _QUOTATION else whole).update(runs)
        inside.update(_plain(found) for found in _TELLING.findall(text.replace("\\", "")))
        whole.update(map(_plain, re.findall(r'["«“`]([^"«»“”`\n]+)["»”`]', text)))
    whole = {phrase for phrase in whole if re.search(r"[^\W\d]{2}|\d{4}", phrase)}  # a count is no quotation
    quoted = {*phrases, *_found_in(old, inside - {"  "}, whole)}
    return quoted - _found_in(new, quoted, set())


def _found_in(files: Sequence[Path], inside: set[str], whole: set[str]) -> set[str]:
    if not (files and (inside or whole)):
        return set()
    import polars as pl

    found: set[str] = set()
    for file in files:
        rows = pl.scan_parquet(file, glob=False)
        for name, kind in rows.collect_schema().items():
            if kind.is_nested() and kind != pl.List(pl.String):
                continue
            cell = pl.col(name).list.join(" ") if kind.is_nested() else pl.col(name).cast(pl.String, strict=False)
            text = " " + cell.str.to_lowercase().str.extract_all(_WORD).list.join(" ") + " "
            matches = pl.col("text").str.extract_many(sorted(inside) or ["\0"], overlapping=True)
            hits = rows.select(text=text).with_columns(matches=matches)
            hits = hits.filter(pl.col("text").is_in(whole) | (pl.col("matches").list.len() > 0))
            hits = hits.select("matches", text=pl.when(pl.col("text").is_in(whole)).then("text")).unique()
            for within, entire in hits.collect(engine="streaming").iter_rows():
                found.update(within, [entire] if entire else [])
    return found


def still_quoted(paragraphs: Sequence[str], folder: Path, manifest: Manifest) -> list[str]:
    """Each stretch of such text, as it is written in the card."""
    answers = _plain(" ".join(str(answer) for _, answer in manifest.about if answer))  # these were chosen
    phrases = {phrase for phrase in [*recorded(folder), *unused_names(paragraphs, manifest)] if phrase not in answers}
    found = []
    for text in paragraphs if phrases else ():
        spans: list[list[int]] = []
        patterns = (r"[\W_]+".join(map(re.escape, phrase.split())) for phrase in phrases if phrase in _plain(text))
        matches = (match for one in patterns for match in re.finditer(rf"(?i)(?<![^\W_]){one}(?![^\W_])", text))
        for start, end in sorted(match.span() for match in matches):
            if spans and start <= spans[-1][1]:
                spans[-1][1] = max(end, spans[-1][1])
            else:
                spans.append([start, end])
        found += [text[start:end] for start, end in spans]
    return list(dict.fromkeys(found))
