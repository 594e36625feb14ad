"""`hubkit dataset check`."""

from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, print_json, print_message, print_table, quoted, with_settings
from hubkit.core.artifact import Artifact
from hubkit.core.errors import CheckFailed
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.corpus.labelled.settings import CheckSettings


@with_settings(CheckSettings, skip=["group_column", "max_download"])
def check(
    dataset: Annotated[str, typer.Argument(metavar="DATASET", help="A folder, a file or a Hub id.")],
    json: Json = False,
    **options: Any,
) -> None:
    """Report duplicates, personal data and leakage. Personal data or leakage gives exit status 1."""
    from hubkit.corpus.check import check_dataset

    report = check_dataset(dataset, **options)
    if json:
        print_json(report)
    else:
        print_table(*report.table())
        for line in report.lines():
            print_message(line)
    if not report.ok:
        can_be_redacted = any(found.column != "label" for found in report.personal_data)
        remedy = msg("`hubkit dataset build` redacts personal data") if can_be_redacted else msg("see the report")
        raise CheckFailed("{name} did not pass: {remedy}.", report.name, remedy)
    say("The search found no personal data and no leakage. It cannot find all that identifies a person.")
    if Artifact.find(dataset):
        say("Next: hubkit review {artifact}", quoted(dataset))
    else:
        say("Next: hubkit dataset build {dataset} --language CODE --license ID --out my-dataset", quoted(dataset))
