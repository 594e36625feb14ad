"""`hubkit finetune` and `hubkit predict`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hubkit.cli.options import Json, Out, new_app, print_json, print_table, with_settings
from hubkit.cli.train import Replace, say_paused
from hubkit.core.artifact import Artifact
from hubkit.core.errors import HubkitError
from hubkit.core.measures.tasks import TaskResult
from hubkit.core.messages import joined, msg, numeral
from hubkit.core.progress import say
from hubkit.core.task_schemas import input_columns
from hubkit.inference.settings import DatasetLabelSettings, RowSettings
from hubkit.tasks.settings import PredictSettings, TaskSettings

if TYPE_CHECKING:
    from hubkit.inference.predict import Labelled

finetune_app, predict_app = new_app(), new_app()

Model = Annotated[str, typer.Argument(metavar="MODEL", help="A model folder or a Hub id.")]


@finetune_app.command()
@with_settings(TaskSettings)
def finetune(
    model: Model,
    dataset: Annotated[str, typer.Argument(metavar="DATASET", help="A labelled dataset: a folder or a Hub id.")],
    out: Out,
    replace: Replace = False,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Fine-tune a model on labelled data, and save the run that does best on validation."""
    from hubkit.tasks.finetune import finetune

    artifact = finetune(model, dataset, out=out, replace=replace, **options)
    if artifact is None:
        return
    if not isinstance(artifact, Artifact):
        if as_json:
            print_json(artifact)
        say_paused(artifact)
        return
    result = artifact.manifest.measured.finetuning
    if as_json:
        print_json(artifact)
    elif result:
        _print_result(result)
    second = " --pair TEXT" if result and result.training and result.training.paired else ""
    second = " --context PASSAGE" if result and "context" in input_columns(result.task) else second
    say("The model and its card are in {folder}. Try it with: hubkit predict {folder} TEXT{second}", out, second)


def _print_result(result: TaskResult) -> None:
    if result.compared:
        methods = [
            [msg(method), *(numeral(own[name], ".3f") for name in result.scores)]
            for method, own in result.compared.items()
        ]
        print_table([msg("Method"), *result.scores], methods)
        print()
    rows = [
        (name, numeral(score.value, ".3f"), msg("{low:.3f} to {high:.3f}", score.low, score.high))
        for name, score in result.scores.items()
    ]
    rows += [
        (msg("{metric}, {name} baseline", result.metric, msg(name)), numeral(value, ".3f"), "")
        for name, value in result.baselines.items()
    ]
    rows.append(
        (
            msg("{metric}, each seed", result.metric),
            joined(" ", (numeral(value, ".3f") for value in result.by_seed)),
            "",
        )
    )
    print_table(
        [msg("On {count} [row|rows] of {split}", result.rows, result.split), msg("Score"), msg("95% interval")], rows
    )


class _PredictOptions(DatasetLabelSettings, PredictSettings):
    """Those of a fine-tuned model, and those of labels of one's own."""


@predict_app.command()
@with_settings(_PredictOptions)
def predict(
    model: Model,
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The text, or the question.")] = None,
    data: Annotated[str | None, typer.Option(metavar="DATASET", help="Label a dataset, instead of one text.")] = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Save the labelled rows of --data here.")] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Use a fine-tuned model on a text, or have a model choose among your own labels."""
    if (text is None) == (data is None):
        raise HubkitError("Give either one text, in quotes, or a dataset with --data.")
    if text is None:
        from hubkit.inference.predict import label_dataset

        (print_json if as_json else _print_labelled)(label_dataset(model, data, out=out, **options))
        return
    if of_data := [name for name in options if name in RowSettings.model_fields] + ["out"] * (out is not None):
        raise HubkitError("--{data} goes with --data: leave it out for one text.", of_data[0].replace("_", "-"))
    from hubkit.inference.predict import predict

    found = [asdict(prediction) for prediction in predict(model, text, **options)]
    rows = [{name: value for name, value in row.items() if value is not None} for row in found]
    if as_json:
        print_json(rows)
    elif rows and list(rows[0]) == ["text"]:
        print(rows[0]["text"])
    elif rows:
        cells = [
            [numeral(value, ".3f") if isinstance(value, float) else value for value in row.values()] for row in rows
        ]
        print_table([name.capitalize() for name in rows[0]], cells)
    else:
        say("The model finds nothing in this text.")


def _print_labelled(labelled: "Labelled") -> None:
    counts, *scores = labelled.tables()
    print_table(*counts)
    for table in scores:
        print()
        print_table(*table)
    if labelled.path:
        say("The rows are in {path}, with the columns predicted_label and predicted_probability.", labelled.path)
