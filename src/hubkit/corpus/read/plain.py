"""Plain text, streamed: a book, or a list with one document a line."""

import re
from collections.abc import Iterator
from itertools import chain

from hubkit.corpus.read.gutenberg import without_gutenberg
from hubkit.corpus.read.limits import BLOCK
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.wraps import SENTENCE_ENDS, join_wraps, wrap_width

SAMPLE = 200_000  # characters
FEWEST_LINES = 20  # of a list of sentences
LONGEST_POEM = 2_000  # lines without a stanza break
_GAP = re.compile(r"\n(?:[ \t\xa0\f]*\n)+")
_FOOTNOTE_MARK = re.compile(r" ?\^\[\d{1,4}\]")
_RULE = re.compile(r"\n[ \t\xa0]*[-=_*~─━═+|][-=_*~─━═+| ]{4,}(?=\n)")


def read_plain(lines: Iterator[str], settings: ReadSettings) -> tuple[bool, Iterator[list[str]]]:
    """Whether the file is one document, and then runs of its paragraphs; or else runs of its documents."""
    blocks = (block for block in without_gutenberg(_paragraph_blocks(lines)) if block.strip())
    opening = next(blocks, "")
    blocks = chain([opening], blocks)  # type: ignore[assignment]
    sample = opening[:SAMPLE].strip()
    width = wrap_width(sample)
    if settings.text_rows == "line" or (settings.text_rows == "auto" and not width and _is_list(sample)):
        return False, (list(filter(None, map(str.strip, block.split("\n")))) for block in blocks)
    return settings.text_rows != "paragraph", (paragraphs(block, width) for block in blocks)


def _paragraph_blocks(lines: Iterator[str]) -> Iterator[str]:
    rest = ""
    for block in lines:
        block = rest + block
        end = block.rfind("\n\n") if len(block) >= BLOCK else -1
        block, rest = (block[:end], block[end:]) if end > len(block) // 2 else (block, "")
        yield block
    yield rest


def _is_list(sample: str) -> bool:
    lines = sample.split("\n")
    filled = [line.rstrip() for line in lines if line.strip()]
    if len(filled) < FEWEST_LINES or len(filled) < 0.9 * len(lines):
        return False
    whole = sum(line.endswith(SENTENCE_ENDS) or len(line) > 70 for line in filled)
    return whole > 0.6 * len(filled) or len(filled) > LONGEST_POEM


def paragraphs(block: str, width: int | None) -> list[str]:
    if "^[" in block:
        block = _FOOTNOTE_MARK.sub("", block)
    found = _GAP.split(_RULE.sub("\n", f"\n{block}\n"))
    kept = (paragraph.strip("\n\x1a") for paragraph in found)
    return [join_wraps(text, width) if width else text.strip() for text in kept if text.strip()]
