"""Help pages, and what Typer says of a wrong command line, in the user's language."""

import re
from collections.abc import Sequence
from typing import Any

import typer

from hubkit.core.messages import Message, user_language
from hubkit.languages.catalogues import catalogue

_Formatter: Any = typer.Context.formatter_class
NOTED = re.compile(r"(.*?)( *)(?:\[(required)\]|\[default: (.*)\])?", re.DOTALL)
# Typer gives these only as finished English, with no id.
TYPER_ERRORS = (
    "Got unexpected extra argument(s) ({arguments})",
    "Missing argument {name}.",
    "Missing command.",
    "Missing option {name}.",
    "No such command {name}. Did you mean {others}?",
    "No such command {name}.",
    "No such option: {name} (Possible options: {others})",
    "No such option: {name}",
    "Option {name} does not take a value.",
    "Option {name} requires an argument.",
)


def typer_error(english: str) -> str:
    for template in TYPER_ERRORS:
        if found := re.fullmatch(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*?)", re.escape(template)), english):
            return Message.of(english, template, found.groupdict())
    return english


def _translated(line: str) -> str:
    """A line of help, with the note that may follow it."""
    text, gap, required, default = NOTED.fullmatch(line).groups()  # type: ignore[union-attr]
    words = catalogue(user_language(), "help")
    note = "[required]" if required else "[default: {value}]" if default else ""
    return words.get(text, text) + gap + words.get(note, note).replace("{value}", default or "")


class _TranslatingFormatter(_Formatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, _translated(prefix or "Usage: "))

    def write_heading(self, heading: str) -> None:
        super().write_heading(_translated(heading))

    def write_text(self, text: str) -> None:
        super().write_text(_translated(text))

    def write_dl(self, rows: Sequence[tuple[str, str]], *layout: int) -> None:
        super().write_dl([(term, _translated(meaning)) for term, meaning in rows], *layout)


class _TranslatingContext(typer.Context):
    formatter_class = _TranslatingFormatter


def with_translated_help(command: Any) -> Any:
    command.context_class = _TranslatingContext
    command.short_help = command.help  # Typer would cut a long line short, and then it has no translation
    for subcommand in getattr(command, "commands", {}).values():
        with_translated_help(subcommand)
    return command
