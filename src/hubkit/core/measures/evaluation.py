"""What `hubkit evaluate` measured, and the results that each record gives."""

from collections.abc import Iterator
from functools import partial
from typing import Literal, get_args

from hubkit.core.display import Table, as_html
from hubkit.core.measures.record import Estimate, Input, Record
from hubkit.core.measures.results import FREQUENCIES, Result, View, perplexity, task_results
from hubkit.core.measures.tasks import TaskResult
from hubkit.core.messages import Message, joined, msg, translate
from hubkit.languages.catalogues import english_phrases

HELD_OUT_FIGURES = ["loss", "accuracy", "bits_per_byte"]  # a recipe's gates are checked before anything is measured
CHANCE = 0.5  # of a probe's competence
WITHHELD = {
    "private": msg("None is kept, since the corpus has no open licence. --samples puts one in the card anyway."),
    "unchecked": msg("None is kept, since it could not be checked for copies. Give the training corpus with --data."),
    "copied": msg("None is kept, since each try repeated text of the corpus."),
    "personal": msg("None is kept, since each try held personal data."),
}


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

    def results(self) -> Iterator[Result]:
        result, causal = partial(Result, "held_out", self.dataset, self.split), self.objective == "clm"
        units = msg("next characters") if self.unit == "character" else msg("next tokens")
        predicted = units if causal else msg("masked tokens")
        where = msg("{tokens:,} {predicted} of the {split} split", self.masked_tokens, predicted, self.split)
        loss, accuracy = Estimate(value=self.loss), Estimate(value=self.accuracy)
        yield result("loss", loss, {FREQUENCIES: self.baseline_loss}, msg("loss"), where, digits=2)
        if causal:
            own, baseline = Estimate(value=perplexity(self.loss)), {FREQUENCIES: perplexity(self.baseline_loss)}
            yield result("perplexity", own, baseline, msg("perplexity"), views=("terminal",))
        yield result(
            "accuracy", accuracy, {FREQUENCIES: self.baseline_accuracy}, msg("accuracy"), predicted, is_share=True
        )
        if self.bits_per_byte:
            unknown = msg(", {words} unknown to the tokenizer", self.unknown_words) if self.unknown_words else ""
            words = msg("{count:,} [word|words]{unknown}", self.sampled_words, unknown)
            # A masked model's figure is not the one that the Hub's readers know by this name.
            views: tuple[View, ...] = get_args(View) if causal else ("terminal", "card", "gates")
            yield result("bits_per_byte", self.bits_per_byte, label=msg("bits_per_byte"), note=words, views=views)
        for kind, groups in ((msg("variety"), self.by_variety), (msg("source"), self.by_source)):
            for name, bits in groups.items():
                yield result("bits_per_byte", bits, label=joined(" ", [" ", kind, name]), views=("terminal",))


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

    def results(self) -> Iterator[Result]:
        result = partial(Result, "probe", None, "", is_share=True)
        neutral = "" if self.neutral is None else msg("no preference {neutral:.3f}; ", self.neutral)
        note = msg("{neutral}{count:,} [item|items], {ties}", neutral, self.items, msg("{count} [tie|ties]", self.ties))
        label = f"{self.name} ({self.kind})"
        yield result(self.name, self.score, label=label, note=note, views=("terminal", "card", "gates"))
        if self.competence:
            knows_little = (self.competence.low or 0) <= CHANCE
            warning = msg("; the model may know too little for this probe to say anything") if knows_little else ""
            name, note = f"{self.name}.competence", msg("chance 0.500{warning}", warning)
            yield result(name, self.competence, label=msg("  competence"), note=note, views=("terminal", "gates"))
        for name, score in self.groups.items():
            label, note = (
                joined("", ["  ", _phrase("group", name)]),
                msg("{count:,} [item|items]", self.group_items.get(name, 0)),
            )
            yield result(self.name, score, label=label, note=note, views=("terminal",))


def _phrase(group: str, name: str) -> str:
    """The cards' phrase for a name, or that name."""
    return Message.of(name, f"{group}.{name}", {}, "cards")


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

    def results(self) -> Iterator[Result]:
        yield from self.held_out.results() if self.held_out else ()
        yield from (result for task in self.tasks for result in task_results(task, "task"))
        yield from (result for probe in self.probes for result in probe.results())

    def table(self) -> Table:
        rows = [result.row() for result in self.results() if "terminal" in result.views]
        for gate in self.gates:
            verdict = msg("passed") if gate.passed else msg("FAILED")
            rows.append((msg("gate: {gate}", msg(gate.name)), verdict, gate.worded_detail))
        return Table([msg("measure"), msg("value [95% interval]"), msg("beside")], rows)

    def paragraphs(self) -> Iterator[str]:
        for probe in self.probes:
            rule = Message.of(probe.rule, f"probe_rule.{probe.rule_key}", probe.rule_values, "cards")
            yield f"{probe.name}: {translate(rule)} {translate(_phrase('provenance', probe.provenance))}"
        for sample in self.samples:
            text = translate(WITHHELD[sample.withheld]) if sample.withheld else sample.text or ""
            yield "\n".join([translate(msg("Sample at temperature {temperature}:", sample.temperature)), text])

    def _repr_html_(self) -> str:
        return as_html(self.table(), *self.paragraphs())
