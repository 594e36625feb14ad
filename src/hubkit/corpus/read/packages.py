"""docx, odt and EPUB: zip files of XML."""

import posixpath
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from urllib.parse import unquote

from hubkit.corpus.read.archives import ZIP_DAMAGE, open_zip_member
from hubkit.corpus.read.files import SourceFile, read_within_limit, whole_bytes
from hubkit.corpus.read.html import html_prose
from hubkit.corpus.read.limits import Unusable, check_expansion, check_whole
from hubkit.corpus.read.markup import Element, Role, local_name, parse_xml, prose_of
from hubkit.corpus.read.settings import ReadSettings
from hubkit.text_files import detect_encoding

# Deleted and hidden words are what an author believes to be gone, so they are never published.
_DOCX_ROLES = {
    "p": Role.PARAGRAPH,
    **dict.fromkeys(["br", "cr"], Role.BREAK),
    **dict.fromkeys(["tab", "ptab"], Role.SPACED),
    **dict.fromkeys(["del", "moveFrom", "pPr", "Fallback", "rt"], Role.SKIPPED),
}
_ODT_ROLES = {
    **dict.fromkeys(["p", "h"], Role.PARAGRAPH),
    "line-break": Role.BREAK,
    **dict.fromkeys(["s", "tab"], Role.SPACED),
    **dict.fromkeys(["tracked-changes", "annotation", "note", "table-of-content", "alphabetical-index"], Role.SKIPPED),
    **dict.fromkeys(["binary-data", "desc", "title", "hidden-text", "hidden-paragraph", "forms"], Role.SKIPPED),
}


@contextmanager
def open_package(file: SourceFile, settings: ReadSettings) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(BytesIO(whole_bytes(file, settings))) as package:
            unpacked = sum(member.file_size for member in package.infolist())
            check_expansion(file.name, file.bytes, unpacked, settings.max_expansion)
            yield package
    except (KeyError, *ZIP_DAMAGE):
        raise Unusable(file.name, f"it is damaged, locked with a password, or not really {file.suffix}") from None


def read_part(package: zipfile.ZipFile, part: str, file: SourceFile) -> bytes:
    member = package.getinfo(part)
    check_whole(file.name, member.file_size)
    with open_zip_member(package, member, file.name) as content:
        return read_within_limit(content, file.name)


def _xml_part(package: zipfile.ZipFile, part: str, file: SourceFile) -> Element:
    return parse_xml(read_part(package, part, file), f"{file.name}/{part}")


def read_docx(file: SourceFile, settings: ReadSettings) -> Iterator[str]:
    with open_package(file, settings) as package:
        links = _xml_part(package, "_rels/.rels", file)
        targets = {link.get("Type", "").rpartition("/")[2]: link.get("Target", "") for link in links}
        main = targets["officeDocument"].lstrip("/")
        document = _xml_part(package, main, file)
        beside = [posixpath.join(posixpath.dirname(main), name) for name in ("footnotes.xml", "endnotes.xml")]
        parts = [_xml_part(package, name, file) for name in beside if name in package.namelist()]
    for element in chain(document.iter(), *(part.iter() for part in parts)):
        # Words are in <t> alone: any other text is the XML's own indentation.
        element.tail = None
        if local_name(element) != "t":
            element.text = "-" if local_name(element) == "noBreakHyphen" else None
    notes = {(f"{local_name(note)}Reference", _docx_id(note)): note for part in parts for note in part}

    def note_at(element: Element) -> Element | None:
        name = local_name(element)
        return notes.pop((name, _docx_id(element)), None) if name.endswith("noteReference") else None

    yield _with_notes(document, _docx_role, note_at)


def _with_notes(body: Element, role_of: Callable[[Element], Role], note_at: Callable[[Element], Element | None]) -> str:
    """The prose, then the notes that its visible text calls."""
    notes = []

    def noting(element: Element) -> Role:
        if (note := note_at(element)) is not None:
            notes.append(note)
        return role_of(element)

    prose = prose_of(body, noting)
    return "\n\n".join(filter(None, [prose, *(prose_of(note, role_of) for note in notes)]))


def _docx_id(element: Element) -> str | None:
    return next((value for name, value in element.items() if name.endswith("}id")), None)


def _docx_role(element: Element) -> Role:
    name = local_name(element)
    if name == "r" and _docx_value(element, "{*}rPr/{*}vanish") not in (None, "0", "false"):
        return Role.SKIPPED
    if name == "p" and (_docx_value(element, "{*}pPr/{*}pStyle") or "").upper().startswith(("TOC", "TDC")):
        return Role.SKIPPED
    return _DOCX_ROLES.get(name, Role.INLINE)


def _docx_value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else next(iter(found.values()), "")


def read_odt(file: SourceFile, settings: ReadSettings) -> Iterator[str]:
    with open_package(file, settings) as package:
        if b"encryption-data" in read_part(package, "META-INF/manifest.xml", file):
            raise Unusable(file.name, "it is locked with a password")
        content = _xml_part(package, "content.xml", file)
    for body in content.iterfind("{*}body"):
        yield _with_notes(
            body,
            lambda element: _ODT_ROLES.get(local_name(element), Role.INLINE),
            lambda element: element.find("{*}note-body") if local_name(element) == "note" else None,
        )


def read_epub(file: SourceFile, settings: ReadSettings) -> Iterator[str]:
    with open_package(file, settings) as package:
        container = _xml_part(package, "META-INF/container.xml", file)
        index_name = next((root.get("full-path", "") for root in container.iter("{*}rootfile")), "")
        index = _xml_part(package, index_name, file)
        parts = _chapters(index, posixpath.dirname(index_name))
        if "META-INF/encryption.xml" in package.namelist():  # which also lists fonts, in books that are not locked
            locked = _xml_part(package, "META-INF/encryption.xml", file).iter("{*}CipherReference")
            if {unquote(reference.get("URI", "")) for reference in locked} & set(parts):
                raise Unusable(file.name, "it is locked with DRM")
        check_whole(file.name, sum(package.getinfo(part).file_size for part in parts))
        pages = [read_part(package, part, file) for part in parts]
    try:
        chapters = [html_prose(page.decode(detect_encoding(page) or "utf-8"), file.name) for page in pages]
    except UnicodeError:
        raise Unusable(file.name, "one of its chapters is not text") from None
    yield "\n\n".join(filter(None, chapters))


def _chapters(index: Element, folder: str) -> list[str]:
    """The parts in reading order, without the table of contents."""
    pages = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", "")))).lstrip("/")
        for item in index.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    return list(dict.fromkeys(pages[ref.get("idref")] for ref in index.iter("{*}itemref") if ref.get("idref") in pages))
