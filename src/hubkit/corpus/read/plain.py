"""Plain text, streamed: a book or a list, with its wrapped lines joined and without Project Gutenberg's additions."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from hubkit.corpus.read.limits import BLOCK
from hubkit.corpus.read.settings import ReadSettings

SAMPLE = 200_000  # characters
FEWEST_LINES = 20  # of a list of sentences
LONGEST_POEM = 2_000  # lines without a stanza break
_GAP = re.compile(r"\n(?:[ \t\xa0\f]*\n)+")
_FOOTNOTE_MARK = re.compile(r" ?\^\[\d{1,4}\]")
_RULE = re.compile(r"\n[ \t\xa0]*[-=_*~─━═+|][-=_*~─━═+| ]{4,}(?=\n)")

NARROWEST, WIDEST = 38, 135  # wrap widths, in characters
FULL = 0.75  # of the width: a line this long was ended by the margin
SENTENCE_ENDS = tuple(".!?…。！？।؟\"'»”’)")
LIST_ITEM = re.compile(r"(?:[*+•◦▪–-]|(?:\d{1,3}\.)*\d{1,3}[.)]|[A-Za-zñÑ]\))\s")
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")

_START = re.compile(r"\*\*\* ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*+", re.IGNORECASE)
_END = re.compile(
    r"^[ \t]*(?:\*\*\* ?END OF (?:THE|THIS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg)",
    re.IGNORECASE | re.MULTILINE,
)
_CREDITS = re.compile(r"\A\s*(?:(?:Produced by|E-?text prepared by|Note: Project Gutenberg)(?:.+\n)+\s*)+")
_EMPHASIS = re.compile(r"_(?<!\w_)([^_]{1,2000})_")
_PICTURE = re.compile(r"\[(?:Illustration|Ilustración|Imagen)[^\]]{0,500}\]")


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


def without_gutenberg(blocks: Iterable[str]) -> Iterator[str]:
    """Runs of paragraphs with only the books left in them. Any other text passes unchanged."""
    in_book = in_licence = False
    for block in blocks:
        marked = "GUTENBERG" in block or "Gutenberg" in block
        parts = _START.split(block) if marked else [block]
        for position, part in enumerate(parts):
            if position:
                in_book, in_licence = True, False
                part = _CREDITS.sub("", part)
            elif len(parts) > 1 and not in_book:
                # The header opens by naming the project; whatever came before it is someone else's text.
                part = re.split(r"(?im)^.*Project Gutenberg", part, maxsplit=1)[0]
            if in_licence:
                continue
            end = _END.search(part) if marked and (in_book or "***" in part) else None
            part = part[: end.start()] if end else part
            yield _PICTURE.sub("", _EMPHASIS.sub(r"\1", part)) if in_book else part
            in_licence = end is not None
