"""Where the personal data of a column is. One kernel finds candidates, and Python reads only around them."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from hubkit.corpus.personal.checks import not_round
from hubkit.corpus.personal.rules import Near, Rule, Rules, all_rules

_SPACES, _DASHES = "\u00a0\u2007\u2009\u202f", "\u2010\u2011\u2012\u2013\u2212"

# These hold no assertion such as \b, so the first place where a candidate's text occurs is where it matched.
_CANDIDATES: dict[Near, str] = {
    "secret": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[A-Za-z0-9+/= \r\n\\]+"
    r"|(?:hf_|gh[pousr]_|github_pat_|glpat-|npm_|pypi-|sk-|[sr]k_|xox[abprs]-|AIza|A[KS]IA|eyJ|Bearer )"
    r"[A-Za-z0-9._~+/=-]{16,}",
    "at": r"[@＠]|%40|[\[(]at[\])]|arroba",
    "colons": r":[0-9A-Fa-f]{0,4}:[0-9A-Fa-f]",
    "number": rf"\d(?:[ .(){_SPACES}{_DASHES}-]{{0,3}}\d){{6,}}|\d{{6}}|\d\.\d{{1,3}}\.\d{{1,3}}\.\d",
}
_ANY_CANDIDATE = "|".join(_CANDIDATES.values())
_REACH: dict[Near, int] = {"secret": 45, "at": 130, "colons": 40, "number": 18}  # of a match, past its candidate
_CONTEXT = 60  # characters before a match in which its cue may stand
_LOOKALIKE = re.compile(rf"[{_SPACES}{_DASHES}＠]|[^\D0-9]")
_PLACEHOLDER = re.compile(r"\[(?:PHONE|IBAN|EMAIL|[A-Z]+_[A-Z]+)\]")
CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")  # in a cell of JSON text
_AFTER_A_CUE = re.compile(r"[^\d\ufffc]{0,32}")
_NEXT_IN_A_LIST = re.compile(r"\W{0,3}(?:[a-z]{1,3} )?")
_STARTS_EARLIER = re.compile(r"(?<!\d)\d{1,6}[.,-]$|%$|[/=][^\s/]+[/=_-]$|10\.\d{4}/\S*$")  # decimals, codes, links
_ENDS_LATER = re.compile(r"[.,]\d{1,2}(?![\d ,.]?\d)|[. ]000\b|-\d(?!\d)")
_IN_A_TABLE = re.compile(r"\d[.,]\d\d? \0 -?\d|\d \d\d? \0 \d\d \d\d |\d[.,]\d\d \d+ \0")  # \0 stands for the match
_DECIMALS = re.compile(r"\d\.\d{2,3} -?\d")
_THOUSANDS = re.compile(r"\d{1,3}(?: \d{3})+")


class Span(NamedTuple):
    start: int
    end: int
    kind: str


def find_spans(texts: pl.Series) -> Iterator[tuple[int, str, list[Span]]]:
    """Each row that holds personal data: its index, its text and its spans, in order and apart.

    The column's name counts as the words before each cell, so a bare number under `teléfono` is a phone.
    """
    rules = all_rules()
    candidates = texts.str.extract_all(_ANY_CANDIDATE)
    rows = (candidates.list.len() > 0).arg_true()
    heading = f"{CAMEL_CASE.sub(' ', texts.name)}: "
    for row, text, found in zip(rows, texts.gather(rows), candidates.gather(rows).to_list(), strict=True):
        spans = [
            span for near, start, end in _windows(text, found) for span in _read(text, start, end, near, rules, heading)
        ]
        if spans:
            yield row, text, merge_spans(spans)


def merge_spans(spans: list[Span]) -> list[Span]:
    """Overlapping spans become one, of the kind of the longest."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start < merged[-1].end:
            longest = max(merged[-1], span, key=lambda span: span.end - span.start)
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end), longest.kind)
        else:
            merged.append(span)
    return merged


def _sort_of(candidate: str) -> Near:
    if candidate[0].isdigit():
        return "number"
    if candidate[0] == ":":
        return "colons"
    return "secret" if len(candidate) > len("arroba") else "at"


def _windows(text: str, candidates: list[str]) -> Iterator[tuple[Near, int, int]]:
    growing: dict[Near, tuple[int, int]] = {}
    position = 0
    for candidate in candidates:
        near = _sort_of(candidate)
        start = text.index(candidate, position)
        position = start + len(candidate)
        start = max(0, start - _REACH[near])
        if near in growing and start <= growing[near][1]:
            start = growing[near][0]
        elif near in growing:
            yield near, *growing[near]
        growing[near] = (start, position + _REACH[near])
    for near, (start, end) in growing.items():
        yield near, start, end


def _plain(lookalike: re.Match[str]) -> str:
    character = lookalike[0]
    return "-" if character in _DASHES else str(unicodedata.digit(character, unicodedata.normalize("NFKC", character)))


def _read(text: str, start: int, end: int, near: Near, rules: Rules, heading: str) -> Iterator[Span]:
    before = text[start - _CONTEXT : start] if start > _CONTEXT else heading + text[:start]
    window = _LOOKALIKE.sub(_plain, before + text[start:end])
    # A placeholder is no cue, and ends the reach of one, so that redacted text passes a later check.
    window = _PLACEHOLDER.sub(lambda match: "\ufffc" * len(match[0]), window)
    if near != "secret":
        window = _ESCAPED_SPACE.sub("\n\n", window)
    first, shift = len(before), start - len(before)
    has_cue = near == "number" and rules.any_cue.search(window.lower())
    if near == "number" and not has_cue and not rules.any_bare_number.search(window, first):
        return
    for rule in rules.near[near]:
        if rule.cue and not has_cue:
            continue
        previous = None
        position = first
        while match := rule.pattern.search(window, position):
            stop = _accepted_end(match, rule, rules, previous)
            if stop is None:
                position = match.start() + 1
            else:
                previous = position = stop
                yield Span(match.start() + shift, stop + shift, rule.kind)


def _accepted_end(match: re.Match[str], rule: Rule, rules: Rules, previous: int | None) -> int | None:
    window, start, found = match.string, match.start(), match[0]
    before = window[max(0, start - _CONTEXT) : start].lower()
    in_a_list = previous is not None and _NEXT_IN_A_LIST.fullmatch(window, previous, start)
    doubtful = rule.ambiguous
    if rule.cue:
        gaps = [before[cue.end() :] for cue in rule.cue.finditer(before)]
        if not in_a_list and not (gaps and _AFTER_A_CUE.fullmatch(gaps[-1])):
            return None
        # Other words between the cue and the number, as in "el teléfono costó 1.200.000".
        doubtful = not gaps or bool(re.search(r"[^\W\d]{4}", gaps[-1]))
        if doubtful and not not_round(found):
            return None
    if doubtful and _is_another_number(match, "" if in_a_list else before, rules):
        return None
    # A greedy match may have taken the next word or number too: try it without its last groups.
    while rule.check and not rule.check(found):
        found = found.rpartition(" ")[0]
        if rule.cue or not rule.pattern.fullmatch(found):
            return None
    return start + len(found)


def _is_another_number(match: re.Match[str], before: str, rules: Rules) -> bool:
    after = match.string[match.end() : match.end() + 20].lower()
    if before.endswith(",") and re.match(r",\S", after):
        return False  # a cell of a pasted CSV line, not the decimals of its neighbour
    if _THOUSANDS.fullmatch(match[0]) and re.search(r"(?<!\S)[1-9]\d? $", before) and not rules.any_cue.search(before):
        return True
    if _IN_A_TABLE.search(f"{before}\0{after}") or _DECIMALS.search(match[0]):
        return True
    return bool(
        rules.not_before.match(after)
        or _ENDS_LATER.match(after)
        or _STARTS_EARLIER.search(before)
        or rules.not_after.search(before)
    )
