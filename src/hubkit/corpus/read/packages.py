"""docx, odt, xlsx and EPUB: zip files of XML."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from hubkit.core.messages import msg
from hubkit.corpus.read.archives import ZIP_DAMAGE, open_zip_member
from hubkit.corpus.read.files import SourceFile, read_within_limit, whole_bytes
from hubkit.corpus.read.limits import Unusable, check_expansion, check_whole
from hubkit.corpus.read.markup import Element, parse_xml, tables_in
from hubkit.corpus.read.settings import ReadSettings


@contextmanager
def open_package(file: SourceFile, settings: ReadSettings) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(BytesIO(whole_bytes(file, settings))) as package:
            unpacked = sum(member.file_size for member in package.infolist())
            check_expansion(file.name, file.bytes, unpacked, settings.max_expansion)
            yield package
    except (KeyError, *ZIP_DAMAGE):
        raise Unusable(
            file.name, msg("it is damaged, locked with a password, or not really {suffix}", file.suffix)
        ) from None


def read_part(package: zipfile.ZipFile, part: str, file: SourceFile) -> bytes:
    member = package.getinfo(part)
    check_whole(file.name, member.file_size)
    with open_zip_member(package, member, file.name) as content:
        return read_within_limit(content, file.name)


def xml_part(package: zipfile.ZipFile, part: str, file: SourceFile) -> Element:
    return parse_xml(read_part(package, part, file), f"{file.name}/{part}")


def tables_of_part(file: SourceFile, settings: ReadSettings, part: str) -> list[list[list[str]]]:
    with open_package(file, settings) as package:
        data = read_part(package, part, file) if part in package.namelist() else b""
    return tables_in(parse_xml(data, file.name)) if b":tbl>" in data or b":table>" in data else []
