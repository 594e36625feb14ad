"""`hubkit trim`."""

from typing import Any

from hubkit.cli.options import Json, Out, new_app, print_json, print_message, quoted, with_settings
from hubkit.cli.train import Replace
from hubkit.measures.trimming import TrimmingMeasures
from hubkit.progress import say
from hubkit.trimming.settings import TrimSettings

app = new_app()


@app.command()
@with_settings(TrimSettings)
def trim(model: str, dataset: str, out: Out, replace: Replace = False, as_json: Json = False, **options: Any) -> None:
    """Cut a multilingual MODEL down to the tokens that DATASET uses. Each is a folder or a Hub id."""
    TrimSettings.parse(options)  # a mistake is reported before torch's slow import
    from hubkit.trimming.trim import trim_vocabulary

    artifact = trim_vocabulary(model, dataset, out=out, replace=replace, **options)
    measures = artifact.manifest.measured.trimming
    assert measures is not None
    if as_json:
        print_json(artifact)
    else:
        print_message(f"{out}: {trimming_summary(measures)}")
    data = dataset if measures.held_out else "HELD_OUT_DATASET"
    say(f"Next: {quoted('hubkit', 'evaluate', out, '--data', data)}")


def trimming_summary(measures: TrimmingMeasures) -> str:
    share, held_out = measures.parameters / measures.original_parameters, measures.held_out
    size = f"{measures.vocab_size:,} tokens and {measures.parameters:,} parameters, {share:.0%} of the original's"
    if held_out is None:
        return f"{size}; coverage is unknown, since the dataset has no validation split"
    return f"{size}; {held_out.kept_share:.2%} of held-out tokens are kept"
