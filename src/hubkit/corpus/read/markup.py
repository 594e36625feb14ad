"""From a tree of elements to the paragraphs that a person sees. HTML, TEI, docx and odt differ only in what each
element means, and in how it gets its look.
"""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from lxml import etree

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.read.limits import check_whole
from hubkit.corpus.read.notes import Notes, omit, quoted

Element = Any
# No outside entity or DTD is loaded. libxml2 itself bounds nesting (256) and the growth of entities.
XML_OPTIONS: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}
_TABLES, _ROWS = ("{*}table", "{*}tbl"), ("{*}tr", "{*}table-row")
_SPACES = str.maketrans("\n\r\t\f", "    ")

WHITE, BLACK = "FFFFFF", "000000"
SMALLEST_BOX = 2  # points: a lower or narrower text box shows nothing
_WORD = re.compile(r"\w")


class Role(Enum):
    INLINE = auto()
    PARAGRAPH = auto()
    LINE = auto()  # a verse, a list item, a table row
    BREAK = auto()
    SPACED = auto()  # a table cell, a tab
    PREFORMATTED = auto()
    SKIPPED = auto()

    __hash__ = object.__hash__  # Enum's own is slow, and each element asks twice


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def xml_error(error: etree.XMLSyntaxError, name: str) -> HubkitError:
    cause = re.sub(r", (use XML_PARSE|see xmlCtxt|line \d).*", "", error.msg or "", flags=re.DOTALL).strip()
    return HubkitError(
        "{name}, line {line}, is not XML that can be read ({cause}): mend it or save it again.",
        name,
        error.lineno,
        cause,
    )


def parse_xml(data: bytes, name: str) -> Element:
    check_whole(name, len(data), data.count(b"<") - data.count(b"</"))
    try:
        return etree.fromstring(data, etree.XMLParser(**XML_OPTIONS))
    except etree.XMLSyntaxError as error:
        raise xml_error(error, name) from None


def prose_of(root: Element, role_of: Callable[[Element], Role]) -> str:
    """Paragraphs parted by an empty line. The markup's own line ends are spaces."""
    # U+0001 stands for "a line ends here, unless one just did"; no XML text can hold it.
    marks = {Role.PARAGRAPH: "\n\n", Role.PREFORMATTED: "\n\n", Role.LINE: "\x01", Role.SPACED: " "}
    parts: list[str] = []
    roles: list[Role] = []
    preformatted = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "start":
            roles.append(role := role_of(element))
            if role is Role.SKIPPED:
                walk.skip_subtree()
                continue
            preformatted += role is Role.PREFORMATTED
            parts.append("\n" if role is Role.BREAK else marks.get(role, ""))
            text = element.text
        else:
            role = roles.pop()
            preformatted -= role is Role.PREFORMATTED
            parts.append(marks.get(role, ""))
            text = element.tail if roles else None
        if text:
            parts.append(text if preformatted else text.translate(_SPACES) if "\t" in text else text.replace("\n", " "))
    return tidy(re.sub("[\x01\n][\x01\n \xa0]*", _line_ends, "".join(parts)))


def prose_with_notes(
    body: Element, role_of: Callable[[Element], Role], note_at: Callable[[Element], Element | None]
) -> str:
    """The prose, then the footnotes that its visible text calls."""
    notes = []

    def noting(element: Element) -> Role:
        if (note := note_at(element)) is not None:
            notes.append(note)
        return role_of(element)

    prose = prose_of(body, noting)
    return "\n\n".join(filter(None, [prose, *(prose_of(note, role_of) for note in notes)]))


def tables_in(root: Element) -> list[list[list[str]]]:
    """The cells of each table, by row."""
    return [
        [[" ".join("".join(cell.itertext()).split()) for cell in row] for row in table.iter(*_ROWS)]
        for table in root.iter(*_TABLES)
        if next(table.iterdescendants(*_TABLES), None) is None  # one that holds another lays out the page
    ]


def _line_ends(run: re.Match[str]) -> str:
    return "\n" * min(2, max(1, run[0].count("\n")))


def tidy(text: str) -> str:
    lines = (line.strip(" \xa0\r\t") for line in re.sub("  +", " ", text.replace("\xad", "")).split("\n"))
    return re.sub("\n\n\n+", "\n\n", "\n".join(lines)).strip()


class Look(NamedTuple):
    """What an element inherits, and may override. A colour is None where it is automatic or cannot be told."""

    invisible: bool = False
    no_size: bool = False
    colour: str | None = None
    background: str | None = None

    @property
    def hides(self) -> bool:
        return self.invisible or self.no_size or (self.colour is not None and self.colour == self.background)


_GONE = Look(invisible=True)


def remove_hidden(root: Element, look_of: Callable[[Element, Look], Look | None], page: Look, notes: Notes) -> None:
    """`look_of` takes an element and its parent's look. It gives None for what is hidden with all that it holds."""
    looks = [page]
    before, noted = "", False  # the last words shown, and whether the passage after them is counted

    def passing(text: str | None, hidden: bool) -> None:
        nonlocal before, noted
        if not text or not _WORD.search(text):
            return
        if not hidden:
            before, noted = text, False
        elif not noted:
            omit(
                notes.removed_parts,
                "hidden_text",
                msg("after {before}", quoted(before[-50:])) if before else msg("at the start"),
            )
            noted = True

    gone = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            look = look_of(element, looks[-1]) if looks[-1] is not _GONE else None
            looks.append(look := _GONE if look is None else look)
            if element.text:
                passing(element.text, hidden := look.hides)
                if hidden and not element.text.isspace():
                    element.text = " " if element.text[0].isspace() or element.text[-1].isspace() else None
        else:
            if looks.pop() is _GONE and looks[-1] is not _GONE:
                gone.append(element)
            if element.tail:
                passing(element.tail, hidden := looks[-1].hides)
                if hidden:
                    element.tail = " "
    for element in gone:
        element.clear(keep_tail=True)


def count_comments(notes: Notes, number: int) -> None:
    omit(notes.removed_parts, "hidden_text", msg("comments"), number)
