"""`hubkit evaluate`, `hubkit fill-mask` and `hubkit score`."""

from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, new_app, print_json, print_table, quoted, with_settings
from hubkit.core.errors import CheckFailed
from hubkit.core.measures.evaluation import EvaluationMeasures
from hubkit.core.messages import msg, numeral
from hubkit.core.progress import say
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.inference.settings import FillSettings, ScoreSettings

evaluate_app, fill_mask_app, score_app = new_app(), new_app(), new_app()

Model = Annotated[str, typer.Argument(metavar="MODEL", help="A model folder or a Hub id.")]


@fill_mask_app.command()
@with_settings(FillSettings)
def fill_mask(
    model: Model,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A sentence with <mask> for each missing word.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Show the whole words that a model puts in a gap."""
    from hubkit.inference.fill_mask import fill_mask

    fills = fill_mask(model, text, **options)
    if as_json:
        print_json(fills)
    else:
        print_table(
            [msg("word"), msg("probability"), msg("sentence")],
            [(f.word, numeral(f.probability, ".4g"), f.sentence) for f in fills],
        )
    say("Next, to measure the model as a whole: hubkit evaluate {model} --data DATASET", quoted(model))


@score_app.command()
@with_settings(ScoreSettings)
def score(
    model: Model,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A text file with one sentence a line.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Give each sentence of a file its natural log-probability; a masked model gives a pseudo-log-likelihood."""
    from hubkit.inference.score import score

    sentences = score(model, file, **options)
    if as_json:
        print_json(sentences)
    else:
        for sentence in sentences:
            print(f"{sentence.score:.3f}\t{sentence.text}")
    say("Next, to measure the model as a whole: hubkit evaluate {model} --data DATASET", quoted(model))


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

        comparison = compare_models(models, **options)
        if as_json:
            print_json(comparison)
        else:
            print_table(*comparison.table())
        return
    from hubkit.evaluation.run import evaluate

    measures = evaluate(models[0], **options)
    (print_json if as_json else print_measures)(measures)
    if failed := [gate for gate in measures.gates if not gate.passed]:
        raise CheckFailed(
            "The model fails the gate '{name}' and is not fit to publish. {detail}",
            msg(failed[0].name),
            failed[0].worded_detail,
        )
    say("Every gate passed. Next: `hubkit review` shows what a maintainer sees, and `hubkit push` publishes it.")


def print_measures(measures: EvaluationMeasures) -> None:
    print_table(*measures.table())
    for paragraph in measures.paragraphs():
        print(f"\n{paragraph}")
