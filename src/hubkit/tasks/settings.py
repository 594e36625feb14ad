"""The settings of fine-tuning and of prediction."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from hubkit.settings import Count, Settings


class TaskSettings(Settings):
    seeds: int = Field(3, ge=1, le=100, description="How many times to fine-tune, each with another seed.")
    seed: int = Field(0, ge=0, lt=2**31, description="The first seed.")
    epochs: int | None = Field(None, ge=1, description="Passes over the data: 3, or up to 10 for a small dataset.")
    learning_rate: float | None = Field(None, gt=0, lt=1, description="Chosen from the model's size if not given.")
    batch_size: int = Field(16, ge=1, description="Windows in a step.")
    length: int | None = Field(None, ge=16, description="Tokens in a window: the model's limit, up to 512.")
    precision: Literal["auto", "fp32", "bf16", "fp16"] = Field("auto", description="The precision of training.")
    train_rows: Count | None = Field(None, description="Train on a fixed sample of this many rows.")
    test_rows: Count | None = Field(None, description="Select and measure on fixed samples of this many rows.")
    untrained: bool = Field(False, description="Also fine-tune the same model with random weights, as a baseline.")
    corpus: Any = Field(None, description="The pretraining corpus, to count the test rows that it holds.")
    suite_folder: Path | None = Field(None, description="Read named tasks (suite:topic) from here, not from the Hub.")


class PredictSettings(Settings):
    pair: str | None = Field(None, description="The second text, for a model of sentence pairs.")
    context: str | None = Field(None, description="The passage that holds the answer, when TEXT is a question.")
