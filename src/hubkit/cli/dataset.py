"""`hubkit dataset build` and `hubkit dataset check`."""

import glob
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from hubkit.artifact import Artifact
from hubkit.cli.dataset_check import check
from hubkit.cli.options import Json, Out, new_app, print_json, print_table, with_settings
from hubkit.corpus.settings import DatasetSettings, Source, SourceList
from hubkit.measures.dataset import DatasetMeasures
from hubkit.progress import say

app = new_app()
_MOST_FILES_NAMED = 20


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
    json: Json = False,
    **options: Any,
) -> None:
    """Build a clean dataset, with its splits and its card, from your files."""
    from hubkit.corpus.build import DROPPED, build_dataset

    artifact = build_dataset([*(source or []), *(_listed_in(sources) if sources else [])], out=out, **options)
    measures = artifact.manifest.measured.dataset
    assert measures is not None
    if json:
        print_json(artifact)
    else:
        sizes = [
            (name, f"{size.rows:,}", f"{size.words:,}", f"{size.bytes:,}") for name, size in measures.splits.items()
        ]
        print_table(["split", "rows", "words", "bytes"], sizes)
    for note in _notes(artifact, measures, artifact.path / DROPPED):
        say(note)
    say(f"Read the card in {artifact.path / 'README.md'}, then publish: hubkit push {shlex.quote(out)} ORG/NAME")


app.command()(check)


def _listed_in(path: Path) -> list[Source]:
    """A path in the list is relative to the list. A URL or a Hub id matches no file there, and stays as it is."""
    from hubkit.yaml_files import read_yaml

    def placed(source: Source) -> Source:
        found = (path.parent / source.path).exists() or glob.glob(source.path, root_dir=path.parent, recursive=True)  # noqa: PTH207
        return source.model_copy(update={"path": str(path.parent / source.path)}) if found else source

    return [placed(source) for source in read_yaml(path, SourceList).sources]


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items(), key=lambda item: -item[1]))


def _notes(artifact: Artifact, measures: DatasetMeasures, dropped_file: Path) -> list[str]:
    notes = [f"Not used: {name}: {reason}." for name, reason in measures.unused_files.items()]
    if len(notes) > _MOST_FILES_NAMED:
        notes[_MOST_FILES_NAMED:] = [f"{len(notes) - _MOST_FILES_NAMED} more unused files are listed in hubkit.json."]
    if measures.dropped:
        notes.append(f"Dropped, of {measures.rows_read:,} rows: {_counts(measures.dropped)}. See {dropped_file}.")
    if measures.boilerplate_lines:
        notes.append(f"Removed {measures.boilerplate_lines:,} lines of boilerplate.")
    headings = {
        "Rows repaired": measures.repaired,
        "Redacted": measures.redacted,
        "Repeated rows, kept": measures.duplicates,
        "Rows that are also in train, kept": measures.leakage,
    }
    notes += [
        f"{heading}: {_counts(counts)}." for heading, counts in headings.items() if counts and any(counts.values())
    ]
    others = {
        code: rows for code, rows in measures.languages.items() if code not in ("und", artifact.manifest.language)
    }
    if others:
        notes.append(f"Of {sum(measures.languages.values()):,} rows sampled, some seem foreign: {_counts(others)}.")
    if "validation" not in measures.splits and measures.task is None and measures.split_plan:
        notes += ["There is too little text for a validation split."] if measures.split_plan.validation else []
    return notes
