"""Cutting long documents into rows that the Hub's viewer can show."""

import re
from collections.abc import Iterable, Iterator

LONGEST = 20_000  # characters
SHORTEST = 5_000


def cut(text: str) -> list[str]:
    pieces, start = [], 0
    while len(text) - start > LONGEST:
        end = _best_end(text, start + SHORTEST, min(start + LONGEST, len(text) - SHORTEST // 5))
        pieces.append(text[start:end].rstrip().lstrip("\n"))
        start = end
    return [piece for piece in (*pieces, text[start:].lstrip("\n")) if piece] or [""]


def _best_end(text: str, first: int, last: int) -> int:
    window = text[first:last]
    for mark in ("\n\n", "\n", ". ", "。", " "):
        parts = window.split(mark)[:-1]
        if parts:
            # After the longest paragraph, not at a count: two editions of a book then fall into the same pieces,
            # and are found as duplicates.
            lengths = list(map(len, parts))
            taken = lengths.index(max(lengths)) + 1
            return first + sum(lengths[:taken]) + taken * len(mark)
    return last


def cut_stream(blocks: Iterable[str]) -> Iterator[list[str]]:
    """The pieces of one document that arrives as runs of paragraphs."""
    rest = ""
    for block in blocks:
        if re.search(r"\S", block):
            *pieces, rest = cut(f"{rest}\n\n{block}" if rest else block)
            if pieces:
                yield pieces
    if rest:
        yield [rest]
