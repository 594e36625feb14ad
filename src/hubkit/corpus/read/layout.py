"""From the lines of printed pages to paragraphs, without running heads, page numbers and contents."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from hubkit.corpus.read.wraps import LIST_ITEM, SENTENCE_ENDS

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen that ends a line
RAISED = "\x01"  # put before a number that is set above its line
DIGIT = "[0-9⁰¹²³⁴-⁹]"
_NOTE_MARK = re.compile(rf" ?({RAISED}{DIGIT}{{1,3}}|\d?[⁰¹²³⁴-⁹]{{1,3}})")
_NOTE_OPENING = re.compile(rf"^({RAISED}{DIGIT}{{1,3}}(?!{DIGIT})|{DIGIT}{{1,3}}(?=[^\W\d⁰-⁹]{{2}})) ?(?=\S)")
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
