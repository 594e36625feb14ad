"""`hubkit train`."""

from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, Out, new_app, print_json, print_message, quoted, with_settings
from hubkit.core.artifact import Artifact
from hubkit.core.gates import beats_frequencies
from hubkit.core.measures.results import perplexity
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.training.settings import TrainSettings

app = new_app()

Replace = Annotated[bool, typer.Option("--replace", help="Replace what was made in --out with other data or settings.")]


@app.command()
@with_settings(TrainSettings)
def train(dataset: str, out: Out, replace: Replace = False, as_json: Json = False, **options: Any) -> None:
    """Pretrain a language model on DATASET, a folder or a Hub id, within --time, --tokens or --steps."""
    TrainSettings.parse(options)  # a mistake is reported before torch's slow import
    from hubkit.training import pretrain

    result = pretrain.train(dataset, out=out, replace=replace, **options)
    if result is None:
        return
    if as_json:
        print_json(result)
    if not isinstance(result, Artifact):
        say_paused(result)
        return
    if not as_json:
        print_message("{folder}: {summary}", out, training_summary(result))
    measures = result.manifest.measured.training
    data = dataset if measures and measures.held_out_loss is not None else "HELD_OUT_DATASET"
    say("Next: {command}", quoted("hubkit", "evaluate", out, "--data", data))


def say_paused(paused: Any) -> None:
    say(
        "Saved step {step:,}, with {spent:.0%} of the budget spent. Next: run the same command.",
        paused.step,
        paused.spent,
    )


def training_summary(model: Artifact) -> str:
    measures = model.manifest.measured.training
    if measures is None or measures.held_out_loss is None or measures.baseline_loss is None:
        return msg("held-out loss is unknown, since the dataset has no validation split")
    verdict = "" if beats_frequencies(None, measures).passed else msg(", so it cannot be published")
    baseline = msg("word frequencies alone give {loss:.2f}", measures.baseline_loss)
    bits = msg(" ({byte:.2f} bits per byte)", measures.bits_per_byte) if measures.bits_per_byte else ""
    if measures.objective == "clm":
        bits = msg(", perplexity {value:,.1f}{bits}", perplexity(measures.held_out_loss), bits)
    return msg(
        "held-out loss is {loss:.2f}{bits}; {baseline}{verdict}", measures.held_out_loss, bits, baseline, verdict
    )
