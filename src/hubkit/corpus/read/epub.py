"""EPUB: a book's web pages, in reading order."""

import posixpath
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from hubkit.core.messages import msg
from hubkit.core.text_files import detect_encoding
from hubkit.corpus.read.css import StyleSheets, sheet_text
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.html import html_prose
from hubkit.corpus.read.limits import Unusable, check_whole
from hubkit.corpus.read.markup import Element
from hubkit.corpus.read.notes import Notes
from hubkit.corpus.read.packages import open_package, read_part, xml_part
from hubkit.corpus.read.settings import ReadSettings


def read_epub(file: SourceFile, settings: ReadSettings, notes: Notes) -> Iterator[str]:
    with open_package(file, settings) as package:
        container = xml_part(package, "META-INF/container.xml", file)
        index_name = next((root.get("full-path", "") for root in container.iter("{*}rootfile")), "")
        index = xml_part(package, index_name, file)
        parts = _chapters(index, posixpath.dirname(index_name))
        if "META-INF/encryption.xml" in package.namelist():  # which also lists fonts, in books that are not locked
            locked = xml_part(package, "META-INF/encryption.xml", file).iter("{*}CipherReference")
            if {unquote(reference.get("URI", "")) for reference in locked} & set(parts):
                raise Unusable(file.name, msg("it is locked with DRM"))
        check_whole(file.name, sum(package.getinfo(part).file_size for part in parts))
        names = set(package.namelist())

        @cache
        def text_of(address: str) -> str | None:
            part = posixpath.normpath(unquote(address.partition("?")[0])).lstrip("/")
            return sheet_text(read_part(package, part, file)) if part in names else None

        sheets, chapters = StyleSheets(file.name, text_of), []
        for part in parts:
            page = read_part(package, part, file)
            try:
                text = page.decode(detect_encoding(page) or "utf-8")
            except UnicodeError:
                raise Unusable(file.name, msg("one of its chapters is not text")) from None
            chapters.append(html_prose(text, file.name, notes, sheets, posixpath.dirname(part)))
    yield "\n\n".join(filter(None, chapters))


def _chapters(index: Element, folder: str) -> list[str]:
    """The parts in reading order, without the table of contents."""
    pages = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", "")))).lstrip("/")
        for item in index.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    return list(dict.fromkeys(pages[ref.get("idref")] for ref in index.iter("{*}itemref") if ref.get("idref") in pages))
