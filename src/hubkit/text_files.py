"""Turning a person's file into text."""

from pathlib import Path

import chardet

from hubkit.errors import HubkitError


def read_text(path: Path, encoding: str | None = None) -> str:
    """The whole of a small file, without its byte-order mark."""
    data = path.read_bytes()
    encoding = encoding or chardet.detect(data)["encoding"] or "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeDecodeError, LookupError):
        raise HubkitError(f"{path} cannot be read as {encoding} text: save it as UTF-8.") from None
