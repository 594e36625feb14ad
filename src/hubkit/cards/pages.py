"""What the review page and the catalogue share."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup, escape

from hubkit.core.artifact import replace_file
from hubkit.core.errors import HubkitError

SIGNATURE = b"<!-- Written by hubkit -->"


def save_pages(folder: Path, pages: Mapping[str, str]) -> None:
    for name in pages:
        if (folder / name).exists() and SIGNATURE not in (folder / name).read_bytes():
            raise HubkitError("{folder} was not written by hubkit, so it is kept: choose another --out.", folder / name)
    for name, text in pages.items():
        replace_file(folder / name, f"{text.rstrip()}\n\n{SIGNATURE.decode()}\n")


def inline_image(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def with_code(text: str) -> Markup:
    """Text as HTML, in which only `commands` are marked up."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
