"""Help pages in the user's language."""

from collections.abc import Sequence
from typing import Any

import typer

from hubkit.messages import translate

_Formatter: Any = typer.Context.formatter_class


class _TranslatingFormatter(_Formatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, translate(prefix or "Usage: ", "typer"))

    def write_heading(self, heading: str) -> None:
        super().write_heading(translate(heading, "typer"))

    def write_text(self, text: str) -> None:
        super().write_text(translate(text, "help"))

    def write_dl(self, rows: Sequence[tuple[str, str]], *layout: int) -> None:
        # Typer has added its own notes to each line of help.
        super().write_dl([(term, translate(meaning, "typer")) for term, meaning in rows], *layout)


class _TranslatingContext(typer.Context):
    formatter_class = _TranslatingFormatter


def with_translated_help(command: Any) -> Any:
    command.context_class = _TranslatingContext
    command.short_help = command.help  # Typer would cut a long line short, and then it has no translation
    for subcommand in getattr(command, "commands", {}).values():
        with_translated_help(subcommand)
    return command
