"""`hubkit run` and `hubkit demo`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from hubkit.cli.options import Json, new_app, print_json, print_message, print_table, quoted, with_settings
from hubkit.cli.train import say_paused, training_summary
from hubkit.cli.trim import trimming_summary
from hubkit.core.artifact import Artifact
from hubkit.core.messages import joined, msg
from hubkit.core.progress import say
from hubkit.run_settings import RunSettings

if TYPE_CHECKING:
    from hubkit.pipeline import RunResult

run_app, demo_app = new_app(), new_app()

FILLS_SHOWN = 4


@run_app.command()
@with_settings(RunSettings)
def run(recipe: str, as_json: Json = False, **options: Any) -> None:
    """Run RECIPE, a YAML file. Stages that are up to date are skipped."""
    from hubkit.pipeline import run_recipe

    result = run_recipe(recipe, **options)
    _report(result, as_json)
    if result.paused:
        say_paused(result.paused)
    elif any(pushed.pull_request is not None for pushed in result.pushed.values()):
        say("Next: ask a maintainer to review and merge the pull request on the Hub.")
    elif result.pushed:
        say("Next: open each repo on the Hub, and read its card as a stranger would.")
    elif last := result.finetuned or result.model or result.trimmed or result.dataset:
        say("Next: {path}, then run the recipe with --push.", quoted("hubkit", "review", str(last.path)))


@demo_app.command()
def demo(folder: Annotated[str, typer.Argument(metavar="[DIR]")] = "hubkit-demo", as_json: Json = False) -> None:
    """Run the whole path, short of pushing, on a small Spanish sample. It needs no network and no token."""
    from hubkit.pipeline import run_demo

    result = run_demo(folder)
    _report(result, as_json)
    say(
        "\nA model that has read a few pages knows almost nothing, and its card says so. For your own texts:\n"
        "  hubkit dataset build MY_TEXTS --language es --license LICENCE --out my-corpus\n"
        "  hubkit train my-corpus --time 10m --out my-model"
    )


def _report(result: "RunResult", as_json: bool) -> None:
    if as_json:
        print_json(vars(result))
        return
    if result.trimmed and (trimming := result.trimmed.manifest.measured.trimming):
        print_message("The trimmed model has {summary}.", trimming_summary(trimming))
    if result.model:
        print_message("The model's {summary}.", training_summary(result.model))
    if result.finetuned and (tuned := result.finetuned.manifest.measured.finetuning):
        score, best = tuned.scores[tuned.metric].value, max(tuned.baselines.values(), default=0.0)
        print_message(
            "The fine-tuned model scores {score:.3f} ({metric}); its best baseline scores {best:.3f}.",
            score,
            tuned.metric,
            best,
        )
    if result.evaluation and (fills := result.evaluation.fills[:FILLS_SHOWN]):
        print()
        rows = [
            [fill.text, joined(", ", (msg("{word} {chance:.0%}", word, chance) for word, chance in fill.fills[:3]))]
            for fill in fills
        ]
        print_table([msg("Sentence"), msg("The model's fills")], rows)
        print()
    for artifact in vars(result).values():
        if isinstance(artifact, Artifact):
            print_message("Card: {path}", artifact.path / "README.md")
    for pushed in result.pushed.values():
        print_message("On the Hub: {url}", pushed.url)
