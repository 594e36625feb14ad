"""Turning a person's file into text."""

from pathlib import Path

import chardet

from hubkit.errors import HubkitError

SAMPLE_BYTES = 1 << 20


def detect_encoding(data: bytes) -> str | None:
    """The encoding of bytes that open a file, or None where they are not text."""
    # A plain ASCII opening is taken as UTF-8, whose decoder refuses what it cannot read further on.
    found = chardet.detect(data, max_bytes=SAMPLE_BYTES, prefer_superset=not data.isascii())["encoding"]
    return "utf-8" if found == "ascii" else found


def read_text(path: Path, encoding: str | None = None) -> str:
    """The whole of a small file, without its byte-order mark."""
    data = path.read_bytes()
    encoding = encoding or detect_encoding(data) or "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise HubkitError(f"{path} cannot be read as {encoding} text: save it as UTF-8.") from None
