"""An evaluation as a terminal prints it and a notebook shows it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hubkit.core.display import Table
from hubkit.core.measures.record import Estimate
from hubkit.core.messages import Message, joined, msg, numeral, translate

if TYPE_CHECKING:
    from hubkit.core.measures.evaluation import EvaluationMeasures, HeldOut, ProbeResult
    from hubkit.core.measures.tasks import TaskResult

Row = tuple[str, str, str]

WITHHELD = {
    "private": msg("None is kept, since the corpus has no open licence. --samples puts one in the card anyway."),
    "unchecked": msg("None is kept, since it could not be checked for copies. Give the training corpus with --data."),
    "copied": msg("None is kept, since each try repeated text of the corpus."),
    "personal": msg("None is kept, since each try held personal data."),
}


def evaluation_table(measures: "EvaluationMeasures") -> Table:
    rows = _held_out_rows(measures.held_out) if measures.held_out else []
    rows += [_task_row(task) for task in measures.tasks]
    rows += [row for probe in measures.probes for row in _probe_rows(probe)]
    for gate in measures.gates:
        rows.append(
            (msg("gate: {gate}", msg(gate.name)), msg("passed") if gate.passed else msg("FAILED"), gate.worded_detail)
        )
    return Table([msg("measure"), msg("value [95% interval]"), msg("beside")], rows)


def evaluation_paragraphs(measures: "EvaluationMeasures") -> Iterator[str]:
    for probe in measures.probes:
        rule = Message.of(probe.rule, f"probe_rule.{probe.rule_key}", probe.rule_values, "cards")
        yield f"{probe.name}: {translate(rule)} {translate(_on_cards('provenance', probe.provenance))}"
    for sample in measures.samples:
        text = translate(WITHHELD[sample.withheld]) if sample.withheld else sample.text or ""
        yield "\n".join([translate(msg("Sample at temperature {temperature}:", sample.temperature)), text])


def _on_cards(group: str, name: str) -> str:
    return Message.of(name, f"{group}.{name}", {}, "cards")


def _held_out_rows(held_out: "HeldOut") -> list[Row]:
    units = msg("next characters") if held_out.unit == "character" else msg("next tokens")
    predicted = units if held_out.objective == "clm" else msg("masked tokens")
    where = msg("{tokens:,} {predicted} of the {split} split", held_out.masked_tokens, predicted, held_out.split)
    rows = [
        (
            msg("loss"),
            numeral(held_out.loss, ".3f"),
            msg("word frequencies {baseline:.3f}; {where}", held_out.baseline_loss, where),
        ),
        (
            msg("accuracy"),
            numeral(held_out.accuracy, ".3f"),
            msg("word frequencies {baseline:.3f}; {where}", held_out.baseline_accuracy, predicted),
        ),
    ]
    if held_out.bits_per_byte:
        unknown = msg(", {words} unknown to the tokenizer", held_out.unknown_words) if held_out.unknown_words else ""
        rows.append(
            (
                msg("bits_per_byte"),
                with_interval(held_out.bits_per_byte),
                msg("{count:,} [word|words]{unknown}", held_out.sampled_words, unknown),
            )
        )
    for kind, groups in ((msg("variety"), held_out.by_variety), (msg("source"), held_out.by_source)):
        rows += [(joined(" ", [" ", kind, name]), with_interval(estimate), "") for name, estimate in groups.items()]
    return rows


def _task_row(task: "TaskResult") -> Row:
    notes = [msg("{name} {score:.3f}", msg(name), value) for name, value in task.baselines.items()]
    notes.append(msg("{count:,} [row|rows], {seeds}", task.rows, msg("{count} [seed|seeds]", len(task.by_seed))))
    if task.collapsed_runs:
        notes.append(msg("{runs} COLLAPSED", task.collapsed_runs))
    if task.pretraining_overlap:
        notes.append(msg("{count:,} [row was|rows were] in the pretraining corpus", task.pretraining_overlap))
    if task.train_overlap:
        notes.append(msg("{count:,} [row is|rows are] also in the train split", task.train_overlap))
    return f"{task.dataset.name} ({task.metric})", with_interval(task.scores[task.metric]), joined("; ", notes)


def _probe_rows(probe: "ProbeResult") -> list[Row]:
    neutral = "" if probe.neutral is None else msg("no preference {neutral:.3f}; ", probe.neutral)
    rows = [
        (
            f"{probe.name} ({probe.kind})",
            with_interval(probe.score),
            msg("{neutral}{count:,} [item|items], {ties}", neutral, probe.items, msg("{count} [tie|ties]", probe.ties)),
        )
    ]
    if probe.competence:
        knows_little = (probe.competence.low or 0) <= 0.5
        warning = msg("; the model may know too little for this probe to say anything") if knows_little else ""
        rows.append((msg("  competence"), with_interval(probe.competence), msg("chance 0.500{warning}", warning)))
    return rows + [
        (
            joined("", ["  ", _on_cards("group", name)]),
            with_interval(estimate),
            msg("{count:,} [item|items]", probe.group_items[name]),
        )
        for name, estimate in probe.groups.items()
    ]


def with_interval(estimate: Estimate, sign: str = "") -> str:
    value, low, high = (numeral(one or 0, f"{sign}.3f") for one in (estimate.value, estimate.low, estimate.high))
    return value if estimate.low is None else msg("{value} [{low}, {high}]", value, low, high)
