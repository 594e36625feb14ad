"""`hubkit dataset build` and `hubkit dataset check`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from hubkit.cli.options import Json, Out, new_app, print_json, print_message, print_table, quoted, with_settings
from hubkit.core.artifact import Artifact
from hubkit.core.errors import CheckFailed
from hubkit.core.measures.dataset import DatasetMeasures
from hubkit.core.messages import msg, numeral, user_language
from hubkit.core.progress import say
from hubkit.corpus.labelled.settings import CheckSettings
from hubkit.corpus.settings import DatasetSettings, Source, SourceList

app = new_app()


@app.command()
@with_settings(DatasetSettings)
def build(
    out: Out,
    source: Annotated[
        list[str] | None, typer.Argument(help="Files, folders, globs, archives, URLs or Hub ids.")
    ] = None,
    sources: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A YAML list of sources, each with its licence and credit.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the dataset in --out lose rows that the sources no longer hold.")
    ] = False,
    json: Json = False,
    **options: Any,
) -> None:
    """Build a clean dataset, with its splits and its card, from your files."""
    from hubkit.corpus.build import DROPPED, build_dataset

    given = [*(source or []), *(_listed_in(sources) if sources else [])]
    artifact = build_dataset(given, out=out, replace=replace, **options)
    measures = artifact.manifest.measured.dataset
    assert measures is not None
    if json:
        print_json(artifact)
    else:
        sizes = [
            (name, numeral(size.rows), numeral(size.words), numeral(size.bytes))
            for name, size in measures.splits.items()
        ]
        print_table([msg("split"), msg("rows"), msg("words"), msg("bytes")], sizes)
    for note in _notes(artifact, measures, artifact.path / DROPPED):
        say(note)
    folder = quoted(out)
    say(
        "Read the card in {path}, and add what only you know: hubkit card {folder} --interview",
        artifact.path / "README.md",
        folder,
    )
    say("Then publish it: hubkit push {folder} ORG/NAME", folder)
    if measures.task:
        say("Or teach a model with it: hubkit finetune MODEL {folder} --out my-model", folder)
    else:
        say("Or train a model on it: hubkit train {folder} --time 10m --out my-model", folder)


def _listed_in(path: Path) -> list[Source]:
    from hubkit.core.yaml_files import beside, read_yaml

    sources = read_yaml(path, SourceList).sources
    return [source.model_copy(update={"path": beside(path.parent, source.path)}) for source in sources]


def _counts(counts: Mapping[str, int], group: str) -> str:
    """In English the names are those of the settings and files. In another language they are the card's."""
    from hubkit.cards.wording import wording_for

    wording = wording_for(user_language())
    ranked = sorted(counts.items(), key=lambda item: -item[1])
    if wording.language == "en":
        return ", ".join(f"{name} {count:,}" for name, count in ranked)
    return ", ".join(f"{wording.name(group, name)} ({wording.number(count)})" for name, count in ranked)


def _notes(artifact: Artifact, measures: DatasetMeasures, dropped_file: Path) -> Iterator[str]:
    if measures.dropped:
        yield msg(
            "Dropped, of {count:,} [row|rows]: {counts}. See {file}.",
            measures.rows_read,
            _counts(measures.dropped, "rule"),
            dropped_file,
        )
    if measures.boilerplate_lines:
        yield msg("Removed {count:,} [line|lines] of boilerplate.", measures.boilerplate_lines)
    if measures.repaired:
        yield msg("Rows repaired: {counts}.", _counts(measures.repaired, "repair"))
    if measures.redacted:
        yield msg("Redacted: {counts}.", _counts(measures.redacted, "personal"))
    if any((measures.duplicates or {}).values()):
        yield msg("Repeated rows, kept: {counts}.", _counts(measures.duplicates, "split"))
    if any((measures.leakage or {}).values()):
        yield msg("Rows that are also in train, kept: {counts}.", _counts(measures.leakage, "split"))
    own = ("und", artifact.manifest.language)
    if others := {code: rows for code, rows in measures.languages.items() if code not in own}:
        yield msg(
            "Of {count:,} [row|rows] sampled, some seem foreign: {counts}.",
            sum(measures.languages.values()),
            _counts(others, "language"),
        )
    wanted = measures.split_plan and measures.split_plan.validation
    if wanted and not measures.task and "validation" not in measures.splits:
        yield msg("There is too little text for a validation split.")


@app.command()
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
