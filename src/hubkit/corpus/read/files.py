"""One source file, decompressed and decoded."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

from hubkit.core.artifact import file_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.formats import (
    Format,
    format_of,
    suffix_of,
)
from hubkit.core.messages import msg
from hubkit.core.text_files import SAMPLE_BYTES, detect_encoding
from hubkit.corpus.read.limits import BLOCK, MAX_ROW, Unusable, check_expansion, check_whole, row_too_long
from hubkit.corpus.read.settings import ReadSettings

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, zstd.ZstdError)
_POSITIONS: ContextVar[dict[Path, int]] = ContextVar("positions")
_DECOMPRESSORS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|.\x2a\x4d\x18": zstd.open,
}


def cut_short(name: str) -> HubkitError:
    return HubkitError("{name} is damaged or cut short: copy or download it again.", name)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    name: str  # relative, and fit to publish
    sha256: str
    bytes: int
    split: str | None = None  # only where a Hub dataset or a DatasetDict gave one

    @classmethod
    def at(cls, path: Path, name: str | None = None, split: str | None = None) -> "SourceFile":
        return cls(path, name or path.name, file_sha256(path), path.stat().st_size, split)

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @property
    def format(self) -> Format:
        return format_of(self.suffix)

    @property
    def is_table(self) -> bool:
        return self.format.kind in ("grid", "records")

    def beside(self, relative: str) -> Path | None:
        """The file at a path from this one's folder, if it lies within the same source folder or archive."""
        name = posixpath.normpath(f"./{posixpath.dirname(self.name)}/{relative}")
        with suppress(OSError, ValueError, IndexError, RuntimeError):  # a path that no file can have
            if (member := member_path(self.path.parent, name)).is_file():
                return member
            root, path = self.path.absolute().parents[self.name.count("/")], (self.path.parent / relative).resolve()
            if suffix_of(self.path.name) == self.suffix and path.is_relative_to(root.resolve()) and path.is_file():
                return path
        return None


def member_path(folder: Path, name: str) -> Path:
    """Where an archive's member is unpacked, so that another member can find it."""
    return folder / sha256(unicodedata.normalize("NFC", name).encode(errors="replace")).hexdigest()


@contextmanager
def tracking_positions() -> Iterator[dict[Path, int]]:
    """Yield how far each file has been read within the block, in bytes as stored."""
    token = _POSITIONS.set(positions := dict[Path, int]())
    try:
        yield positions
    finally:
        _POSITIONS.reset(token)


class _PositionTracker(io.FileIO):
    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        _POSITIONS.get({})[Path(self.name)] = self.tell()
        return count


class _LimitedDecompressor(io.RawIOBase):
    """A decompressed stream that stops at the expansion limit, and names the file when it is damaged."""

    def __init__(self, packed: IO[bytes], decompress: Any, file: SourceFile, ratio: int) -> None:
        self.packed, self.decompress, self.file, self.ratio = packed, decompress, file, ratio
        self.stream, self.given, self.measured = decompress(packed), 0, False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self.stream.readinto(memoryview(buffer)[:BLOCK])
            self.given += count
            if not self.measured and self.given > self.ratio * self.packed.tell():
                self._measure()
        except DAMAGE:
            raise cut_short(self.file.name) from None
        return count

    def _measure(self) -> None:
        """Counting bytes is far quicker than parsing them, so a file that swells this fast is counted first."""
        with self.decompress(self.file.path) as stream:
            while stream.read(BLOCK):
                check_expansion(self.file.name, self.file.bytes, stream.tell(), self.ratio)
        self.measured = True


@contextmanager
def open_binary(file: SourceFile, settings: ReadSettings | None = None) -> Iterator["io.BufferedReader[Any]"]:
    """The file's bytes. Compression is known by its signature, since browsers unpack downloads without renaming."""
    ratio = (settings or ReadSettings.parse({})).max_expansion
    with io.BufferedReader(_PositionTracker(file.path), SAMPLE_BYTES) as stream:
        head = stream.peek()
        found = [decompress for signature, decompress in _DECOMPRESSORS.items() if re.match(signature, head)]
        yield io.BufferedReader(_LimitedDecompressor(stream, found[0], file, ratio), SAMPLE_BYTES) if found else stream


@contextmanager
def open_text(file: SourceFile, settings: ReadSettings) -> Iterator[IO[str]]:
    """The file's text, without a byte-order mark, and with every line ended by LF."""
    with open_binary(file, settings) as stream:
        head = stream.peek()
        encoding = settings.encoding or detect_encoding(head)
        if encoding is None:
            raise Unusable(file.name, msg("it does not hold text (if it does, name its --encoding)"))
        try:
            opening = head.decode(encoding, "ignore")
            # In a file of LF lines, a stray CR is not the end of a line.
            newline = "\n" if "\n" in opening and "\r\n" not in opening else None
            text = io.TextIOWrapper(stream, encoding, newline=newline)
            if opening.startswith("\ufeff"):
                text.read(1)
            yield text
        except UnicodeError:
            raise HubkitError(
                "{file}, line {line}, is not {encoding} text: mend that line, or name the right --encoding.",
                file.name,
                _undecodable_line(file, settings, encoding),
                encoding,
            ) from None


def _undecodable_line(file: SourceFile, settings: ReadSettings, encoding: str) -> int:
    line = 1
    with open_binary(file, settings) as stream:
        text = io.TextIOWrapper(stream, encoding, errors="replace")
        try:
            while block := text.read(BLOCK):
                before, found, _ = block.partition("\ufffd")
                line += before.count("\n")
                if found:
                    break
        except UnicodeError:  # UTF-16 without its byte-order mark fails whatever `errors` says
            pass
    return line


def line_blocks(file: SourceFile, settings: ReadSettings) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, each with the number of its first line."""
    line = 1
    with open_text(file, settings) as text:
        while block := text.read(BLOCK):
            rest = text.readline(MAX_ROW + 1)
            if len(block) - block.rfind("\n") + len(rest) > MAX_ROW + 2:
                line += block.count("\n")
                raise row_too_long(msg("{file}, line {line},", file.name, line))
            block += rest
            yield line, block.replace("\r\n", "\n") if "\r" in block else block
            line += block.count("\n")


def whole_bytes(file: SourceFile, settings: ReadSettings) -> bytes:
    with open_binary(file, settings) as stream:
        return read_within_limit(stream, file.name)


def whole_text(file: SourceFile, settings: ReadSettings) -> str:
    with open_text(file, settings) as text:
        return read_within_limit(text, file.name)


def read_within_limit(stream: IO[Any], name: str) -> Any:
    blocks = [stream.read(BLOCK)]
    while blocks[-1]:
        check_whole(name, sum(map(len, blocks)))
        blocks.append(stream.read(BLOCK))
    return blocks[0][:0].join(blocks)
