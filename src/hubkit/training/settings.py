"""The settings of `hubkit train`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from hubkit.settings import Count, Seconds, Settings


class TrainSettings(Settings):
    time: Seconds | None = Field(None, description="The budget as time, as in 90s, 10m or 24h.")
    tokens: Count | None = Field(None, description="The budget as tokens read, as in 20M or 2B.")
    steps: Count | None = Field(None, description="The budget as updates.")
    size: Literal["tiny", "small", "medium", "base"] | None = Field(
        None, description="The model's size; by default the budget, the hardware and the corpus choose it."
    )
    architecture: Literal["roberta", "modernbert"] = Field("roberta", description="The stock class to train.")
    objective: Literal["mlm"] = Field("mlm", description="What the model learns: mlm fills masks.")
    tokenizer: str | None = Field(None, description="A tokenizer's folder or Hub id; by default one is trained.")
    from_model: str | None = Field(None, alias="from", description="An encoder to go on training: folder or Hub id.")
    layers: int | None = Field(None, ge=1, le=96, description="The number of layers, instead of the size's.")
    width: int | None = Field(None, ge=64, le=8192, multiple_of=64, description="The width, instead of the size's.")
    length: int | None = Field(None, ge=8, le=8192, description="Tokens a block, instead of the size's.")
    vocab_size: int | None = Field(None, ge=261, description="The vocabulary, instead of the size's.")
    batch_size: int | None = Field(None, ge=1, description="Blocks an update; by default the budget chooses.")
    learning_rate: float | None = Field(None, gt=0, description="The peak rate; by default the size chooses.")
    seed: int = Field(0, ge=0, description="The seed of the weights, the order and the masks.")
    precision: Literal["auto", "fp32", "bf16", "fp16"] = Field("auto", description="The precision of products.")
    stop_after: Seconds | None = Field(None, description="Save and stop after this long; the same command goes on.")
    checkpoint_every: Seconds = Field(600, description="The seconds between checkpoints.")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if sum(budget is not None for budget in (self.time, self.tokens, self.steps)) != 1:
            raise ValueError("Give exactly one budget: time (as in --time 10m), tokens or steps")
        fixed = [name for name in ("size", "layers", "width", "vocab_size", "tokenizer") if getattr(self, name)]
        if self.from_model and (fixed := fixed or ["architecture"] * (self.architecture != "roberta")):
            raise ValueError(f"A model that goes on training keeps its own {fixed[0]}: leave that setting out")
        if self.tokenizer and self.vocab_size:
            raise ValueError("The tokenizer fixes the vocabulary: give tokenizer or vocab_size, not both")
        return self

    def recorded(self) -> dict[str, object]:
        """What decides the model. Inputs are recorded by hash, and slicing changes nothing."""
        left_out = {"tokenizer", "from_model", "stop_after", "checkpoint_every"}
        return self.model_dump(mode="json", exclude=left_out, exclude_none=True)
