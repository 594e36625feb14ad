"""`hubkit tokenizer`."""

from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, Out, new_app, print_json, print_message, print_table, quoted, with_settings
from hubkit.cli.train import Replace
from hubkit.core.progress import say
from hubkit.tokenizer.settings import TokenizerSettings

app = new_app()


@app.command()
@with_settings(TokenizerSettings)
def train(dataset: str, out: Out, replace: Replace = False, as_json: Json = False, **options: Any) -> None:
    """Train a tokenizer on DATASET, a folder or a Hub id."""
    from hubkit.tokenizer.train import train_tokenizer

    artifact = train_tokenizer(dataset, out=out, replace=replace, **options)
    if as_json:
        print_json(artifact)
    elif measures := artifact.manifest.measured.tokenizer:
        print_message(
            "{folder}: {size:,} tokens, {word:.2f} a word", out, measures.vocab_size, measures.overall.tokens_per_word
        )
    say("Next: hubkit train {folder} --time 10m --out model", quoted(dataset, "--tokenizer", out))


@app.command()
def compare(
    tokenizers: list[str],
    data: Annotated[str, typer.Option(metavar="DATASET", help="The text to cut.")],
    as_json: Json = False,
) -> None:
    """Show how finely each of TOKENIZERS, folders or Hub ids, cuts a dataset's held-out words."""
    from hubkit.tokenizer.compare import compare_tokenizers

    results = compare_tokenizers(tokenizers, data=data)
    if as_json:
        print_json(results)
        return
    figures, examples = results.tables()
    print_table(*figures)
    print()
    print_table(*examples)
