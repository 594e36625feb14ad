"""What all commands share: options made from a settings model, and the way results are printed."""

import inspect
import json
import shlex
import subprocess
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.table import Table

from hubkit.core import display
from hubkit.core.artifact import Artifact
from hubkit.core.messages import msg, translate

Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON value.")]
Out = Annotated[str, typer.Option("--out", metavar="DIR", help="The folder to write.")]

Command = Callable[..., None]


def new_app() -> typer.Typer:
    return typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def with_settings(model: type[BaseModel], skip: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command one option for each field of `model`; those that the user gave arrive as `**options`."""

    def decorate(command: Command) -> Command:
        own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = [_option(name, field) for name, field in model.model_fields.items() if name not in skip]

        def run(**given: Any) -> None:
            unset = {option.name for option in added if given[option.name] in (None, [])}
            command(**{name: value for name, value in given.items() if name not in unset})

        run.__name__, run.__doc__ = command.__name__, command.__doc__
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        return run

    return decorate


def _option(name: str, field: FieldInfo) -> inspect.Parameter:
    flag = (field.alias or name).replace("_", "-")
    kinds = [field.annotation, *get_args(field.annotation)]
    choices = [str(choice) for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)]
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    notes = "[required]" if field.is_required() else f"[default: {default}]" if default else ""
    description = f"{field.description or ''} {notes}".strip()
    annotation: Any
    if bool in kinds:
        flags = f"--{flag}" if default is False else f"--{flag}/--no-{flag}"
        annotation = Annotated[bool | None, typer.Option(flags, help=description)]
    else:
        # Values stay text here, so that the settings model alone converts and validates them.
        option = typer.Option(f"--{flag}", help=description, metavar="|".join(choices) or "VALUE")
        repeatable = any(get_origin(kind) is list for kind in kinds)
        annotation = Annotated[list[str] | None, option] if repeatable else Annotated[str | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def quoted(*words: object) -> str:
    """Words as the user's shell takes them, for a command that they may copy."""
    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if sys.platform == "win32" else shlex.join(texts)


def print_json(value: Any) -> None:
    """An artifact is printed as its manifest and its path."""
    print(json.dumps(to_jsonable_python(_plain(value), inf_nan_mode="null")))


def _plain(value: Any) -> Any:
    if isinstance(value, Artifact):
        fields = value.manifest.model_dump(mode="json")
        if dataset := value.manifest.measured.dataset:  # these are local, like this output
            local = ("unused_files", "left_out_columns", "omitted")
            fields["measured"]["dataset"] |= {name: getattr(dataset, name) for name in local}
        return {"path": str(value.path), **fields}
    return {key: _plain(inner) for key, inner in value.items()} if isinstance(value, dict) else value


def print_message(template: str, /, *values: object) -> None:
    """A result in hubkit's own words. A person's or a model's text goes through plain `print`."""
    print(translate(msg(template, *values)))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    names, cells = display.Table(header, rows).translated()
    table = Table(*names, box=None, pad_edge=False)
    for row in cells:
        table.add_row(*row)
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 200
    console.print(table)
