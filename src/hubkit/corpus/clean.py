"""Cleaning: repairs that lose nothing visible, the named rules that drop a row, and the removal of boilerplate lines.

No default rule asks for a length, a stop word or a final full stop, so none assumes a language or a genre.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hubkit.core.errors import HubkitError
from hubkit.core.settings import Settings
from hubkit.core.yaml_files import read_yaml
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.words import Counts, Hashes, Words, composed
from hubkit.languages import pack_path

# What a UTF-8 continuation byte looks like when it is read as Latin-1 or Windows-1252.
_FOLLOWER = r"[\u0080-\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = rf"[Â-ÅÌÎ-Ñ×-Û]{_FOLLOWER}|[à-ð]{_FOLLOWER}{{2}}|[\u0080-\u009f]|√[°©≠≥∫±]"
_INVISIBLE = r"[\x00-\x08\x0e-\x1f\x7f-\u0084\u0086-\u009f\u00ad\ufeff\ufffe\uffff]"
_SUSPECT = rf"{_MOJIBAKE}|{_INVISIBLE}|\r"

Flags = NDArray[np.bool_]
_LONGEST_NOTICE = 400


def repair(texts: pl.Series) -> tuple[pl.Series, Counter[str]]:
    """The texts without mojibake, control characters or CRLF, in NFC, and the rows changed by each repair."""
    counts: Counter[str] = Counter()
    rows = texts.str.contains(_SUSPECT).arg_true()
    if len(rows):
        suspects = texts.gather(rows)
        decoded = _without_mojibake(suspects)
        visible = decoded.str.replace_all(_INVISIBLE, "")
        counts.update(mojibake=int((decoded != suspects).sum()), control_characters=int((visible != decoded).sum()))
        texts = texts.clone().scatter(rows, visible.str.replace_all(r"\r\n?", "\n"))
    normal = composed(texts)
    counts["composition"] = 0 if normal is texts else int((normal != texts).sum())
    return normal, +counts


def _without_mojibake(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(_MOJIBAKE).arg_true()
    if not len(rows):
        return texts
    from ftfy import fix_encoding

    # Line by line, because a document can be pasted together from good and broken pieces.
    fixed = [
        "\n".join(
            fix_encoding(line) if broken else line
            for line, broken in zip(lines, lines.str.contains(_MOJIBAKE), strict=True)
        )
        for lines in texts.gather(rows).str.split("\n")
    ]
    return texts.clone().scatter(rows, fixed)


class CleaningPack(Settings):
    boilerplate: list[str] = []
    web_boilerplate: list[str] = []


@dataclass(frozen=True)
class Rows:
    """What the rules look at."""

    texts: pl.Series
    folded: pl.Series
    words: Words
    runs: Hashes  # of five words
    run_rows: Counts

    @property
    def bytes(self) -> Counts:
        return self.folded.str.len_bytes().to_numpy().astype(np.int64)

    def share_of(self, pattern: str, hint: str) -> NDArray[np.float64]:
        """The share of each row that `pattern` covers. Only rows with the cheaper `hint` are measured."""
        share = np.zeros(len(self.folded))
        rows = self.folded.str.contains(hint).arg_true().to_numpy()
        chosen = self.folded.gather(rows)
        share[rows] = 1 - (chosen.str.replace_all(pattern, "").str.len_bytes() / chosen.str.len_bytes()).to_numpy()
        return share


def _letters(rows: Rows) -> NDArray[np.float64]:
    return rows.words.letter_bytes / np.maximum(rows.bytes, 1)


def _repeated_share(rows: Rows) -> NDArray[np.float64]:
    """The share of a row's five-word runs that came earlier in it; 0 for a row too short to tell."""
    tagged = np.sort(rows.run_rows.view(np.uint64) << np.uint64(40) | rows.runs >> np.uint64(24))
    again = (tagged[1:][tagged[1:] == tagged[:-1]] >> np.uint64(40)).view(np.int64)
    runs = rows.words.counts - 4
    return np.where(runs >= 20, np.bincount(again, minlength=len(runs)) / np.maximum(runs, 1), 0)


def _one_long_run(rows: Rows) -> Flags:
    """A key held down, or one syllable typed without end: a long row of very few different characters."""
    found = np.zeros(len(rows.folded), np.bool_)
    suspects = np.flatnonzero(rows.bytes >= 60 * np.maximum(rows.words.counts, 1))
    found[suspects] = [len(set(text)) <= 8 for text in rows.folded.gather(suspects)]
    return found


def _menu(rows: Rows) -> Flags:
    lines = rows.texts.str.count_matches(r"\n+").to_numpy() + 1
    separators = rows.texts.str.count_matches(r" [|·•>»/] ").to_numpy()
    endings = rows.texts.str.count_matches(r"\p{Sentence_Terminal}|[,;،、]").to_numpy()
    items = lines + separators
    return (items >= 5) & (rows.words.counts < 4 * items) & (endings < 0.1 * items)


_TAG = r"</?[a-z][a-z0-9]*( [^<>]{0,500})?/?>"
_CODE = r"\{[^{}]{0,500}[:;=][^{}]{0,500}\}"
_URL = r"https?://\S+|www\.\S+"
_ENCODED = r"[a-z0-9+/=_-]{60,}"
_LOREM = r"lorem ipsum dolor sit amet,? consectetue?r"

# In the order in which they are tried. `strict` is true under the web preset.
RULES: dict[str, Callable[[Rows, bool], Flags]] = {
    "garbled": lambda rows, strict: rows.share_of(r"[\ufffd\p{Co}]", r"[\ufffd\p{Co}]") > (0.01 if strict else 0.2),
    "no_letters": lambda rows, strict: (
        (rows.words.letter_bytes == 0) & (strict | (rows.bytes > 12) | (rows.words.counts == 0))
    ),
    "markup": lambda rows, strict: (rows.share_of(_TAG, "</|/>") > (0.1 if strict else 0.4)) & (rows.bytes >= 30),
    "code": lambda rows, strict: (rows.share_of(_CODE, r"\{") > (0.15 if strict else 0.5)) & (rows.bytes >= 60),
    "links": lambda rows, strict: rows.share_of(_URL, r"://|www\.") > (0.3 if strict else 0.8),
    "repeated_characters": lambda rows, strict: _one_long_run(rows),
    "encoded_data": lambda rows, strict: rows.share_of(_ENCODED, _ENCODED) > (0.2 if strict else 0.5),
    "few_letters": lambda rows, strict: (_letters(rows) < (0.5 if strict else 0.15)) & (rows.bytes >= 40),
    "placeholder_text": lambda rows, strict: rows.share_of(f"{_LOREM}.{{0,450}}", _LOREM) > (0 if strict else 0.7),
    "repetition": lambda rows, strict: _repeated_share(rows) > (0.3 if strict else 0.75),
    "menu": lambda rows, strict: _menu(rows),
    "too_short": lambda rows, strict: rows.words.counts < 10,
}
_WEB_ONLY = {"menu", "too_short"}
CLEANING = ["boilerplate", *RULES]


def check_rule_names(settings: DatasetSettings) -> None:
    if unknown := [name for name in settings.skip_rule if name not in CLEANING]:
        raise HubkitError(
            "There is no cleaning rule {unknown}: the rules are {cleaning}.", unknown[0], ", ".join(CLEANING)
        )


def _applies(rule: str, settings: DatasetSettings) -> bool:
    in_preset = settings.clean == "web" or (settings.clean == "default" and rule not in _WEB_ONLY)
    return in_preset and rule not in settings.skip_rule


def broken_rules(rows: Rows, settings: DatasetSettings) -> dict[str, Flags]:
    return {name: rule(rows, settings.clean == "web") for name, rule in RULES.items() if _applies(name, settings)}


@cache
def _notices(language: str, web: bool) -> str:
    paths = filter(None, (pack_path(code, "cleaning.yaml") for code in dict.fromkeys([language, "en"])))
    packs = [read_yaml(path, CleaningPack) for path in paths]
    patterns = [pattern for pack in packs for pattern in pack.boilerplate + (pack.web_boilerplate if web else [])]
    return rf"(?i)^[ \t]*(?:{'|'.join(patterns)})$"


def without_boilerplate(texts: pl.Series, settings: DatasetSettings) -> tuple[pl.Series, pl.Series]:
    """The texts without the lines that a site adds to every page, and those lines."""
    if not _applies("boilerplate", settings):
        return texts, texts.clear()
    notice = _notices(settings.language_code, settings.clean == "web")
    # Anchored to a line's start, the search gives up on an ordinary line after a character or two.
    lines = texts.str.split("\n").rename("line").to_frame().with_row_index().explode("line", empty_as_null=False)
    lines = lines.with_columns(hit=pl.col("line").str.contains(notice))
    hits = lines.filter("hit").filter(pl.col("line").str.len_chars() <= _LONGEST_NOTICE)
    if hits.is_empty():
        return texts, texts.clear()
    rest = (
        lines.filter(pl.col("index").is_in(hits["index"].implode()))
        .group_by("index", maintain_order=True)
        .agg(pl.col("line").filter(~pl.col("hit") | (pl.col("line").str.len_chars() > _LONGEST_NOTICE)).str.join("\n"))
    )
    return texts.clone().scatter(rest["index"], rest["line"].str.strip_chars()), hits["line"]
