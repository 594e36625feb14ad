"""From what the user named to the files of each source, with its licence, variety and credit settled."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from hubkit.artifact import Artifact, json_sha256
from hubkit.corpus.labelled.read import INPUTS
from hubkit.corpus.licenses import check_combination, declared_license, source_license
from hubkit.corpus.names import fold
from hubkit.corpus.read.columns import find_column, listed
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.gather import Gathered, gather
from hubkit.corpus.settings import DatasetSettings, Source
from hubkit.corpus.varieties import language_of, variety_in_cell
from hubkit.corpus.view import open_dataset
from hubkit.errors import HubkitError
from hubkit.hub.fetch import download
from hubkit.measures.dataset import Size, SourceMeasures, Task
from hubkit.measures.record import Input


@dataclass(frozen=True)
class Origin:
    """One source, as the workers need it."""

    number: int  # its place among the sources, kept in each row's `_origin`
    about: SourceMeasures
    files: list[SourceFile]
    unused: dict[str, str]
    settings: DatasetSettings  # with this source's own column and encoding
    columns: dict[str, str]  # written in each of its rows

    @property
    def digest(self) -> str:
        files = [(file.name, file.sha256, file.split) for file in self.files]
        return json_sha256([self.about.model_dump(), files, self.unused, self.settings.published(), self.columns])


def declared(sources: Any) -> list[tuple[Any, Source]]:
    """Each source's content (a reference, or data in memory) with what is said of it."""
    given = list(sources) if isinstance(sources, list | tuple) else [sources]
    if not given:
        raise HubkitError("There is no source: name a file, a folder, a URL or a Hub dataset.")
    return [_declare(source) for source in given]


def _declare(source: Any) -> tuple[Any, Source]:
    if isinstance(source, Source):
        return source.path, source
    if type(source) is dict:  # a DatasetDict is a dict too
        return source.get("path"), Source.parse({**source, "path": ""} if "path" in source else source)
    return source, Source.parse({"path": ""})


def find_origins(sources: list[tuple[Any, Source]], settings: DatasetSettings, work: Path) -> list[Origin]:
    """The sources in the order of their names, so that the order in which they were given changes nothing."""
    origins = [_origin(content, source, settings, work / str(n)) for n, (content, source) in enumerate(sources)]
    if any(origin.about.license != settings.license for origin in origins):
        origins = [replace(one, columns={**one.columns, "license": one.about.license}) for one in origins]
    origins.sort(key=lambda origin: (origin.about.name, origin.digest))
    return [replace(origin, number=number) for number, origin in enumerate(origins)]


def _origin(content: Any, source: Source, settings: DatasetSettings, work: Path) -> Origin:
    own = source.model_dump(include={"text_column", "encoding"}, exclude_none=True)
    settings = DatasetSettings.parse({**settings.model_dump(), **own})
    gathered = gather(content, work, settings)
    built = Artifact.find(content) if isinstance(content, str | Path | Artifact) else None
    credits = open_dataset(built).identity.credit if built else []
    about = SourceMeasures(
        name=source.name or gathered.name,
        size=Size(),
        license=source.license or (built.manifest.license if built else license_on_hub(gathered)) or settings.license,
        credit=source.credit or "; ".join(credits) or settings.credit,
        variety=source.variety or settings.variety or (settings.language if "-" in settings.language else None),
        domain=source.domain or settings.domain,
        url=gathered.url,
        revision=gathered.revision,
    )
    columns = about.model_dump(include={"variety", "domain"}, exclude_none=True)
    files = [replace(file, path=file.path.absolute()) for file in gathered.files]  # workers run in other folders
    return Origin(0, about, files, gathered.unused, settings, columns)


def license_on_hub(gathered: Gathered) -> str | None:
    """What a Hub source's card declares."""
    if gathered.revision is None:
        return None
    return declared_license(download(gathered.name, "dataset", gathered.revision, ["README.md"]).path / "README.md")


def as_input(origins: list[Origin]) -> Input:
    return Input(name="sources", sha256=json_sha256([origin.digest for origin in origins]))


def unused_files(origins: list[Origin], refused: Mapping[tuple[int, str], str]) -> dict[str, str]:
    """The reason by file name, for files passed over in a folder and for those that a reader `refused`."""
    reasons = {(origin.number, name): reason for origin in origins for name, reason in origin.unused.items()}
    named = {}
    for (number, name), reason in {**reasons, **refused}.items():
        source = origins[number].about.name
        named[name if len(origins) == 1 or name.startswith(source) else f"{source}/{name}"] = reason
    return dict(sorted(named.items()))


def own_columns(task: Task | None) -> set[str]:
    """The columns that training reads, and those by which the card counts and credits rows."""
    answers = ["id", "answers"] if task == "qa" else ["tags"] if task == "tagging" else ["label"]
    return {*([*INPUTS[task], *answers] if task else ["text"]), "source", "variety", "domain", "license"}


def kept_columns(columns: Sequence[str], settings: DatasetSettings, published: Collection[str] = ()) -> list[str]:
    """The sources' columns without those of `drop_column`. A new version keeps those that were `published`."""
    needed = {*own_columns(settings.task), *published}
    others = [name for name in columns if name not in needed]
    for wanted in settings.drop_column:
        if not find_column(others, wanted):
            raise HubkitError(f"There is no column {wanted} to drop: those that can go are {listed(others) or '-'}.")
    dropped = set(map(fold, settings.drop_column))
    return [name for name in columns if name in needed or fold(name) not in dropped]


def _known_licenses(cells: pl.Series) -> list[str]:
    names = []
    for cell in cells.drop_nulls().unique(maintain_order=True).head(200):
        with suppress(ValueError):  # free text is for a person to judge
            names.append(source_license(cell))
    return names


def with_metadata(frame: pl.DataFrame, origin: Origin, file_name: str) -> pl.DataFrame:
    """Add the source's variety, domain and licence to rows that do not state their own."""
    settings = origin.settings
    # Polars would read these names as patterns.
    frame = frame.rename(lambda name: f"column {name}" if re.fullmatch(r"\*|\^.*\$", name) else name)
    if column := find_column(frame.columns, settings.variety_column or "variety"):
        tags: dict[str, str | None] = {}
        for cell in frame[column].drop_nulls().unique(maintain_order=True):
            try:
                tags[cell] = variety_in_cell(cell, settings.language_code) if cell.strip() else None
            except ValueError as error:
                if settings.variety_column:
                    raise HubkitError(f"{file_name}, column {column}: {error}, so correct that cell.") from None
                tags[cell] = cell
            if not settings.variety_column and language_of(tags[cell] or "") != settings.language_code:
                tags[cell] = cell  # the column may only happen to have this name: `Red` is a wine, and a language
        frame = frame.with_columns(variety=pl.col(column).replace_strict(tags, default=None, return_dtype=pl.String))
    if column := find_column(frame.columns, "license"):
        check_combination(
            [(f"A row of {file_name}", name) for name in _known_licenses(frame[column])], settings.license
        )
    stated = [
        pl.col(name).replace("", None).fill_null(value) if name in frame.columns else pl.lit(value).alias(name)
        for name, value in origin.columns.items()
    ]
    return frame.with_columns(*stated, _origin=pl.lit(origin.number, pl.Int32))
