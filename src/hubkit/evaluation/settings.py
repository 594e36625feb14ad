"""The settings of `hubkit evaluate`."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from hubkit.core.gates import THRESHOLD
from hubkit.core.messages import msg
from hubkit.core.settings import Count, Seconds, Settings
from hubkit.inference.settings import as_list


def _threshold(text: str) -> str:
    if not THRESHOLD.fullmatch(text.strip()):
        raise ValueError(msg("{text} is not written like 'grammar >= 0.7' or 'loss < 5'", repr(text)))
    return text.strip()


def _none_is_no_gate(value: Any) -> Any:
    """A command line cannot give an empty list."""
    return [] if as_list(value) in (["none"], ("none",)) else as_list(value)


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
    probe: Annotated[list[str | Path], BeforeValidator(as_list)] = Field(
        [], description="A probe of the language pack (gender, grammar, social, varieties, sentiment), or a file."
    )
    task: Annotated[list[Any], BeforeValidator(as_list)] = Field(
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
