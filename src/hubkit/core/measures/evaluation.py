"""What `hubkit evaluate` measured."""

from typing import Literal

from hubkit.core.display import as_html
from hubkit.core.measures.record import Estimate, Input, Record
from hubkit.core.measures.tables import evaluation_paragraphs, evaluation_table
from hubkit.core.measures.tasks import TaskResult
from hubkit.core.messages import Message
from hubkit.languages.catalogues import english_phrases


class HeldOut(Record):
    """Losses are in nats a predicted token: one under fixed 15% masks, or for a causal model the next one."""

    dataset: Input
    split: str
    objective: Literal["mlm", "clm"] = "mlm"
    unit: Literal["token", "character"] = "token"
    masked_tokens: int  # all that were predicted
    loss: float
    accuracy: float
    baseline_loss: float  # of word frequencies alone
    baseline_accuracy: float
    # Of whole hidden words, or of passages read from left to right. Lower is better.
    # Unlike the loss, it can be compared across the tokenizers of models with one objective.
    bits_per_byte: Estimate | None = None
    sampled_words: int = 0
    unknown_words: int = 0  # of those, words that the tokenizer cannot spell, which flatter the figure
    by_variety: dict[str, Estimate] = {}
    by_source: dict[str, Estimate] = {}


class ProbeResult(Record):
    """Scores are shares from 0 to 1. Higher is better only for the kinds grammar and variety."""

    name: str
    kind: str  # bias, grammar, variety, sentiment, crows-pairs or honest
    rule: str  # in English
    rule_key: str | None = None  # with `rule_values`, what a card needs to word it in another language
    rule_values: dict[str, str | int] = {}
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


class Writing(Record):
    """What a causal model writes from nothing."""

    temperature: float
    text: str | None = None
    # Why there is no text: the corpus has no open licence or was not at hand, or each try held what is named.
    withheld: Literal["private", "unchecked", "copied", "personal"] | None = None


class Gate(Record):
    name: str
    passed: bool
    detail: str  # in English
    detail_key: str | None = None  # with `detail_values`, what a card needs to word it in another language
    detail_values: dict[str, str | float] = {}

    @property
    def worded_detail(self) -> str:
        return Message.of(self.detail, f"gate_detail.{self.detail_key}", self.detail_values, "cards")


def gate(name: str, passed: bool, key: str, /, **values: str | float) -> Gate:
    detail = english_phrases("cards")[f"gate_detail.{key}"].format(**values)
    return Gate(name=name, passed=passed, detail=detail, detail_key=key, detail_values=values)


class EvaluationMeasures(Record):
    weights_sha256: str  # of model.safetensors
    held_out: HeldOut | None = None
    tasks: list[TaskResult] = []
    probes: list[ProbeResult] = []
    fills: list[Fill] = []
    samples: list[Writing] = []
    gates: list[Gate] = []
    thresholds: list[str] = []  # the user's gates, which hold until others are given
    fingerprints: dict[str, str] = {}  # of each result's inputs, so that it is measured once

    def _repr_html_(self) -> str:
        return as_html(evaluation_table(self), *evaluation_paragraphs(self))
