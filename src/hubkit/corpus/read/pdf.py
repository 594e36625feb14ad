"""The lines of a PDF, each with its place on the page."""

import re
import unicodedata
import zlib
from array import array
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2 as pdfium

from hubkit.core.messages import msg
from hubkit.corpus.read.files import SourceFile, whole_bytes
from hubkit.corpus.read.hidden_pdf import hidden_characters
from hubkit.corpus.read.layout import DIGIT, HYPHEN, RAISED, Line, page_prose
from hubkit.corpus.read.limits import BLOCK, Unusable, check_expansion, check_whole
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.omissions import omit
from hubkit.corpus.read.settings import ReadSettings

_HIDDEN = "\x00"
_PASSAGE = re.compile(f"{_HIDDEN}[{_HIDDEN}\\s]*")
_LINE = re.compile(f"[^\r\n{HYPHEN}]+{HYPHEN}?")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LETTER, _DIGITS = re.compile(r"[^\W\d]"), re.compile(f"{DIGIT}+")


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
