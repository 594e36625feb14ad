"""XML: TEI, MediaWiki dumps, and records or documents of any other kind."""

from collections.abc import Iterator
from functools import cache
from itertools import chain

from lxml import etree

from hubkit.core.messages import msg
from hubkit.corpus.names import fold
from hubkit.corpus.read.css import style_hides
from hubkit.corpus.read.files import SourceFile, open_text
from hubkit.corpus.read.html import html_prose
from hubkit.corpus.read.limits import check_whole
from hubkit.corpus.read.markup import (
    XML_OPTIONS,
    Element,
    Look,
    Role,
    count_comments,
    local_name,
    prose_of,
    remove_hidden,
    xml_error,
)
from hubkit.corpus.read.notes import Notes, omit
from hubkit.corpus.read.settings import ReadSettings
from hubkit.corpus.read.tables import TEXT_NAMES

CHUNK = 1 << 16
_TEI_TAGS = {
    Role.PARAGRAPH: "p head div div1 div2 div3 div4 lg sp ab u list table trailer closer opener epigraph argument "
    "byline dateline salute signed titlePart docAuthor docImprint castList",
    Role.LINE: "l item row speaker castItem",
    Role.SPACED: "cell",
    # The header and the editor's apparatus are not the author's text.
    Role.SKIPPED: "teiHeader facsimile standOff sourceDoc fw note del rdg figDesc desc",
}
_TEI_ROLES = {tag: role for role, tags in _TEI_TAGS.items() for tag in tags.split()}
_METADATA = {"head", "header", "meta", "metadata", "metadatos", "info", "script", "style"}


def read_xml(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    ended = _ended_elements(file, settings, notes)
    if (first := next(ended, None)) is None:
        return
    root = first.getroottree().getroot()
    kind = local_name(root)
    if kind == "mediawiki":
        from hubkit.corpus.read.wiki import read_pages

        yield from read_pages(chain([first], ended), notes)
    elif kind.lower() in ("tei", "tei.2", "teicorpus"):
        for element in chain([first], ended):
            if local_name(element).lower() in ("tei", "tei.2"):
                _remove_hidden(element, notes)
                yield prose_of(element, _tei_role)
                element.clear()
    else:
        for _ in ended:
            pass
        yield from _other_xml(root, file, settings, notes)


def _ended_elements(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[Element]:
    """Each element as it closes. The limits count from the last page or book, which the caller then frees."""
    parser = etree.XMLPullParser(encoding="utf-8", **XML_OPTIONS)
    size = elements = 0
    try:
        with open_text(file, settings) as text:
            chunk = text.read(CHUNK).lstrip()
            if not chunk:
                return
            while chunk:
                size += len(chunk)
                check_whole(file.name, size, elements)
                count_comments(notes, chunk.count("<!--"))
                parser.feed(chunk.encode())
                for _, element in parser.read_events():
                    elements += 1
                    yield element
                    if not len(element) and element.text is None and local_name(element) in ("page", "TEI"):
                        size, elements = 0, 0
                chunk = text.read(CHUNK)
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as error:
        raise xml_error(error, file.name) from None


def _remove_hidden(root: Element, notes: Notes) -> None:
    def look_of(element: Element, look: Look) -> Look | None:
        given = element.attrib
        hidden = (
            given.get("hidden", "no").lower() not in ("no", "false", "0") or "hidden" in given.get("rend", "").split()
        )
        return None if hidden or any(style_hides(given[name]) for name in ("style", "rend") if name in given) else look

    if root.xpath("boolean(.//@hidden or .//@style or .//@rend[contains(., 'hidden') or contains(., ':')])"):
        remove_hidden(root, look_of, Look(), notes)


def _tei_role(element: Element) -> Role:
    name, parent = local_name(element), element.getparent()
    if parent is not None and local_name(parent) == "choice":
        # One reading of several: the corrected one where there is one.
        better = [option for option in parent[:5] if local_name(option) in ("corr", "reg", "expan")]
        return Role.INLINE if element is (better or parent)[0] else Role.SKIPPED
    if name in ("lb", "pb", "cb"):
        return Role.INLINE if element.get("break") == "no" else Role.SPACED
    return _TEI_ROLES.get(name, Role.INLINE)


def _other_xml(root: Element, file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    if local_name(root) == "html":
        yield html_prose(etree.tostring(root, encoding="unicode"), file.name, notes)
        return

    @cache
    def holds_text(element: Element) -> bool:
        return any(text and text.strip() for text in [element.text, *(child.tail for child in element)])

    def role_of(element: Element) -> Role:
        if local_name(element).lower() in _METADATA and len(element) and not holds_text(element):
            return Role.SKIPPED
        if local_name(element) in ("br", "lb"):
            return Role.BREAK
        parent = element.getparent()
        return Role.INLINE if parent is not None and holds_text(parent) else Role.PARAGRAPH

    names = [fold(settings.text_column)] if settings.text_column else TEXT_NAMES
    records = []
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if fold(local_name(element)) in names:
            records.append(element)
            walk.skip_subtree()
    # A record may lack the element that holds the text of the others.
    holders = {element.getparent() for element in records} - {None}
    around = {ancestor for holder in holders for ancestor in holder.iterancestors()}
    tags = {holder.tag for holder in holders}
    for parent in dict.fromkeys(element.getparent() for element in root.iter(*tags) if tags and element in holders):
        for other in () if parent is None else parent:
            if other.tag in tags and other not in holders and other not in around:
                omit(notes.skipped_rows, "empty", msg("line {line}", other.sourceline))
    _remove_hidden(root, notes)
    # A record inside a hidden element has been cut from the tree.
    yield from (
        prose_of(record, role_of) if record is root or root in record.iterancestors() else ""
        for record in records or [root]
    )
