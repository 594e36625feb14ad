"""The settings of fine-tuning and of prediction."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.settings import Count, Seconds, Settings
from hubkit.core.task_schemas import SCHEMAS, TaskName
from hubkit.training.settings import BudgetSettings

BATCH_SIZE, BEAMS = 16, 4


class TaskSettings(BudgetSettings):
    NOT_RECORDED = ("corpus", "suite_folder")

    seeds: int | None = Field(
        None, ge=1, le=100, description="How many times to fine-tune, each with another seed: 3, or 1 on parallel text."
    )
    seed: int = Field(0, ge=0, lt=2**31, description="The first seed.")
    epochs: int | None = Field(None, ge=1, description="Passes over the data: 3, or more for a small dataset.")
    time: Seconds | None = Field(None, description="Each run's budget as time, as in 90s or 10m, instead of epochs.")
    steps: Count | None = Field(None, description="Each run's budget as updates, instead of epochs.")
    learning_rate: float | None = Field(None, gt=0, lt=1, description="Chosen from the model's size if not given.")
    batch_size: int | None = Field(
        None, ge=1, description="Windows in a step: 16, or up to 128 pairs of parallel text."
    )
    length: int | None = Field(None, ge=16, description="Tokens in a window: the model's limit, up to 512.")
    precision: Literal["auto", "fp32", "bf16", "fp16"] = Field("auto", description="The precision of training.")
    train_rows: Count | None = Field(None, description="Train on a fixed sample of this many rows.")
    test_rows: Count | None = Field(None, description="Select and measure on fixed samples of this many rows.")
    untrained: bool = Field(False, description="Also fine-tune the same model with random weights, as a baseline.")
    share_weights: bool = Field(False, description="On parallel text, train the encoder and the decoder as one.")
    beams: int | None = Field(None, ge=1, le=16, description="On parallel text, the width of beam search: 4.")
    corpus: Any = Field(None, description="The pretraining corpus, to count the test rows that it holds.")
    suite_folder: Path | None = Field(None, description="Read named tasks (suite:topic) from here, not from the Hub.")

    @model_validator(mode="after")
    def _has_one_budget(self) -> Self:
        if sum(budget is not None for budget in (self.epochs, self.time, self.steps)) > 1:
            raise ValueError(msg("Give one budget at most: epochs, time or steps"))
        return self

    def suited_to(self, task: TaskName | None) -> Self:
        """With the defaults that depend on the task."""
        if task and SCHEMAS[task].generates:
            return self.model_copy(update={"seeds": self.seeds or 1})
        if self.share_weights or self.beams:
            raise HubkitError("The settings share_weights and beams are for parallel text: leave them out.")
        return self.model_copy(update={"seeds": self.seeds or 3, "batch_size": self.batch_size or BATCH_SIZE})

    def recorded(self) -> dict[str, Any]:
        """The seeds come first, as they do in a card's command."""
        return {"seeds": self.seeds, "seed": self.seed, "epochs": self.epochs, **super().recorded()}


class PredictSettings(Settings):
    pair: str | None = Field(None, description="The second text, for a model of sentence pairs.")
    context: str | None = Field(None, description="The passage that holds the answer, when TEXT is a question.")
    beams: int | None = Field(
        None, ge=1, le=16, description="For a model that writes, the beams to search; 1 is greedy."
    )
