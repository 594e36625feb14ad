"""The pieces that every part of a manifest shares."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainSerializer, WrapValidator

from hubkit.core.messages import Message, packed, unpacked

MODEL_ROLES = ("tokenizer", "base_model", "teacher")  # the inputs that are in model repos; the others are datasets


def _keep_message(value: Any, validate: Callable[[Any], str]) -> str:
    return value if isinstance(value := unpacked(value), Message) else validate(value)


# Text that may be a message. It is saved as English, and with its id too by a dump with `round_trip`.
Worded = Annotated[
    str,
    WrapValidator(_keep_message),
    PlainSerializer(lambda text, info: packed(text) if info.round_trip else str(text), return_type=str),
]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="strings")


class Input(Record):
    """Something that a stage read. The hash identifies it, and the rest describes it for a card."""

    name: str
    sha256: str
    hub_id: str | None = None
    revision: str | None = None
    license: str | None = None
    license_name: str | None = None  # these two say what a licence `other` is
    license_link: str | None = None
    credit: list[str] = []
    argument: str | None = None  # what a command calls it, where that is neither its name nor its Hub id


class Estimate(Record):
    """A figure with its 95% interval."""

    value: float
    low: float | None = None
    high: float | None = None
