"""Taking what nobody sees out of a tree of elements. HTML, docx and odt differ only in how an element gets its look."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lxml import etree

from hubkit.core.messages import msg
from hubkit.corpus.read.markup import Element
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.omissions import omit, quoted

WHITE, BLACK = "FFFFFF", "000000"
SMALLEST_BOX = 2  # points: a lower or narrower text box shows nothing
_WORD = re.compile(r"\w")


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
