"""PDF: each line with its place on the page, then paragraphs without running heads, page numbers and contents."""

import re
import unicodedata
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Any

import pypdfium2 as pdfium

from hubkit.core.messages import msg
from hubkit.corpus.read.files import SourceFile, whole_bytes
from hubkit.corpus.read.hidden_pdf import hidden_characters
from hubkit.corpus.read.limits import BLOCK, Unusable, check_expansion, check_whole
from hubkit.corpus.read.notes import Notes, omit
from hubkit.corpus.read.plain import LIST_ITEM, SENTENCE_ENDS
from hubkit.corpus.read.settings import ReadSettings

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen that ends a line
RAISED = "\x01"  # put before a number that is set above its line
DIGIT = "[0-9⁰¹²³⁴-⁹]"
_NOTE_MARK = re.compile(rf" ?({RAISED}{DIGIT}{{1,3}}|\d?[⁰¹²³⁴-⁹]{{1,3}})")
_NOTE_OPENING = re.compile(rf"^({RAISED}{DIGIT}{{1,3}}(?!{DIGIT})|{DIGIT}{{1,3}}(?=[^\W\d⁰-⁹]{{2}})) ?(?=\S)")
_PAGE_NUMBER = re.compile(r"\W*(?:p[aá]g\w*\.? ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|de|of) ?\d{1,4})?\W*", re.IGNORECASE)
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}\s*(?:\d+|[ivx]+)$")

_HIDDEN = "\x00"
_PASSAGE = re.compile(f"{_HIDDEN}[{_HIDDEN}\\s]*")
_LINE = re.compile(f"[^\r\n{HYPHEN}]+{HYPHEN}?")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LETTER, _DIGITS = re.compile(r"[^\W\d]"), re.compile(f"{DIGIT}+")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    bottom: float  # measured up from the foot of the page
    height: float


def page_prose(pages: list[list[Line]]) -> str:
    parted = [_body_and_notes(_without_contents(page)) for page in _without_furniture(pages)]
    # Footnotes go last, so that a sentence runs on from one page to the next.
    return f"{_paragraphs([body for body, _ in parted])}\n\n{_paragraphs([notes for _, notes in parted])}".strip()


def _body_and_notes(page: list[Line]) -> tuple[list[Line], list[Line]]:
    """Footnotes open with a raised number that the page has used above, or with a number in the small print."""
    used: set[str] = set()
    body_height = median([line.height for line in page[: len(page) // 2]] or [0])
    small_from = 1 + max((at for at, line in enumerate(page) if line.height > 0.9 * body_height), default=0)
    for position, line in enumerate(page):
        opening = _NOTE_OPENING.match(line.text)
        if opening and (opening[1] in used or position >= small_from):
            marks = {found[1] for note in page[position:] if (found := _NOTE_OPENING.match(note.text))}
            notes = [replace(note, text=_NOTE_OPENING.sub("", note.text)) for note in page[position:]]
            return _without_marks(page[:position], marks), notes
        used.update(_NOTE_MARK.findall(line.text))
    return page, []


def _without_marks(lines: list[Line], marks: set[str]) -> list[Line]:
    texts = (_NOTE_MARK.sub(lambda mark: "" if mark[1] in marks else mark[0], line.text).strip() for line in lines)
    return [replace(line, text=text) for line, text in zip(lines, texts, strict=True) if text]


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Furniture is at a page's edge, and says the same, but for its numbers, at the same height on other pages."""
    edges = []
    largest = 1.4 * median([line.height for page in pages for line in page] or [0])  # a chapter's title is larger
    for page in pages:
        by_height = sorted(page, key=lambda line: line.bottom)
        edges.append({line for line in (*by_height[:2], *by_height[-2:]) if line.height <= largest})

    def wording(line: Line) -> tuple[int, str]:
        return round(line.bottom / 3), line.text if line.text.endswith(SENTENCE_ENDS) else re.sub(
            r"\d+", "#", line.text
        )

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
    inward = sorted(below if len(below) >= len(above) else above)[:2]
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
            before.text.endswith((HYPHEN, "-"))
            and before.text[-2:-1].isalpha()
            and (joint == " " or HYPHEN in before.text)
        ):
            head, tail = re.split(r"\W", before.text[:-1])[-1].lower(), re.split(r"\W", line.text)[0].lower()
            # A compound keeps its hyphen where the document spells it so elsewhere.
            compound = words[f"{head}-{tail}"] > words[head + tail] or (
                line.text[0].isupper() and before.text[-2].islower()
            )
            parts[-1], joint = parts[-1][:-1], "-" if compound else ""
        parts += [joint, line.text]
    return re.sub("[\x00-\x08\xad]", "", "".join(parts).replace(HYPHEN, "-"))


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


def read_pdf(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    data = whole_bytes(file, settings)
    layered = _has_layers(data, file, settings)
    pages: list[list[Line]] = []
    lines = characters = 0
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    check_whole(file.name, characters, lines)
                    words = _without(text, hidden_characters(page, text, layered))
                    omit(
                        notes.removed_parts,
                        "hidden_text",
                        msg("page {number}", number + 1),
                        len(_PASSAGE.findall(words)),
                    )
                    pages.append(list(_lines(text, words, number)))
                    lines += len(pages[-1])
    except pdfium.PdfiumError:
        raise Unusable(file.name, msg("it is damaged, locked with a password, or not really a PDF")) from None
    prose = page_prose(pages)
    if not _LETTER.search(prose):
        raise Unusable(file.name, msg("it has no text, only pictures of pages; run OCR on it first"))
    yield prose


def _has_layers(data: bytes, file: SourceFile, settings: ReadSettings) -> bool:
    """This also checks the streams' sizes, since PDFium unpacks a stream whole."""
    unpacked, layered = 0, bool(re.search(rb"/OCProperties|/Encrypt\b", data))  # what is encrypted cannot be told
    for start in re.finditer(rb"stream\r?\n(?=\x78)", data):
        inflater = zlib.decompressobj()
        with suppress(zlib.error):
            for offset in range(start.end(), len(data), step := BLOCK // 1000):
                unpacked += len(block := inflater.decompress(data[offset : offset + step]))
                layered = layered or b"/OCProperties" in block or b"/OCG" in block
                check_expansion(file.name, file.bytes, unpacked, settings.max_expansion)
                if inflater.eof:
                    break
    return layered


def _without(page: Any, hidden: list[int]) -> str:
    """The page's text, with a stand-in for each hidden character, so that the others keep their positions."""
    text: str = page.get_text_range().replace("\x02", HYPHEN).replace(_HIDDEN, " ")
    if not hidden:
        return text
    units = array("H", text.encode("utf-16-le"))
    for index in hidden:
        if 0 <= (position := pdfium.raw.FPDFText_GetTextIndexFromCharIndex(page, index)) < len(units):
            units[position] = ord(_HIDDEN)
    return re.sub("[\ud800-\udfff]", _HIDDEN, units.tobytes().decode("utf-16-le", "surrogatepass"))


def _lines(page: Any, text: str, number: int) -> Iterator[Line]:
    position = read = 0
    for match in _LINE.finditer(text):
        if (words := match[0].strip().strip(f" {_HIDDEN}")).strip():
            start = match.start() + match[0].find(words)
            position, read = position + _units(text[read:start]), start
            yield _line(page, words, position, number)


def _line(page: Any, words: str, position: int, number: int) -> Line:
    def box(offset: int, loose: bool = True) -> tuple[float, float, float, float]:
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page.raw, position + _units(words[:offset]))
        return page.get_charbox(index if index >= 0 else page.count_chars() - 1, loose=loose)

    def marked(digits: re.Match[str]) -> str:
        ink_starts = box(digits.start(), loose=False)[1]
        return RAISED + digits[0] if ink_starts > bottom + 0.4 * height else digits[0]

    first, last = box(0), box(len(words) - 1)
    letter = _LETTER.search(words, len(words) // 2)
    _, bottom, _, top = max(first, last, box(letter.start() if letter else 0), key=lambda found: found[3] - found[1])
    height = max(top - bottom, 1)
    shown = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _DIGITS.sub(marked, words, count=10))
    shown = " ".join(shown.replace(_HIDDEN, " ").split()) if _HIDDEN in shown else shown
    return Line(shown, number, first[0], last[2], bottom, height)


def _units(text: str) -> int:
    """PDFium counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2
