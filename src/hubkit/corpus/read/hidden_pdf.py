"""Which characters of a PDF page nobody sees.

Drawing a page is slow, so it is drawn only where some text is pale, covered, clipped or in a layer. It is then drawn
with that text and without it, and a character that changes no pixel is hidden.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from ctypes import addressof, c_float, c_int, c_uint, pointer
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

PIXELS = 1400  # along the longer side of a drawn page
FAINT = 16  # of 255: a smaller difference in colour is not seen
MOST_DRAWINGS = 8  # of one page
MOST_COMPARISONS = 20_000_000  # of a text with a shape, on one page
THIN = 3  # points: a rule or an underline covers nothing
_CLIPPED = -1  # in the place of a layer
_NOT_DRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT)

Box = tuple[float, float, float, float]  # left, bottom, right, top


class _Mark(NamedTuple):
    handle: Any
    order: int
    box: Box
    colour: Sequence[int]
    layer: int = 0  # the same for texts that are shown and hidden together


def hidden_characters(page: Any, text: Any, layered: bool) -> list[int]:
    """Their indexes in `text`. `layered` says whether the document has layers, which may be off."""
    drawn, unpainted, shapes, pictures = _marks(page, layered)
    notes, redactions = _annotations(page)
    edges = page.get_bbox()
    # A line that only runs over the edge was not hidden by anyone.
    on_page = np.array([_meet(mark.box, edges) for mark in drawn], bool)
    unseen, drawn = list(compress(drawn, (~on_page).tolist())), list(compress(drawn, on_page.tolist()))
    scans = [mark for mark in pictures if 2 * _area(mark.box) >= _area(edges)]
    # The words that OCR found lie unpainted over a picture of the page, or painted under it.
    under_scan = _overlapping(drawn, scans, later=True)
    over_picture = _overlapping(unpainted, pictures)
    unseen += compress(unpainted, ~over_picture)
    ocr = [*compress(drawn, under_scan), *compress(unpainted, over_picture)]
    drawn = list(compress(drawn, ~under_scan))
    doubtful = _overlapping(drawn, shapes + pictures + notes, later=True) | _overlapping(drawn, shapes, alike=True)
    if drawn:
        doubtful |= np.array([min(mark.colour) > 255 - FAINT or mark.layer != 0 for mark in drawn])
    groups: dict[int, list[_Mark]] = defaultdict(list)
    for mark in compress(drawn, doubtful):
        groups[mark.layer if mark.layer in groups or len(groups) < MOST_DRAWINGS else 0].append(mark)
    covered_ocr = list(compress(ocr, _overlapping(ocr, shapes + notes, later=True)))
    if not (groups or covered_ocr or redactions or unseen):
        return []

    characters: dict[int, list[int]] = defaultdict(list)
    for index in range(text.count_chars()):
        if owner := raw.FPDFText_GetTextObject(text, index):
            characters[addressof(owner.contents)].append(index)

    def of(marks: Iterable[_Mark]) -> list[int]:
        return [index for mark in marks for index in characters[addressof(mark.handle.contents)]]

    hidden = of(unseen)
    for index in chain.from_iterable(characters.values()) if redactions else ():
        x, y = np.reshape(text.get_charbox(index), (2, 2)).mean(axis=0)
        if any(box[0] <= x <= box[2] and box[1] <= y <= box[3] for box in redactions):
            hidden.append(index)
    if groups or covered_ocr:
        whole, place = _draw(page)

        def blank(pixels: Any, index: int, even: bool) -> bool:
            box = text.get_charbox(index)
            (x1, y1), (x2, y2) = place(*box[:2]), place(*box[2:])
            part = pixels[max(min(y1, y2), 0) : max(y1, y2, -1) + 1, max(min(x1, x2), 0) : max(x1, x2, -1) + 1]
            return not part.size or (np.ptp(part, axis=(0, 1)) if even else part).max() < FAINT

        hidden += [index for index in of(covered_ocr) if blank(whole, index, even=True)]
        for marks in groups.values():
            _set_active(marks, False)
            without = _draw(page)[0]
            _set_active(marks, True)
            change = np.maximum(whole, without) - np.minimum(whole, without)
            hidden += [index for index in of(marks) if blank(change, index, even=False)]
    return [index for index in hidden if not chr(raw.FPDFText_GetUnicode(text, index) & 0xFFFF).isspace()]


def _marks(page: Any, layered: bool) -> tuple[list[_Mark], list[_Mark], list[_Mark], list[_Mark]]:
    """Painted text, unpainted text, shapes and pictures."""
    drawn, unpainted, shapes, pictures = found = [], [], [], []  # type: ignore[var-annotated]
    edges, colour = (c_float * 4)(), (c_uint * 4)()
    # A page has thousands of objects, and ctypes passes a pointer much sooner than it makes one.
    to_edges = [pointer(c_float.from_buffer(edges, 4 * at)) for at in range(4)]
    to_colour = [pointer(c_uint.from_buffer(colour, 4 * at)) for at in range(4)]
    fill, stroke = c_int(), c_int()
    for order, (handle, kind, matrix, layer) in enumerate(_objects(page.raw, None, 0, layered)):
        raw.FPDFPageObj_GetBounds(handle, *to_edges)
        box: Any = matrix.on_rect(*edges) if matrix else edges[:]
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            mode = raw.FPDFTextObj_GetTextRenderMode(handle)
            if mode >= raw.FPDF_TEXTRENDERMODE_FILL_CLIP:  # letters cut out of a picture
                continue
            # PDFium drops a rectangular clip that cuts nothing off.
            if not layer and raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(handle)) > 0:
                layer = _CLIPPED
            outlined = mode in (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
        elif min(box[2] - box[0], box[3] - box[1]) < THIN:
            continue
        else:
            outlined = bool(raw.FPDFPath_GetDrawMode(handle, fill, stroke)) and not fill.value
            if outlined and raw.FPDFPageObj_GetStrokeWidth(handle, to_edges[0]) and edges[0] < THIN:
                continue
        if not (raw.FPDFPageObj_GetStrokeColor if outlined else raw.FPDFPageObj_GetFillColor)(handle, *to_colour):
            colour[:] = [0, 0, 0, 255]
        mark = _Mark(handle, order, box, colour[:3], layer)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            (unpainted if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or not colour[3] else drawn).append(mark)
        else:
            (pictures if kind == raw.FPDF_PAGEOBJ_IMAGE else shapes).append(mark)
    return found


def _objects(holder: Any, matrix: Any, layer: int, layered: bool) -> Iterator[tuple[Any, int, Any, int]]:
    """In the order that they are drawn, each with its kind, its form's matrix and its layer. PDFium bounds nesting."""
    count, get = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if matrix
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    for number in range(count(holder)):
        kind = raw.FPDFPageObj_GetType(handle := get(holder, number))
        marks = raw.FPDFPageObj_CountMarks(handle) if layered else 0
        own = addressof(raw.FPDFPageObj_GetMark(handle, marks - 1).contents) if marks > 0 else layer
        if kind == raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_GetMatrix(handle, placing := raw.FS_MATRIX())
            inner = pdfium.PdfMatrix.from_raw(placing).multiply(matrix or pdfium.PdfMatrix())
            yield from _objects(handle, inner, addressof(handle.contents) if layered else 0, layered)
        else:
            yield handle, kind, matrix, own


def _annotations(page: Any) -> tuple[list[_Mark], list[Box]]:
    """Those that are drawn over the page, and the boxes that are marked for a redaction not yet applied."""
    notes, redactions = [], []
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind not in _NOT_DRAWN and raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF()):
            box = rect.left, min(rect.bottom, rect.top), rect.right, max(rect.bottom, rect.top)
            if kind == raw.FPDF_ANNOT_REDACT:
                redactions.append(box)
            else:
                notes.append(_Mark(None, sys.maxsize, box, (0, 0, 0)))
        raw.FPDFPage_CloseAnnot(annotation)
    return notes, redactions


def _meet(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _overlapping(texts: list[_Mark], others: list[_Mark], later: bool = False, alike: bool = False) -> Any:
    """For each text, whether one of `others` meets it: one drawn `later`, or one `alike` in colour."""
    if not texts or not others or len(texts) * len(others) > MOST_COMPARISONS:
        return np.full(len(texts), bool(others) and (alike or not later))
    one, other = (np.array([(*mark.box, mark.order, *mark.colour) for mark in marks]).T for marks in (texts, others))
    one = one[:, :, None]
    meets = (one[0] < other[2]) & (other[0] < one[2]) & (one[1] < other[3]) & (other[1] < one[3])
    if later:
        meets &= one[4] < other[4]
    for channel in (5, 6, 7) if alike else ():
        meets &= (one[channel] < other[channel] + FAINT) & (other[channel] < one[channel] + FAINT)
    return meets.any(axis=1)


def _draw(page: Any) -> tuple[Any, Any]:
    """The pixels, and the function that finds a point of the page among them."""
    bitmap = page.render(scale=PIXELS / max(*page.get_size(), 1), may_draw_forms=False)
    return bitmap.to_numpy().copy(), bitmap.get_posconv(page).to_bitmap


def _set_active(marks: list[_Mark], active: bool) -> None:
    for mark in marks:
        raw.FPDFPageObj_SetIsActive(mark.handle, active)
