"""What a word is for tagging: in annotated files, in training and in use, so that a tagger meets the same ones."""

from collections.abc import Sequence

import regex

_WORD = regex.compile(r"\w+(?:(?:[-'’]|(?<=\d)[.,:](?=\d))\w+)*|\.{2,}|(?![\s\ufeff])\X")
_CLOSING, _OPENING = frozenset(",.;:!?)]»”"), frozenset("¿¡([«“")


def word_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(text) if not match[0].isspace()]


def join_words(words: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """The sentence as a person writes it, and where each word is. Two marks stay apart, or they might share a token."""
    parts: list[str] = []
    spans, end, previous = [], 0, ""
    for word in words:
        attached = (word in _CLOSING and previous[-1:].isalnum()) or (previous in _OPENING and word[:1].isalnum())
        parts.append(word if attached or not parts else f" {word}")
        end += len(parts[-1])
        spans.append((end - len(word), end))
        previous = word
    return "".join(parts), spans
