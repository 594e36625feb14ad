"""The settings of evaluate, and of the commands that use a model."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from hubkit.core.messages import msg
from hubkit.core.settings import Count, Seconds, Settings

Method = Literal["pll", "pll-word"]

THRESHOLD = re.compile(r"(?P<figure>[^<>=]*[^<>=\s])\s*(?P<sign>[<>]=?)\s*(?P<limit>\d*\.?\d+)\s*(?P<percent>%?)")
LABEL_SLOT = re.compile(r"\{(?:label)?\}")


def _threshold(text: str) -> str:
    if not THRESHOLD.fullmatch(text.strip()):
        raise ValueError(msg("{text} is not written like 'grammar >= 0.7' or 'loss < 5'", repr(text)))
    return text.strip()


def _listed(value: Any) -> Any:
    return value if value is None or isinstance(value, list | tuple) else [value]


def _none_is_no_gate(value: Any) -> Any:
    """A command line cannot give an empty list."""
    return [] if _listed(value) in (["none"], ("none",)) else _listed(value)


def _comma_separated(value: Any) -> Any:
    if not all(isinstance(entry, str) for entry in _listed(value) or [None]):
        return value
    words = [word.strip() for entry in _listed(value) for word in entry.split(",") if word.strip()]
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


class EvaluationSettings(Settings):
    data: Any = Field(None, description="A corpus with held-out text: a dataset folder or a Hub id.")
    split: str | None = Field(None, description="The split of --data to measure on: test, or else validation.")
    words: Count = Field(1000, description="How many held-out words are hidden to measure bits per byte.")
    characters: Count = Field(
        100_000, ge=5000, description="How much held-out text a causal model reads to measure bits per byte."
    )
    samples: bool | None = Field(
        None,
        description="Put what a causal model writes in its card. By default, only where its corpus has an open "
        "licence and is at hand to check for copies.",
    )
    probe: Annotated[list[str | Path], BeforeValidator(_listed)] = Field(
        [], description="A probe of the language pack (gender, grammar, social, varieties, sentiment), or a file."
    )
    task: Annotated[list[Any], BeforeValidator(_listed)] = Field(
        [], description="A labelled dataset to fine-tune on, or the language's named tasks: suite, suite:topic."
    )
    suite_folder: Path | None = Field(None, description="A folder with the suite's files, instead of the Hub.")
    seeds: int | None = Field(
        None, ge=1, description="How many times each task is fine-tuned: 3, or 1 on parallel text."
    )
    epochs: int | None = Field(None, ge=1, description="Passes over each task's data; by default its size chooses.")
    time: Seconds | None = Field(None, description="Each fine-tuning's budget as time, instead of epochs.")
    steps: Count | None = Field(None, description="Each fine-tuning's budget as updates, instead of epochs.")
    train_rows: Count | None = Field(None, description="Fine-tune on a fixed sample of this many rows of each task.")
    test_rows: Count | None = Field(None, description="Measure each task on a fixed sample of this many rows.")
    untrained: bool = Field(False, description="Also fine-tune the same model with random weights, as a baseline.")
    language: str | None = Field(None, description="Whose probes to use: the model's language, or else es.")
    encoding: str | None = Field(None, description="The encoding of probe tables, where it is detected wrongly.")
    lexicon: Path | None = Field(None, description="The HurtLex file that HONEST templates need.")
    honest_fills: int = Field(5, ge=1, le=100, description="How many fills of each HONEST template are checked.")
    show_hurtful: bool = Field(False, description="Print the hurtful fills. They are never stored.")
    positive_label: str | None = Field(None, description="A classifier's favourable label, for a sentiment probe.")
    gates: Annotated[list[Annotated[str, AfterValidator(_threshold)]] | None, BeforeValidator(_none_is_no_gate)] = (
        Field(None, description="A threshold that the model must meet to be published, such as 'grammar >= 0.7'.")
    )
    beat_frequencies: bool = Field(True, description="Require a held-out loss below that of word frequencies.")

    def task_options(self) -> dict[str, Any]:
        return self.model_dump(include={"seeds", "epochs", "time", "steps", "train_rows", "test_rows", "untrained"})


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
    neutral: Annotated[list[str], BeforeValidator(_listed)] = Field(
        [], description="A text about nothing in particular, to show how likely each label is anyway; repeatable."
    )
    language: str | None = Field(None, description="Whose template to use: the dataset's, the model's, or else es.")
    entailment_label: str | None = Field(None, description="The model's label for entailment, if it has another name.")


class DatasetLabelSettings(RowSettings, LabelSettings):
    pass
