"""Where the personal data of a column is. One kernel finds candidates, and Python reads only around them."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

import polars as pl

from hubkit.corpus.personal.context import CONTEXT, accepted_end, link_around, secrets_in
from hubkit.corpus.personal.rules import LINK_KIND, Near, Rules, all_rules

_SPACES, _DASHES = "\u00a0\u2007\u2009\u202f", "\u2010\u2011\u2012\u2013\u2212"

# These hold no assertion such as \b, so the first place where a candidate's text occurs is where it matched.
_CANDIDATES: dict[Near, str] = {
    "secret": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[A-Za-z0-9+/= \r\n\\]+"
    r"|(?:hf_|gh[pousr]_|github_pat_|glpat-|npm_|pypi-|sk-|[sr]k_|xox[abprs]-|AIza|A[KS]IA|eyJ|Bearer )"
    r"[A-Za-z0-9._~+/=-]{16,}",
    "at": r"[@＠]|%40|[\[(]at[\])]|arroba",
    "colons": r":[0-9A-Fa-f]{0,4}:[0-9A-Fa-f]",
    "number": rf"\d(?:[ .(){_SPACES}{_DASHES}-]{{0,3}}\d){{6,}}|\d{{6}}|\d\.\d{{1,3}}\.\d{{1,3}}\.\d"
    r"|[1-9][0-9]{2}\.[0-9](?:[1-9][0-9]|0[1-9])|[2-9][0-9]{2}-[0-9]{3}",
}
_LINK = r"://|\.[a-z]{2,6}[/?#]|\?[A-Za-z_]{1,20}="
_ANY_CANDIDATE = "|".join([*_CANDIDATES.values(), _LINK])
MOST_PASSES = 8
_FEW_WINDOWS = 20  # reading them all is quicker than asking Polars which to read
_REACH: dict[Near, int] = {"secret": 45, "at": 130, "colons": 40, "number": 18}  # of a match, past its candidate
_LOOKALIKE = re.compile(rf"[{_SPACES}{_DASHES}＠]|[^\D0-9]")
_PLACEHOLDER = re.compile(r"\[(?:PHONE|IBAN|EMAIL|[A-Z]+_[A-Z]+)\]")
CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")  # in a cell of JSON text


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class _Window(NamedTuple):
    row: int
    near: Near
    text: str  # in plain characters, after the words that may hold a cue
    first: int  # where those words end
    shift: int  # from a place here to the same in the row


def find_spans(texts: pl.Series) -> Iterator[tuple[int, str, list[Span]]]:
    """Each row that holds personal data: its index, its text and its spans, in order and apart.

    The column's name counts as the words before each cell, so a bare number under `teléfono` is a phone.
    """
    heading = f"{CAMEL_CASE.sub(' ', texts.name)}: "
    found = {row: (text, spans) for row, text, spans in _search(texts, heading)}
    # A match can hide its neighbour, as a number of a table. Look again, so that redacted text passes a later check.
    rows = list(found)
    for _ in range(MOST_PASSES):
        if not rows:
            break
        is_crowded = pl.Series([_surroundings(*found[row]) for row in rows]).str.contains(_ANY_CANDIDATE)
        rows = list(compress(rows, is_crowded))
        redacted = pl.Series([replace_spans(*found[row]) for row in rows], dtype=pl.String)
        more = {rows[index]: spans for index, _, spans in _search(redacted, heading)}
        for row, spans in more.items():
            text, earlier = found[row]
            found[row] = text, merge_spans([*earlier, *_in_the_original(spans, earlier)])
        rows = list(more)
    for row, (text, spans) in found.items():
        yield row, text, spans


def placeholder(kind: str) -> str:
    return f"[{kind.upper()}]"


def replace_spans(text: str, spans: Sequence[Span]) -> str:
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], placeholder(span.kind)]
        position = span.end
    return "".join([*pieces, text[position:]])


def _surroundings(text: str, spans: list[Span]) -> str:
    reach = max(_REACH.values())
    edges = [max(0, spans[0].start - reach), *(edge for span in spans for edge in span[:2]), spans[-1].end + reach]
    gaps = (text[start:end] for start, end in list(pairwise(edges))[::2])
    return "\n".join(gap if len(gap) <= 2 * reach else f"{gap[:reach]}\n{gap[-reach:]}" for gap in gaps)


def _in_the_original(spans: list[Span], replaced: list[Span]) -> Iterator[Span]:
    shifts = [0, *accumulate(span.end - span.start - len(placeholder(span.kind)) for span in replaced)]
    ends = [span.end - shift for span, shift in zip(replaced, shifts[1:], strict=True)]
    for start, end, kind in spans:
        yield Span(start + shifts[bisect_right(ends, start)], end + shifts[bisect_right(ends, end)], kind)


def _search(texts: pl.Series, heading: str) -> Iterator[tuple[int, str, list[Span]]]:
    candidates = texts.str.extract_all(_ANY_CANDIDATE)
    rows = (candidates.list.len() > 0).arg_true()
    if rows.is_empty():
        return
    rules = all_rules()
    text_of = dict(zip(rows, texts.gather(rows), strict=True))
    spans: defaultdict[int, list[Span]] = defaultdict(list)
    windows = []
    for (row, text), found in zip(text_of.items(), candidates.gather(rows).to_list(), strict=True):
        for near, start, end in _stretches(text, found):
            if near:
                windows.append(_window(row, text, start, end, near, heading))
            else:
                for first, last in secrets_in(text[start:end], rules.links):
                    spans[row].append(Span(start + first, start + last, LINK_KIND))
    logins = {(row, span.end) for row, secrets in spans.items() for span in secrets}
    for window, has_cue, has_bare_number in _worth_reading(windows, rules):
        text = text_of[window.row]
        for span in _read(window, rules, has_cue, has_bare_number, in_prose=not text.isdigit()):
            if (window.row, text.find("@", span.start, span.end)) not in logins:  # "password@host" is no address
                spans[window.row].append(span)
    for row in sorted(spans):
        yield row, text_of[row], merge_spans(spans[row])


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


def _sort_of(candidate: str) -> Near | None:
    if candidate[0].isdigit():
        return "number"
    if candidate[0] in ".?" or candidate == "://":
        return None
    if candidate[0] == ":":
        return "colons"
    return "secret" if len(candidate) > len("arroba") else "at"


def _stretches(text: str, candidates: list[str]) -> Iterator[tuple[Near | None, int, int]]:
    """The stretches to read, each with the sort of its candidates. A link has none."""
    growing: dict[Near, tuple[int, int]] = {}
    position = end_of_link = 0
    for candidate in candidates:
        near = _sort_of(candidate)
        start = text.index(candidate, position)
        position = start + len(candidate)
        if near is None:
            if start >= end_of_link:
                start, end_of_link = link_around(text, start)
                yield None, start, end_of_link
            continue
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


def _window(row: int, text: str, start: int, end: int, near: Near, heading: str) -> _Window:
    before = text[start - CONTEXT : start] if start > CONTEXT else heading + text[:start]
    window = _LOOKALIKE.sub(_plain, before + text[start:end])
    # A placeholder is no cue, and ends the reach of one, so that redacted text passes a later check.
    window = _PLACEHOLDER.sub(lambda match: "\ufffc" * len(match[0]), window)
    if near != "secret":
        window = _ESCAPED_SPACE.sub("\n\n", window)
    return _Window(row, near, window, len(before), start - len(before))


def _worth_reading(windows: list[_Window], rules: Rules) -> Iterator[tuple[_Window, bool, bool]]:
    """Each with whether it may hold a cue, and a number that needs none. Most numbers are sums, with neither."""
    numbers = [window for window in windows if window.near == "number"]
    if len(numbers) < _FEW_WINDOWS:
        yield from ((window, True, True) for window in windows)
        return
    yield from ((window, True, True) for window in windows if window.near != "number")
    texts = pl.Series([window.text for window in numbers])
    cued, bare = texts.str.to_lowercase().str.contains(rules.some_cue), texts.str.contains(rules.some_bare_number)
    yield from compress(zip(numbers, cued, bare, strict=True), cued | bare)


def _read(window: _Window, rules: Rules, has_cue: bool, has_bare_number: bool, in_prose: bool) -> Iterator[Span]:
    for rule in rules.rules:
        may_match = has_cue if rule.cue else has_bare_number
        if rule.near != window.near or not may_match or (rule.in_prose and not in_prose):
            continue
        previous = None
        position = window.first
        while match := rule.compiled.search(window.text, position):
            stop = accepted_end(match, rule, rules, previous)
            if stop is None:
                position = match.start() + 1
            else:
                previous = position = stop
                yield Span(match.start() + window.shift, stop + window.shift, rule.kind)
