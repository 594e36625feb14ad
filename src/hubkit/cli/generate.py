"""`hubkit generate`."""

from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, new_app, print_json, with_settings
from hubkit.core.progress import say
from hubkit.inference.settings import GenerateSettings

app = new_app()


@app.command()
@with_settings(GenerateSettings)
def generate(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model folder or a Hub id.")],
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
