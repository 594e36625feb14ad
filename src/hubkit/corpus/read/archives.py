"""Unpacking zip and tar archives within limits. A member's name never chooses where it is written."""

import stat
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.corpus.read.files import DAMAGE, SourceFile, cut_short, member_path, open_binary
from hubkit.corpus.read.limits import BLOCK, MAX_MEMBERS, Unusable, check_expansion
from hubkit.corpus.read.settings import ReadSettings

ZIP_DAMAGE = (zipfile.BadZipFile, NotImplementedError, UnicodeError, *DAMAGE)

Member = tuple[str, int, IO[bytes] | str]  # its name, its size, and its content or the reason that it has none


@dataclass
class Budget:
    """What one archive has unpacked to, with all the archives inside it."""

    archive: SourceFile
    ratio: int
    bytes: int = 0
    members: int = 0

    def spend(self, size: int) -> None:
        self.bytes += size
        self.members += 1
        check_expansion(self.archive.name, self.archive.bytes, self.bytes, self.ratio)
        if self.members > MAX_MEMBERS:
            raise HubkitError(
                "{name} holds more than {limit:,} files: unpack it yourself.", self.archive.name, MAX_MEMBERS
            )


def unpack(
    archive: SourceFile, folder: Path, settings: ReadSettings, budget: Budget
) -> Iterator[tuple[str, Path | str]]:
    """Each member's name, with the file written for it or the reason that there is none."""
    members = _zip_members(archive) if archive.suffix == ".zip" else _tar_members(archive, settings)
    folder.mkdir(parents=True, exist_ok=True)
    for number, (given_name, size, content) in enumerate(_explained(members, archive)):
        budget.spend(size)
        parts = given_name.replace("\\", "/").split("/")
        name = "/".join(part for part in parts if part not in ("", ".", ".."))
        if ".." in parts or not parts[0]:
            yield name, msg("its path leads outside the archive")
        elif isinstance(content, str):
            yield name, content
        else:
            path = member_path(folder, f"{archive.name}/{name}")
            path = folder / str(number) if path.exists() else path  # a tar can hold two files of one name
            with path.open("wb") as target:
                target.writelines(_explained(iter(lambda: content.read(BLOCK), b""), archive))  # noqa: B023
            yield name, path


def _explained(reading: Iterator, archive: SourceFile) -> Iterator:
    try:
        yield from reading
    except (tarfile.TarError, RecursionError, *ZIP_DAMAGE):
        raise cut_short(archive.name) from None


def _zip_members(archive: SourceFile) -> Iterator[Member]:
    with zipfile.ZipFile(archive.path) as package:
        for member in package.infolist():
            if member.filename.endswith(("/", "\\")):
                continue
            name = member.filename
            if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
                name = name.encode("cp437", "ignore").decode("utf-8", "replace")
                name = member.filename if "\ufffd" in name else name
            if stat.S_ISLNK(member.external_attr >> 16):
                yield name, 0, msg("it is a link")
            else:
                try:
                    with open_zip_member(package, member, name) as content:
                        yield name, member.file_size, content
                except Unusable as error:
                    yield name, 0, error.reason


def open_zip_member(package: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    if member.flag_bits & 1:
        raise Unusable(name, msg("it is locked with a password"))
    # zipfile bounds what one read unpacks for these two methods only.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unusable(name, msg("it is zipped by a method other than Deflate, so unpack it yourself"))
    return package.open(member)


def _tar_members(archive: SourceFile, settings: ReadSettings) -> Iterator[Member]:
    with open_binary(archive, settings) as stream, tarfile.open(fileobj=stream, mode="r|") as package:
        for member in package:
            if not member.isdir():
                content = package.extractfile(member) if member.isfile() else None
                yield member.name, member.size, content or msg("it is a link or a device")
