"""Rendering cards and pages with Jinja, each value escaped for the kind of file that it goes into."""

import base64
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from hubkit.cards import markdown
from hubkit.cards.wording import template_folders
from hubkit.core.artifact import replace_file
from hubkit.core.errors import HubkitError

SIGNATURE = b"<!-- Written by hubkit -->"


def render_template(name: str, /, **context: Any) -> str:
    environment = _environment(tuple(template_folders()), name.endswith(".md.jinja"))
    try:
        return environment.get_template(name).render(context)
    except TemplateSyntaxError as error:
        raise HubkitError(
            "{filename}, line {line}: the template is wrong ({message}).", error.filename, error.lineno, error.message
        ) from None
    except TemplateError as error:
        raise HubkitError("The template {name} is wrong ({message}): correct it.", name, error.message) from None


@cache
def _environment(folders: tuple[Path, ...], is_markdown: bool) -> SandboxedEnvironment:
    # A sandbox, since a community's templates arrive by pull request and run beside its token.
    environment = SandboxedEnvironment(
        loader=FileSystemLoader(folders),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=not is_markdown,
        finalize=markdown.escape if is_markdown else None,
    )
    environment.globals.update(table=markdown.table, fenced=markdown.fenced, prose=markdown.prose)
    environment.globals.update(used_columns=markdown.used_columns)
    environment.filters.update(with_code=markdown.with_code)
    return environment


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
