"""What `hubkit evaluate` measured."""

from hubkit.measures.record import Estimate, Input, Record
from hubkit.measures.tasks import TaskResult


class HeldOut(Record):
    """Under fixed 15% masks. Losses are in nats a masked token."""

    dataset: Input
    split: str
    masked_tokens: int
    loss: float
    accuracy: float
    baseline_loss: float  # of word frequencies alone
    baseline_accuracy: float


class ProbeResult(Record):
    name: str
    kind: str
    rule: str
    provenance: str
    items: int
    ties: int
    score: Estimate
    neutral: float | None = None  # the score of a model with no preference
    competence: Estimate | None = None
    groups: dict[str, Estimate] = {}


class Fill(Record):
    text: str
    fills: list[tuple[str, float]]  # word, probability


class Gate(Record):
    name: str
    passed: bool
    detail: str


class EvaluationMeasures(Record):
    weights_sha256: str  # of model.safetensors
    held_out: HeldOut | None = None
    tasks: list[TaskResult] = []
    probes: list[ProbeResult] = []
    fills: list[Fill] = []
    gates: list[Gate] = []
