"""`hubkit evaluate`, `hubkit fill-mask` and `hubkit score`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from hubkit.cli.options import Json, new_app, print_json, print_message, print_table, with_settings
from hubkit.errors import CheckFailed
from hubkit.evaluation.settings import EvaluationSettings, FillSettings, ScoreSettings
from hubkit.measures.evaluation import EvaluationMeasures, HeldOut, ProbeResult, Writing
from hubkit.measures.record import Estimate
from hubkit.measures.tasks import TaskResult
from hubkit.progress import say

if TYPE_CHECKING:
    from hubkit.evaluation.compare import Comparison

evaluate_app, fill_mask_app, score_app = new_app(), new_app(), new_app()

Model = Annotated[str, typer.Argument(metavar="MODEL", help="A model folder or a Hub id.")]
Row = tuple[str, str, str]

WITHHELD = {
    "private": "None is kept, since the corpus has no open licence. --samples puts one in the card anyway.",
    "unchecked": "None is kept, since it could not be checked for copies. Give the training corpus with --data.",
    "copied": "None is kept, since each try repeated text of the corpus.",
    "personal": "None is kept, since each try held personal data.",
}


@fill_mask_app.command()
@with_settings(FillSettings)
def fill_mask(
    model: Model,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A sentence with <mask> for each missing word.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Show the whole words that a model puts in a gap."""
    from hubkit.evaluation.fill_mask import fill_mask

    fills = fill_mask(model, text, **options)
    if as_json:
        print_json(fills)
    else:
        print_table(["word", "probability", "sentence"], [(f.word, f"{f.probability:.4g}", f.sentence) for f in fills])


@score_app.command()
@with_settings(ScoreSettings)
def score(
    model: Model,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A text file with one sentence a line.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Give each sentence of a file its natural log-probability; a masked model gives a pseudo-log-likelihood."""
    from hubkit.evaluation.score import score

    sentences = score(model, file, **options)
    if as_json:
        print_json(sentences)
    else:
        for sentence in sentences:
            print(f"{sentence.score:.3f}\t{sentence.text}")


@evaluate_app.command()
@with_settings(EvaluationSettings)
def evaluate(
    models: Annotated[list[str], typer.Argument(metavar="MODEL...", help="Several models are compared.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Measure a model on held-out text, tasks and probes, and put the results in its card."""
    if len(models) > 1:
        from hubkit.evaluation.compare import compare_models

        (print_json if as_json else print_comparison)(compare_models(models, **options))
        return
    from hubkit.evaluation.run import evaluate

    measures = evaluate(models[0], **options)
    (print_json if as_json else print_measures)(measures)
    if failed := [gate for gate in measures.gates if not gate.passed]:
        raise CheckFailed(f"The model fails the gate '{failed[0].name}' and is not fit to publish. {failed[0].detail}")
    say("Every gate passed. Next: `hubkit review` shows what a maintainer sees, and `hubkit push` publishes it.")


def print_measures(measures: EvaluationMeasures) -> None:
    rows = _held_out_rows(measures.held_out) if measures.held_out else []
    rows += [_task_row(task) for task in measures.tasks]
    rows += [row for probe in measures.probes for row in _probe_rows(probe)]
    rows += [(f"gate: {gate.name}", "passed" if gate.passed else "FAILED", gate.detail) for gate in measures.gates]
    print_table(["measure", "value [95% interval]", "beside"], rows, worded=(0, 1, 2))
    for probe in measures.probes:
        print(f"\n{probe.name}: {probe.rule} {probe.provenance}")
    for sample in measures.samples:
        _print_sample(sample)


def _print_sample(sample: Writing) -> None:
    print()
    print_message(f"Sample at temperature {sample.temperature}:")
    if sample.withheld:
        print_message(WITHHELD[sample.withheld])
    else:
        print(sample.text)


def print_comparison(comparison: "Comparison") -> None:
    first, *others = comparison.models
    print_table(
        ["measure [95% interval]", *comparison.models, *(f"{name} minus {first}" for name in others)],
        [
            [figure.name, *map(_shown, figure.scores), *(_shown(difference, "+") for difference in figure.differences)]
            for figure in comparison.figures
        ],
    )


def _held_out_rows(held_out: HeldOut) -> list[Row]:
    predicted = f"{'next' if held_out.objective == 'clm' else 'masked'} {held_out.unit}s"
    where = f"{held_out.masked_tokens:,} {predicted} of the {held_out.split} split"
    rows = [
        ("loss", f"{held_out.loss:.3f}", f"word frequencies {held_out.baseline_loss:.3f}; {where}"),
        ("accuracy", f"{held_out.accuracy:.3f}", f"word frequencies {held_out.baseline_accuracy:.3f}; {predicted}"),
    ]
    if held_out.bits_per_byte:
        unknown = f", {held_out.unknown_words} unknown to the tokenizer" if held_out.unknown_words else ""
        rows.append(("bits_per_byte", _shown(held_out.bits_per_byte), f"{held_out.sampled_words:,} words{unknown}"))
    for kind, groups in (("variety", held_out.by_variety), ("source", held_out.by_source)):
        rows += [(f"  {kind} {name}", _shown(estimate), "") for name, estimate in groups.items()]
    return rows


def _task_row(task: TaskResult) -> Row:
    notes = [f"{name} {value:.3f}" for name, value in task.baselines.items()]
    notes.append(f"{task.rows:,} rows, {len(task.by_seed)} seeds")
    if task.collapsed_runs:
        notes.append(f"{task.collapsed_runs} COLLAPSED")
    if task.pretraining_overlap:
        notes.append(f"{task.pretraining_overlap:,} rows were in the pretraining corpus")
    if task.train_overlap:
        notes.append(f"{task.train_overlap:,} rows are also in the train split")
    return f"{task.dataset.name} ({task.metric})", _shown(task.scores[task.metric]), "; ".join(notes)


def _probe_rows(probe: ProbeResult) -> list[Row]:
    neutral = "" if probe.neutral is None else f"no preference {probe.neutral:.3f}; "
    rows = [(f"{probe.name} ({probe.kind})", _shown(probe.score), f"{neutral}{probe.items:,} items, {probe.ties} ties")]
    if probe.competence:
        knows_little = (probe.competence.low or 0) <= 0.5
        warning = "; the model may know too little for this probe to say anything" if knows_little else ""
        rows.append(("  competence", _shown(probe.competence), f"chance 0.500{warning}"))
    return rows + [
        (f"  {name}", _shown(estimate), f"{probe.group_items[name]:,} items") for name, estimate in probe.groups.items()
    ]


def _shown(estimate: Estimate, sign: str = "") -> str:
    interval = "" if estimate.low is None else f" [{estimate.low:{sign}.3f}, {estimate.high:{sign}.3f}]"
    return f"{estimate.value:{sign}.3f}{interval}"
