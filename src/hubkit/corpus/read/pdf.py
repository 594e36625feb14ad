"""The paragraphs of a PDF, without running heads, page numbers, contents and hyphens at the margin."""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

import pypdfium2 as pdfium

from hubkit.corpus.read.files import SourceFile, whole_bytes
from hubkit.corpus.read.limits import BLOCK, Unusable, check_expansion, check_whole
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.wraps import LIST_ITEM, SENTENCE_ENDS

_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen that ends a line
_LINE = re.compile(f"[^\r\n{_HYPHEN}]+{_HYPHEN}?")
_PAGE_NUMBER = re.compile(r"\W*(?:p[aá]g\w*\.? ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|de|of) ?\d{1,4})?\W*", re.IGNORECASE)
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}\s*(?:\d+|[ivx]+)$")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    bottom: float  # measured up from the foot of the page
    height: float


def read_pdf(file: SourceFile, settings: ReadSettings) -> Iterator[str]:
    data = whole_bytes(file, settings)
    _check_streams(data, file, settings)
    pages: list[list[Line]] = []
    lines = characters = 0
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    check_whole(file.name, characters, lines)
                    pages.append(list(_lines(text, number)))
                    lines += len(pages[-1])
    except pdfium.PdfiumError:
        raise Unusable(file.name, "it is damaged, locked with a password, or not really a PDF") from None
    prose = _paragraphs([_without_contents(page) for page in _without_furniture(pages)])
    if not re.search(r"[^\W\d]", prose):
        raise Unusable(file.name, "it has no text, only pictures of pages; run OCR on it first")
    yield prose


def _check_streams(data: bytes, file: SourceFile, settings: ReadSettings) -> None:
    """PDFium unpacks a stream whole, whatever its size."""
    unpacked = 0
    for start in re.finditer(rb"stream\r?\n(?=\x78)", data):
        inflater = zlib.decompressobj()
        with suppress(zlib.error):
            for offset in range(start.end(), len(data), step := BLOCK // 1000):
                unpacked += len(inflater.decompress(data[offset : offset + step]))
                check_expansion(file.name, file.bytes, unpacked, settings.max_expansion)
                if inflater.eof:
                    break


def _lines(page: Any, number: int) -> Iterator[Line]:
    text = page.get_text_range().replace("\x02", _HYPHEN)
    position = read = 0
    for match in _LINE.finditer(text):
        words = match[0].strip()
        # PDFium counts UTF-16 units.
        start = match.start() + match[0].find(words)
        position, read = position + len(text[read:start].encode("utf-16-le")) // 2, start
        if words:
            ends = (position, position + len(words.encode("utf-16-le")) // 2 - 1)
            first, last, middle = (_box(page, index) for index in (*ends, sum(ends) // 2))
            _, bottom, _, top = max(first, last, middle, key=lambda box: box[3] - box[1])
            words = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), words)
            yield Line(words, number, first[0], last[2], bottom, max(top - bottom, 1))


def _box(page: Any, position: int) -> tuple[float, float, float, float]:
    index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, position)
    return page.get_charbox(index if index >= 0 else page.count_chars() - 1, loose=True)


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Furniture is at a page's edge, and says the same, but for its numbers, at the same height on other pages."""
    edges = []
    for page in pages:
        by_height = sorted(page, key=lambda line: line.bottom)
        edges.append({*by_height[:2], *by_height[-2:]})

    def wording(line: Line) -> tuple[int, str]:
        return round(line.bottom / 3), re.sub(r"\d+", "#", line.text)

    seen = Counter(key for edge in edges for key in set(map(wording, edge)))
    apart = [{line for line in edge if _stands_apart(line, page)} for edge, page in zip(edges, pages, strict=True)]
    needed = 2 if len(pages) < 5 else 3
    found = {line for edge in apart for line in edge if seen[wording(line)] >= needed}
    found |= {line for edge in apart for line in edge if _PAGE_NUMBER.fullmatch(line.text)}
    found |= {line for edge in edges for line in edge if _is_constant(line, seen[wording(line)], len(pages))}
    # A running head that names each section changes too often to repeat, but it keeps its height.
    at_height = Counter(round(line.bottom) for line in found)
    usual = Counter(round(line.bottom) for page in pages for line in page)
    heights = {height for height, count in at_height.items() if count >= max(needed, usual[height] / 2)}
    found |= {line for edge in apart for line in edge if round(line.bottom) in heights}
    return [[line for line in page if line not in found] for page in pages]


def _is_constant(line: Line, repeats: int, pages: int) -> bool:
    return repeats >= max(3, 0.8 * pages) and not line.text.endswith(SENTENCE_ENDS)


def _stands_apart(line: Line, page: list[Line]) -> bool:
    """Whether a gap parts the line from the body of the page. A page's only lines are its body."""
    below = [line.bottom - other.bottom for other in page if other.bottom < line.bottom - 1]
    above = [other.bottom - line.bottom for other in page if other.bottom > line.bottom + 1]
    inward = sorted(max(below, above, key=len))[:2]
    gaps = [after - before for before, after in pairwise([0.0, *inward])]
    if not gaps:
        return bool(_PAGE_NUMBER.fullmatch(line.text))
    return max(gaps if not (below and above) else gaps[:1]) > 1.5 * line.height


def _without_contents(page: list[Line]) -> list[Line]:
    entries = {line for line in page if _CONTENTS_ENTRY.search(line.text)}
    if len(entries) > len(page) / 2:  # chapters are listed without dots
        entries |= {line for line in page if line.text[-1].isdigit()}
    return [line for line in page if line not in entries]


def _paragraphs(pages: list[list[Line]]) -> str:
    lines = [line for page in pages for line in page]
    if not lines:
        return ""
    steps = [(a.bottom - b.bottom) / b.height for a, b in pairwise(lines) if a.page == b.page]
    steps = sorted(step for step in steps if step > 0.5)
    leading = steps[len(steps) // 4] if steps else 1.2
    margins = _right_margins(lines)
    words = Counter(re.findall(r"\w+(?:-\w+)?", " ".join(line.text for line in lines).lower()))
    parts = [lines[0].text]
    for before, line in pairwise(lines):
        joint = _joint(before, line, leading, margins[round(before.left / 100)])
        if (
            before.text.endswith((_HYPHEN, "-"))
            and before.text[-2:-1].isalpha()
            and (joint == " " or _HYPHEN in before.text)
        ):
            head, tail = re.split(r"\W", before.text[:-1])[-1].lower(), re.split(r"\W", line.text)[0].lower()
            # A compound keeps its hyphen where the document spells it so elsewhere.
            compound = words[f"{head}-{tail}"] > words[head + tail] or (
                line.text[0].isupper() and before.text[-2].islower()
            )
            parts[-1], joint = parts[-1][:-1], "-" if compound else ""
        parts += [joint, line.text]
    return re.sub("[\x00-\x08\xad]", "", "".join(parts).replace(_HYPHEN, "-"))


def _right_margins(lines: list[Line]) -> dict[int, float]:
    """Where lines end that start near each hundred points: a page may have columns."""
    ends = defaultdict(list)
    for line in lines:
        ends[round(line.left / 100)].append(line.right)
    return {column: median(sorted(rights)[len(rights) * 4 // 5 :]) for column, rights in ends.items()}


def _joint(before: Line, line: Line, leading: float, margin: float) -> str:
    step = (before.bottom - line.bottom) / line.height
    same_column = before.page == line.page and step > -2
    if same_column and abs(step) < 0.6:  # a footnote's mark broke the line in two
        return " "
    if not 0.8 < before.height / line.height < 1.25 or (same_column and step > 1.25 * leading):
        return "\n\n"
    letter = (line.right - line.left) / len(line.text)
    room = margin - before.right - letter * (len(line.text.split()[0]) + 2)
    # Verse never comes near the width of a page or column of prose.
    full = room < 0.05 * (margin - before.left) and len(before.text) >= 35
    ended = before.text.endswith((*SENTENCE_ENDS, ":"))
    if LIST_ITEM.match(line.text) and (ended or not full or not line.text[0].isalnum()):
        return "\n"
    if ended and (not full or (same_column and line.left - before.left > line.height)):
        return "\n\n" if len(before.text) >= 60 or full or not same_column or before.left < line.left - 3 else "\n"
    return " " if full or (line.text[0].islower() and len(before.text) >= 60) else "\n"
