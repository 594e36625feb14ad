"""The budget of any training, and the settings of `hubkit train`."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from hubkit.core.messages import msg
from hubkit.core.settings import Count, Seconds, Settings
from hubkit.models.kinds import ARCHITECTURES, ArchitectureSpec

if TYPE_CHECKING:
    ArchitectureName = str
else:
    ArchitectureName = Literal[*ARCHITECTURES]
_DEFAULT_ARCHITECTURE = {spec.objective: name for name, spec in reversed(ARCHITECTURES.items())}


class BudgetSettings(Settings):
    """What the run driver reads."""

    NOT_RECORDED: ClassVar[tuple[str, ...]] = ()

    time: Seconds | None = Field(None, description="The budget as time, as in 90s, 10m or 24h.")
    steps: Count | None = Field(None, description="The budget as updates.")
    stop_after: Seconds | None = Field(None, description="Save and stop after this long; the same command goes on.")
    checkpoint_every: Seconds = Field(600, description="The seconds between checkpoints.")
    log_to: Literal["tensorboard", "trackio"] | None = Field(None, description="Also send the losses there.")

    def recorded(self) -> dict[str, Any]:
        """What decides the model. Stopping and logging change nothing."""
        return self.model_dump(mode="json", exclude={"stop_after", "checkpoint_every", "log_to", *self.NOT_RECORDED})


class TrainSettings(BudgetSettings):
    NOT_RECORDED = ("tokenizer", "from_model", "teacher")  # inputs are recorded by their hashes

    tokens: Count | None = Field(None, description="The budget as tokens read, as in 20M or 2B.")
    size: Literal["tiny", "small", "medium", "base"] | None = Field(
        None, description="The model's size; by default the budget, the hardware and the corpus choose it."
    )
    architecture: ArchitectureName | None = Field(
        None, description="The class to train; by default roberta, or gpt2 for the objective clm."
    )
    objective: Literal["mlm", "clm"] = Field("mlm", description="mlm fills masks; clm writes the next token.")
    documents: Literal["joined", "separate"] | None = Field(
        None, description="For clm: join documents with the end token (the default), or cut each by itself."
    )
    tokenizer: str | None = Field(None, description="A tokenizer's folder or Hub id; by default one is trained.")
    kind: Literal["byte-bpe", "wordpiece", "unigram", "char"] | None = Field(
        None, description="The kind of tokenizer to train; by default byte-bpe, or wordpiece for bert."
    )
    from_model: str | None = Field(None, alias="from", description="A model to go on training: folder or Hub id.")
    teacher: str | None = Field(None, description="A model to distil into one with fewer layers: folder or Hub id.")
    layers: int | None = Field(None, ge=1, le=96, description="The number of layers, instead of the size's.")
    width: int | None = Field(None, ge=64, le=8192, multiple_of=64, description="The width, instead of the size's.")
    length: int | None = Field(None, ge=8, le=8192, description="Tokens a block, instead of the size's.")
    vocab_size: int | None = Field(None, ge=261, description="The vocabulary, instead of the size's.")
    batch_size: int | None = Field(None, ge=1, description="Blocks an update; by default the budget chooses.")
    learning_rate: float | None = Field(None, gt=0, description="The peak rate; by default the size chooses.")
    seed: int = Field(0, ge=0, description="The seed of the weights, the order and the masks.")
    precision: Literal["auto", "fp32", "bf16", "fp16"] = Field("auto", description="The precision of products.")

    @model_validator(mode="before")
    @classmethod
    def _architecture_implies_objective(cls, values: Any) -> Any:
        spec = ARCHITECTURES.get(str(values.get("architecture"))) if isinstance(values, dict) else None
        return {"objective": "clm", **values} if spec and spec.objective == "clm" else values

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if sum(budget is not None for budget in (self.time, self.tokens, self.steps)) != 1:
            raise ValueError(msg("Give exactly one budget: time (as in --time 10m), tokens or steps"))
        if self.objective != self.spec.objective:
            raise ValueError(
                msg(
                    "{architecture} cannot learn {objective}: leave one of the two settings out",
                    self.architecture,
                    self.objective,
                )
            )
        if self.documents and not self.causal:
            raise ValueError(msg("The setting documents is for the objective clm: add that, or leave it out"))
        fixed = self._given("size", "layers", "width", "vocab_size", "tokenizer", "kind")
        fixed += ["architecture"] * (self.architecture not in (None, _DEFAULT_ARCHITECTURE["mlm"]))
        if self.from_model and fixed:
            raise ValueError(
                msg("A model that goes on training keeps its own {fixed}: leave that setting out", fixed[0])
            )
        for owner in self._given("tokenizer", "teacher"):
            for name in self._given("vocab_size", "kind"):
                raise ValueError(msg("The {owner} fixes the vocabulary: give {owner} or {name}, not both", owner, name))
        return self

    def _given(self, *names: str) -> list[str]:
        return [name for name in names if getattr(self, name)]

    @property
    def causal(self) -> bool:
        return self.objective == "clm"

    @property
    def new_architecture(self) -> str:
        return self.architecture or _DEFAULT_ARCHITECTURE[self.objective]

    @property
    def spec(self) -> ArchitectureSpec:
        return ARCHITECTURES[self.new_architecture]

    @property
    def tokenizer_kind(self) -> str:
        return self.kind or self.spec.tokenizer

    @property
    def cuts_teacher(self) -> bool:
        """Whether the student is some of its teacher's layers, and not a new or a given model."""
        return bool(self.teacher) and not self._given("from_model", "size", "width", "architecture")

    def recorded(self) -> dict[str, Any]:
        implied = {} if self.cuts_teacher else {"architecture": self.new_architecture}
        return {name: value for name, value in super().recorded().items() if value is not None} | implied
