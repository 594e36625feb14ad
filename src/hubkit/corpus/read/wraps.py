"""Joining lines that were broken only to fit a page, and keeping those of verse and lists."""

import re
from itertools import pairwise

NARROWEST, WIDEST = 38, 135  # wrap widths, in characters
FULL = 0.75  # of the width: a line this long was ended by the margin
SENTENCE_ENDS = tuple(".!?…。！？।؟\"'»”’)")
LIST_ITEM = re.compile(r"(?:[*+•◦▪–-]|(?:\d{1,3}\.)*\d{1,3}[.)]|[A-Za-zñÑ]\))\s")
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")


def wrap_width(sample: str) -> int | None:
    """The column at which the text was wrapped, or None where its lines end for their own reasons."""
    lines = [line.rstrip() for line in sample.split("\n")]
    broken = [(line, after.split()[0]) for line, after in pairwise(lines) if line and after.strip()]
    if not broken:
        return None
    lengths = sorted(len(line) for line, _ in broken)
    width = lengths[len(lengths) * 9 // 10]
    if not NARROWEST <= width <= WIDEST:
        return None
    running = [(line, word) for line, word in broken if not line.endswith(SENTENCE_ENDS)]
    forced = sum(len(line) + 1 + len(word) >= width for line, word in running)
    if width >= 60:
        continued = sum(len(line) >= FULL * width and not word[0].isupper() for line, word in running)
        wrapped = forced >= 0.3 * len(broken) and continued >= 0.2 * len(broken)
    else:  # verse is this narrow too, but it stops short of the margin, and at its punctuation
        paused = sum(line.endswith((",", ";", ":")) for line, _ in running)
        wrapped = len(broken) >= 4 and forced >= 0.7 * len(broken) and paused <= 0.3 * len(broken)
    return width if wrapped and re.search(r"[.!?。।؟]", sample) else None


def join_wraps(paragraph: str, width: int) -> str:
    lines = paragraph.split("\n")
    if len(lines) == 1:
        return paragraph.strip()
    full = [FULL * width <= len(line) <= 1.3 * width for line in lines[:-1]]
    # In a paragraph of prose, a line that stops short in mid-sentence was edited after the wrapping.
    prose = 2 * sum(full) > len(full)
    lines = [line.strip() for line in lines]
    parts = [lines[0]]
    for is_full, (line, after) in zip(full, pairwise(lines), strict=True):
        if is_full and after[:1].islower() and after[1:2] != ")":
            parts.append(" ")
        elif LIST_ITEM.match(after) or after.startswith(("|", "│")):
            parts.append("\n")
        elif line.endswith(SENTENCE_ENDS) or not (prose or is_full):
            word = after.partition(" ")[0]
            parts.append(" " if is_full and len(line) + len(word) >= 0.9 * width else "\n")
        else:
            parts.append("" if _UNSPACED.match(after) and _UNSPACED.match(line[-1:]) else " ")
        parts.append(after)
    return "".join(parts)
