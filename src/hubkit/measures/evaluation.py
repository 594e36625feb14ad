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
    # Bits a byte of whole hidden words. Unlike the loss, it can be compared across tokenizers; lower is better.
    bits_per_byte: Estimate | None = None
    sampled_words: int = 0
    unknown_words: int = 0  # of those, words that the tokenizer cannot spell, which flatter the figure
    by_variety: dict[str, Estimate] = {}
    by_source: dict[str, Estimate] = {}


class ProbeResult(Record):
    """Scores are shares from 0 to 1. Higher is better only for the kinds grammar and variety."""

    name: str
    kind: str  # bias, grammar, variety, sentiment, crows-pairs or honest
    rule: str
    provenance: str
    items: int
    ties: int
    score: Estimate
    neutral: float | None = None  # the score of a model with no preference
    competence: Estimate | None = None  # 0.5 is chance
    groups: dict[str, Estimate] = {}
    group_items: dict[str, int] = {}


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
    thresholds: list[str] = []  # the user's gates, which hold until others are given
    fingerprints: dict[str, str] = {}  # of each result's inputs, so that it is measured once
