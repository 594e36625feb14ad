"""`hubkit trim`."""

from typing import Any

from hubkit.cli.options import Json, Out, new_app, print_json, print_message, quoted, with_settings
from hubkit.cli.train import Replace
from hubkit.core.measures.training import TrimmingMeasures
from hubkit.core.messages import msg
from hubkit.core.progress import say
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
        print_message("{folder}: {summary}", out, trimming_summary(measures))
    data = dataset if measures.held_out else "HELD_OUT_DATASET"
    say("Next: {command}", quoted("hubkit", "evaluate", out, "--data", data))


def trimming_summary(measures: TrimmingMeasures) -> str:
    share, held_out = measures.parameters / measures.original_parameters, measures.held_out
    size = msg(
        "{size:,} tokens and {parameters:,} parameters, {share:.0%} of the original's",
        measures.vocab_size,
        measures.parameters,
        share,
    )
    if held_out is None:
        return msg("{size}; coverage is unknown, since the dataset has no validation split", size)
    return msg("{size}; {share:.2%} of held-out tokens are kept", size, held_out.kept_share)
