"""`hubkit finetune` and `hubkit predict`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, Out, new_app, print_json, print_table, with_settings
from hubkit.measures.tasks import TaskResult
from hubkit.progress import say
from hubkit.tasks.settings import PredictSettings, TaskSettings

finetune_app, predict_app = new_app(), new_app()

Model = Annotated[str, typer.Argument(metavar="MODEL", help="A model folder or a Hub id.")]


@finetune_app.command()
@with_settings(TaskSettings)
def finetune(
    model: Model,
    dataset: Annotated[str, typer.Argument(metavar="DATASET", help="A labelled dataset: a folder or a Hub id.")],
    out: Out,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Fine-tune a model on labelled data, and save the run that does best on validation."""
    from hubkit.tasks.finetune import finetune

    artifact = finetune(model, dataset, out=out, **options)
    result = artifact.manifest.measured.finetuning
    if as_json:
        print_json(artifact)
    elif result:
        _print_result(result)
    second = " --pair TEXT" if result and result.training and result.training.paired else ""
    second = " --context PASSAGE" if result and result.task == "qa" else second
    say(f"The model and its card are in {out}. Try it with: hubkit predict {out} TEXT{second}")


def _print_result(result: TaskResult) -> None:
    rows = [
        (name, f"{score.value:.3f}", f"{score.low:.3f} to {score.high:.3f}") for name, score in result.scores.items()
    ]
    rows += [(f"{result.metric}, {name} baseline", f"{value:.3f}", "") for name, value in result.baselines.items()]
    rows.append((f"{result.metric}, each seed", " ".join(f"{value:.3f}" for value in result.by_seed), ""))
    print_table([f"On {result.rows} rows of {result.split}", "Score", "95% interval"], rows)


@predict_app.command()
@with_settings(PredictSettings)
def predict(
    model: Model,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The text, or the question.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Use a fine-tuned model on a text."""
    from hubkit.tasks.predict import predict

    found = [asdict(prediction) for prediction in predict(model, text, **options)]
    rows = [{name: value for name, value in row.items() if value is not None} for row in found]
    if as_json:
        print_json(rows)
    elif rows:
        cells = [[f"{value:.3f}" if isinstance(value, float) else value for value in row.values()] for row in rows]
        print_table([name.capitalize() for name in rows[0]], cells)
    else:
        say("The model finds nothing in this text.")
