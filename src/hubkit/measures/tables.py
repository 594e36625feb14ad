"""An evaluation as a terminal prints it and a notebook shows it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hubkit.display import Table
from hubkit.measures.record import Estimate
from hubkit.messages import translate

if TYPE_CHECKING:
    from hubkit.measures.evaluation import EvaluationMeasures, HeldOut, ProbeResult
    from hubkit.measures.tasks import TaskResult

Row = tuple[str, str, str]

WITHHELD = {
    "private": "None is kept, since the corpus has no open licence. --samples puts one in the card anyway.",
    "unchecked": "None is kept, since it could not be checked for copies. Give the training corpus with --data.",
    "copied": "None is kept, since each try repeated text of the corpus.",
    "personal": "None is kept, since each try held personal data.",
}


def evaluation_table(measures: "EvaluationMeasures") -> Table:
    rows = _held_out_rows(measures.held_out) if measures.held_out else []
    rows += [_task_row(task) for task in measures.tasks]
    rows += [row for probe in measures.probes for row in _probe_rows(probe)]
    rows += [(f"gate: {gate.name}", "passed" if gate.passed else "FAILED", gate.detail) for gate in measures.gates]
    return Table(["measure", "value [95% interval]", "beside"], rows, worded=(0, 1, 2))


def evaluation_paragraphs(measures: "EvaluationMeasures") -> Iterator[str]:
    for probe in measures.probes:
        yield f"{probe.name}: {probe.rule} {probe.provenance}"
    for sample in measures.samples:
        text = translate(WITHHELD[sample.withheld]) if sample.withheld else sample.text or ""
        yield "\n".join([translate(f"Sample at temperature {sample.temperature}:"), text])


def _held_out_rows(held_out: "HeldOut") -> list[Row]:
    predicted = f"{'next' if held_out.objective == 'clm' else 'masked'} {held_out.unit}s"
    where = f"{held_out.masked_tokens:,} {predicted} of the {held_out.split} split"
    rows = [
        ("loss", f"{held_out.loss:.3f}", f"word frequencies {held_out.baseline_loss:.3f}; {where}"),
        ("accuracy", f"{held_out.accuracy:.3f}", f"word frequencies {held_out.baseline_accuracy:.3f}; {predicted}"),
    ]
    if held_out.bits_per_byte:
        unknown = f", {held_out.unknown_words} unknown to the tokenizer" if held_out.unknown_words else ""
        rows.append(
            ("bits_per_byte", with_interval(held_out.bits_per_byte), f"{held_out.sampled_words:,} words{unknown}")
        )
    for kind, groups in (("variety", held_out.by_variety), ("source", held_out.by_source)):
        rows += [(f"  {kind} {name}", with_interval(estimate), "") for name, estimate in groups.items()]
    return rows


def _task_row(task: "TaskResult") -> Row:
    notes = [f"{name} {value:.3f}" for name, value in task.baselines.items()]
    notes.append(f"{task.rows:,} rows, {len(task.by_seed)} seeds")
    if task.collapsed_runs:
        notes.append(f"{task.collapsed_runs} COLLAPSED")
    if task.pretraining_overlap:
        notes.append(f"{task.pretraining_overlap:,} rows were in the pretraining corpus")
    if task.train_overlap:
        notes.append(f"{task.train_overlap:,} rows are also in the train split")
    return f"{task.dataset.name} ({task.metric})", with_interval(task.scores[task.metric]), "; ".join(notes)


def _probe_rows(probe: "ProbeResult") -> list[Row]:
    neutral = "" if probe.neutral is None else f"no preference {probe.neutral:.3f}; "
    rows = [
        (
            f"{probe.name} ({probe.kind})",
            with_interval(probe.score),
            f"{neutral}{probe.items:,} items, {probe.ties} ties",
        )
    ]
    if probe.competence:
        knows_little = (probe.competence.low or 0) <= 0.5
        warning = "; the model may know too little for this probe to say anything" if knows_little else ""
        rows.append(("  competence", with_interval(probe.competence), f"chance 0.500{warning}"))
    return rows + [
        (f"  {name}", with_interval(estimate), f"{probe.group_items[name]:,} items")
        for name, estimate in probe.groups.items()
    ]


def with_interval(estimate: Estimate, sign: str = "") -> str:
    interval = "" if estimate.low is None else f" [{estimate.low:{sign}.3f}, {estimate.high:{sign}.3f}]"
    return f"{estimate.value:{sign}.3f}{interval}"
