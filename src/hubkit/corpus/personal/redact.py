"""Replacing personal data with the name of its kind, as in `[EMAIL]`."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

import polars as pl

from hubkit.corpus.names import distinct_names
from hubkit.corpus.personal.find import MOST_PASSES, Span, find_spans, merge_spans, placeholder, replace_spans

_HOME = r"^(?:file://)?(?:/home|/Users|/?[A-Za-z]:[/\\]Users)[/\\][^/\\\n]+([/\\])"
_PROSE = {"text", "text_pair", "target", "question", "context"}


def move_range(start: int, end: int, spans: Sequence[Span]) -> tuple[int, int]:
    """Where a range of a text is after `replace_spans`. A range that touches a span takes its whole placeholder."""
    new_start, new_end, shift = start, end, 0
    for span in spans:
        if span.start >= end:
            break
        if span.start <= start < span.end:
            new_start = span.start + shift
        shift += len(placeholder(span.kind)) - (span.end - span.start)
        if span.end <= start:
            new_start = start + shift
        new_end = max(end, span.end) + shift
    return new_start, new_end


def redact_column(texts: pl.Series) -> tuple[pl.Series, Counter[str]]:
    counts: Counter[str] = Counter()
    rows, redacted = [], []
    for row, text, spans in find_spans(texts):
        counts.update(span.kind for span in spans)
        rows.append(row)
        redacted.append(replace_spans(text, spans))
    return (texts.clone().scatter(rows, redacted) if rows else texts), counts


def redact_frame(frame: pl.DataFrame) -> tuple[pl.DataFrame, Counter[str]]:
    """Redact every String column whose name does not start with `_`, and count the matches by kind."""
    counts: Counter[str] = Counter()
    for name, dtype in frame.schema.items():
        if dtype == pl.String and not name.startswith("_"):
            column, found = redact_column(frame[name])
            frame = frame.with_columns(column)
            counts += found
    return frame, counts


def without_personal_names(frame: pl.DataFrame) -> pl.DataFrame:
    """Redact the names of the columns, and the home folder that opens a path in a column such as `source`."""
    names = redact_column(pl.Series(frame.columns, dtype=pl.String))[0]
    # An unchanged name is never the one to be numbered.
    kept = [old for old, new in zip(frame.columns, names, strict=True) if old == new]
    changed = {old: new for old, new in zip(frame.columns, names, strict=True) if old != new}
    frame = frame.rename(dict(zip(changed, distinct_names([*kept, *changed.values()])[len(kept) :], strict=True)))
    return frame.with_columns(
        cells.str.replace(_HOME, "~$1")
        for cells in frame.iter_columns()
        if cells.dtype == pl.String and cells.name not in _PROSE and not cells.name.startswith("_")
    )


def redact_text(text: str) -> str:
    return redact_column(pl.Series([text], dtype=pl.String))[0].item()


def redact_tokens(sentences: pl.Series) -> tuple[pl.Series, Counter[str]]:
    """Redact lists of tokens. Each token of a match becomes the placeholder, so every tag keeps its token."""
    counts: Counter[str] = Counter()
    for _ in range(MOST_PASSES):  # a placeholder takes whole tokens, which changes how their neighbours read
        redacted, found = _redact_tokens_once(sentences)
        if redacted.equals(sentences):
            break
        sentences, counts = redacted, counts + found
    return sentences, counts


def _redact_tokens_once(sentences: pl.Series) -> tuple[pl.Series, Counter[str]]:
    spaced = sentences.list.join(" ")
    # A tokenizer may have cut an address at its punctuation, so read the sentence with those cuts closed too.
    closed = spaced.str.replace_all(r" ?([@_:/+=&-]) ?", "$1").str.replace_all(
        r" (\.) ([a-z0-9])| (\?) (\w+=)", "$1$2$3$4"
    )
    found: dict[int, list[Span]] = {}  # counted in tokens
    for texts in (spaced, closed):
        for row, text, spans in find_spans(texts):
            starts = _token_starts(text, sentences[row].to_list())
            found.setdefault(row, []).extend(
                Span(bisect_right(starts, span.start) - 1, bisect_right(starts, span.end - 1), span.kind)
                for span in spans
            )
    counts: Counter[str] = Counter()
    if not found:
        return sentences, counts
    rows = sentences.to_list()
    for row, spans in found.items():
        for start, end, kind in merge_spans(spans):
            rows[row][start:end] = [placeholder(kind)] * (end - start)
            counts[kind] += 1
    return pl.Series(sentences.name, rows, dtype=sentences.dtype), counts


def _token_starts(text: str, tokens: list[str]) -> list[int]:
    starts, position = [], 0
    for token in tokens:
        starts.append(position)
        for part in token.split(" "):
            position = text.index(part, position) + len(part)
        starts[-1] += text.startswith(" ", starts[-1])
    return starts
