"""The settings of the commands that use a model."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from hubkit.core.messages import msg
from hubkit.core.settings import Count, Settings

Method = Literal["pll", "pll-word"]
LABEL_SLOT = re.compile(r"\{(?:label)?\}")


def as_list(value: Any) -> Any:
    return value if value is None or isinstance(value, list | tuple) else [value]


def _comma_separated(value: Any) -> Any:
    if not all(isinstance(entry, str) for entry in as_list(value) or [None]):
        return value
    words = [word.strip() for entry in as_list(value) for word in entry.split(",") if word.strip()]
    if not words:
        raise ValueError(msg("it holds no word"))
    return words


def _labels(value: Any) -> Any:
    """In a list of several, a label may hold a comma."""
    return value if isinstance(value, list | tuple) and len(value) != 1 else _comma_separated(value)


def _template(text: str) -> str:
    if len(LABEL_SLOT.findall(text)) != 1:
        raise ValueError(msg("it must hold {label} once, as in 'Este texto trata de {label}.'"))
    return text


class FillSettings(Settings):
    targets: Annotated[list[str], BeforeValidator(_comma_separated)] = Field(
        [], description="Score only these words, separated by commas. With several masks, one word a mask: 'la casa'."
    )
    top: int = Field(5, ge=1, le=100, description="How many fills to show.")
    max_pieces: int = Field(3, ge=1, le=8, description="The most tokens that a proposed word may have.")


class ScoreSettings(Settings):
    method: Method = Field(
        "pll-word", description="For a masked model: pll hides one token at a time; pll-word also the rest of its word."
    )
    encoding: str | None = Field(None, description="The file's encoding, where it is detected wrongly.")


class GenerateSettings(Settings):
    max_tokens: Count | None = Field(
        None, description="The most tokens to write: 100, or 400 characters, or an encoder-decoder's own limit."
    )
    temperature: float | None = Field(
        None, ge=0, le=100, description="0 takes the likeliest token, and more gives more surprises: 0.8."
    )
    top_k: int | None = Field(None, ge=1, description="Choose only among this many likeliest tokens.")
    top_p: float | None = Field(
        None, gt=0, le=1, description="Choose only among the likeliest tokens that have this probability together."
    )
    beams: int | None = Field(None, ge=1, le=32, description="Search for the likeliest text, this many at a time.")
    seed: int | None = Field(None, ge=0, lt=2**32, description="The same seed gives the same text.")


class RowSettings(Settings):
    """Which texts of a dataset to read."""

    split: str | None = Field(None, description="Read only this split.")
    text_column: str | None = Field(None, description="The column of the text, in data that hubkit did not build.")
    encoding: str | None = Field(None, description="The file's encoding, where it is detected wrongly.")


class EmbedSettings(RowSettings):
    pooling: Literal["mean", "first"] = Field("mean", description="The mean of a text's tokens, or its first token.")
    normalize: bool = Field(False, description="Scale each vector to length 1, so that a dot product is a cosine.")
    length: int | None = Field(None, ge=16, description="Tokens in a window: the model's limit, up to 512.")


class LabelSettings(Settings):
    labels: Annotated[list[str], BeforeValidator(_labels)] = Field(
        [],
        max_length=1000,
        description="Labels of your own, separated by commas. sports=deportes is the label sports, read as deportes.",
    )
    template: Annotated[str, AfterValidator(_template)] | None = Field(
        None, description="The sentence that each label is tried in, such as 'Este texto trata de {label}.'"
    )
    neutral: Annotated[list[str], BeforeValidator(as_list)] = Field(
        [], description="A text about nothing in particular, to show how likely each label is anyway; repeatable."
    )
    language: str | None = Field(None, description="Whose template to use: the dataset's, the model's, or else es.")
    entailment_label: str | None = Field(None, description="The model's label for entailment, if it has another name.")


class DatasetLabelSettings(RowSettings, LabelSettings):
    pass
