"""`hubkit embed`."""

from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, Out, new_app, print_json, print_message, with_settings
from hubkit.core.progress import say
from hubkit.inference.settings import EmbedSettings

app = new_app()


@app.command()
@with_settings(EmbedSettings)
def embed(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model folder or a Hub id.")],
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
