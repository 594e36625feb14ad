"""The base of every settings model. Commands, the Python API and recipes all validate through it."""

import difflib
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails, PydanticKnownError

from hubkit.core.errors import HubkitError
from hubkit.core.messages import Message, joined, msg


def path_as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _with_units(units: Mapping[str, float], examples: str) -> BeforeValidator:
    term = rf"(\d+(?:\.\d+)?)\s*({'|'.join(sorted(units, key=len, reverse=True))})\s*"

    def parse(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = value.strip().lower().replace("_", "")
        if re.fullmatch(r"\d+(\.\d+)?", text):
            return float(text)
        if not re.fullmatch(f"(?:{term})+", text):
            raise ValueError(msg("{value} is not written like {examples}", repr(value), examples))
        return round(sum(float(number) * units[unit] for number, unit in re.findall(term, text)), 3)

    return BeforeValidator(parse, json_schema_input_type=str | float)


Seconds = Annotated[
    float, Field(gt=0), _with_units({"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}, msg("90s, 10m or 1h30m"))
]
Count = Annotated[int, Field(gt=0), _with_units({"k": 1e3, "m": 1e6, "b": 1e9}, msg("500k, 20M or 2B"))]
Bytes = Annotated[int, Field(gt=0), _with_units({"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9}, msg("200MB or 2GB"))]


class Settings(BaseModel):
    """Each field's description is its help on the command line and in editors."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, validate_by_name=True)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise HubkitError(first_problem(cls, error)[1]) from None


def _reason(problem: ErrorDetails) -> str:
    """What a validator of ours raised, or Pydantic's words under the id of their template."""
    context = problem.get("ctx", {})
    if problem["type"] == "value_error":
        return msg(context["error"])
    values = {name: f"{value:.15g}" if isinstance(value, float) else str(value) for name, value in context.items()}
    first, _, last = values.get("expected", "").rpartition(" or ")
    if first:
        values["expected"] = msg("{first} or {last}", first, last)
    with suppress(KeyError):  # only pydantic-core's own errors have one
        known = PydanticKnownError(problem["type"], context or None)  # type: ignore[arg-type]
        return Message.of(problem["msg"], known.message_template, values)
    return problem["msg"]


def first_problem(model: type[BaseModel], error: ValidationError) -> tuple[tuple[int | str, ...], str]:
    """Where the first mistake is, and one sentence about it."""
    # A misspelt key also makes its right spelling missing, and the misspelling is the cause.
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    location = problem["loc"]
    name = ".".join(str(part) for part in location)
    if problem["type"] == "extra_forbidden":
        known = _keys_at(model, location[:-1])
        close = difflib.get_close_matches(str(location[-1]), known, n=1)
        hint = (
            msg("did you mean {close}?", close[0]) if close else msg("the settings here are {known}.", ", ".join(known))
        )
        return location, msg("There is no setting {name}: {hint}", name, hint)
    if problem["type"] == "missing":
        return location, msg("The setting {name} is required and has no default.", name)
    reason = _reason(problem)
    sentence = reason if reason.endswith(".") else joined("", [reason, "."])
    return location, msg("The setting {name} is wrong: {reason}", name, sentence) if name else sentence


def _keys_at(annotation: Any, location: tuple[int | str, ...]) -> list[str]:
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [key for inner in get_args(annotation) for key in _keys_at(inner, location)]
    fields = {field.alias or name: field.annotation for name, field in annotation.model_fields.items()}
    for depth, part in enumerate(location):
        if part in fields:
            return _keys_at(fields[str(part)], location[depth + 1 :])
    return list(fields)
