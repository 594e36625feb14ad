"""The pieces that every part of a manifest shares."""

from pydantic import BaseModel, ConfigDict

MODEL_ROLES = ("tokenizer", "base_model", "teacher")  # the inputs that are in model repos; the others are datasets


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
