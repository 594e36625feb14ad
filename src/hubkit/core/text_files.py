"""Turning a person's file into text."""

import re
from functools import lru_cache
from pathlib import Path

import chardet

from hubkit.core.errors import HubkitError

SAMPLE_BYTES = 1 << 20


@lru_cache(maxsize=1)  # a file is opened once to see its layout, and again to be read
def detect_encoding(data: bytes) -> str | None:
    """The encoding of bytes that open a file, or None where they are not text."""
    # A plain ASCII opening is taken as UTF-8, whose decoder refuses what it cannot read further on.
    found = chardet.detect(data, max_bytes=SAMPLE_BYTES, prefer_superset=not data.isascii())["encoding"]
    if found and not found.lower().startswith("utf") and _is_damaged_utf8(data[:SAMPLE_BYTES]):
        return "utf-8"  # whose decoder then refuses the stray byte, where a legacy one would garble every accent
    return "utf-8" if found == "ascii" else found


def _is_damaged_utf8(data: bytes) -> bool:
    """chardet rules UTF-8 out for a single bad byte, and then names a legacy encoding."""
    stretch = max(re.split("[\udc80-\udcff]+", data.decode("utf-8", "surrogateescape")), key=len).encode()
    long_enough = len(stretch) >= min(max(len(data) // 10, 40), 2000)  # a short one can be UTF-8 by chance
    return long_enough and not stretch.isascii()


def read_text(path: Path, encoding: str | None = None) -> str:
    """The whole of a small file, without its byte-order mark."""
    data = path.read_bytes()
    encoding = encoding or detect_encoding(data) or "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise HubkitError(
            "{path} cannot be read as {encoding} text at line {line}: mend it, and save it as UTF-8.",
            path,
            encoding,
            line,
        ) from None
    except (UnicodeError, LookupError):
        raise HubkitError("{path} cannot be read as {encoding} text: save it as UTF-8.", path, encoding) from None
