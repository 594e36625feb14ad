"""The commands that measure or use a language model: evaluate, fill-mask, score, generate and embed."""

from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, Out, new_app, print_json, print_message, print_table, quoted, with_settings
from hubkit.core.errors import CheckFailed
from hubkit.core.measures.evaluation import EvaluationMeasures
from hubkit.core.messages import msg, numeral
from hubkit.core.progress import say
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.inference.settings import EmbedSettings, FillSettings, GenerateSettings, ScoreSettings

evaluate_app, fill_mask_app, score_app, generate_app, embed_app = (new_app() for _ in range(5))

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
        rows = [(fill.word, numeral(fill.probability, ".4g"), fill.sentence) for fill in fills]
        print_table([msg("word"), msg("probability"), msg("sentence")], rows)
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


@generate_app.command()
@with_settings(GenerateSettings)
def generate(
    model: Model,
    text: Annotated[
        str, typer.Argument(metavar="[TEXT]", help="The beginning of a text, or the text to rewrite.")
    ] = "",
    as_json: Json = False,
    **options: Any,
) -> None:
    """Have a causal model continue a text, or an encoder-decoder translate or rewrite one."""
    from hubkit.inference.generate import generate
    from hubkit.models.loading import model_kind

    if as_json:
        print_json(generate(model, text, **options))
        return
    # The prompt waits for the first word, so that a refused call prints nothing.
    waiting = [text] if model_kind(model) == "causal" else []

    def show(piece: str) -> None:
        print(waiting.pop() if waiting else "", piece, sep="", end="", flush=True)

    written = generate(model, text, stream=show, **options)
    show("\n")
    if not written.ended:
        say("It stopped at the limit of {tokens:,} tokens, which --max-tokens sets.", written.tokens)
    if written.seed is not None and "seed" not in options:
        say("To get this text again, add --seed {seed}.", written.seed)


@embed_app.command()
@with_settings(EmbedSettings)
def embed(
    model: Model,
    dataset: Annotated[str, typer.Argument(metavar="DATASET", help="A dataset folder, a file or a Hub id.")],
    out: Out,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Save a dataset with a vector for each text, to search, cluster or classify it."""
    from hubkit.inference.embed import embed_dataset

    saved = embed_dataset(model, dataset, out, EmbedSettings.parse(options))
    if as_json:
        print_json(saved)
    else:
        print_message(
            "{count:,} [row|rows] in {folder} [has|have] {width} numbers in the column embedding.",
            sum(saved.rows.values()),
            out,
            saved.width,
        )
    say("Next: open them in Python with datasets.load_dataset({folder}).", repr(out))
