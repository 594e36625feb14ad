"""The settings of evaluate, fill-mask and score."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from hubkit.settings import Count, Settings

Method = Literal["pll", "pll-word"]

THRESHOLD = re.compile(r"(?P<figure>[^<>=]*[^<>=\s])\s*(?P<sign>[<>]=?)\s*(?P<limit>\d*\.?\d+)\s*(?P<percent>%?)")


def _threshold(text: str) -> str:
    if not THRESHOLD.fullmatch(text.strip()):
        raise ValueError(f"{text!r} is not written like 'grammar >= 0.7' or 'loss < 5'")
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
        raise ValueError("it holds no word")
    return words


class EvaluationSettings(Settings):
    data: Any = Field(None, description="A corpus with held-out text: a dataset folder or a Hub id.")
    split: str | None = Field(None, description="The split of --data to measure on: test, or else validation.")
    words: Count = Field(1000, description="How many held-out words are hidden to measure bits per byte.")
    probe: Annotated[list[str | Path], BeforeValidator(_listed)] = Field(
        [], description="A probe of the language pack (gender, grammar, social, varieties, sentiment), or a file."
    )
    task: Annotated[list[Any], BeforeValidator(_listed)] = Field(
        [], description="A labelled dataset to fine-tune on, or the language's named tasks: suite, suite:topic."
    )
    suite_folder: Path | None = Field(None, description="A folder with the suite's files, instead of the Hub.")
    seeds: int = Field(3, ge=1, description="How many times each task is fine-tuned.")
    epochs: int | None = Field(None, ge=1, description="Passes over each task's data; by default its size chooses.")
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
        return self.model_dump(include={"seeds", "epochs", "train_rows", "test_rows", "untrained"})


class FillSettings(Settings):
    targets: Annotated[list[str], BeforeValidator(_comma_separated)] = Field(
        [], description="Score only these words, separated by commas. With several masks, one word a mask: 'la casa'."
    )
    top: int = Field(5, ge=1, le=100, description="How many fills to show.")
    max_pieces: int = Field(3, ge=1, le=8, description="The most tokens that a proposed word may have.")


class ScoreSettings(Settings):
    method: Method = Field(
        "pll-word", description="pll hides one token at a time; pll-word also hides the rest of its word."
    )
    encoding: str | None = Field(None, description="The file's encoding, where it is detected wrongly.")
