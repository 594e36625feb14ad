"""From what the user named to the files of each source, with its licence, variety and credit settled."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from hubkit.core.artifact import MANIFEST, Artifact, json_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import Size, SourceMeasures
from hubkit.core.measures.record import Input
from hubkit.corpus.licenses import declared_license
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.read.gather import Gathered, gather
from hubkit.corpus.settings import DatasetSettings, Source
from hubkit.hub.fetch import download

_SETTINGS_OF_A_SOURCE = {"text_column", "encoding", "speakers", "consent_column", "license_column"}


@dataclass(frozen=True)
class Origin:
    """One source, as the workers need it."""

    number: int  # its place among the sources, kept in each row's `_origin`
    about: SourceMeasures
    files: list[SourceFile]
    unused: dict[str, str]
    settings: DatasetSettings  # with this source's own columns and encoding
    columns: dict[str, str]  # written in each of its rows
    named: bool = False  # by a person, and not after its file or folder
    public: bool = False  # then its columns and paths are no secret
    published_columns: tuple[str, ...] = ()  # chosen before: those of the dataset that it extends, or is

    def digest(self, setting_names: Collection[str] | None = None) -> str:
        """With `setting_names`, as a release that had only those settings computed it."""
        files = [(file.name, file.sha256, file.split) for file in self.files]
        settings = self.settings.published()
        settings = {name: settings[name] for name in settings if setting_names is None or name in setting_names}
        return json_sha256([self.about.model_dump(), files, self.unused, settings, self.columns])


def declared(sources: Any, settings: DatasetSettings) -> list[tuple[Any, Source]]:
    """Each source's content (a reference, or data in memory) with what is said of it."""
    given = list(sources) if isinstance(sources, list | tuple) else [sources]
    if not given and not settings.extends:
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
    origins.sort(key=lambda origin: (origin.about.name, origin.digest()))
    return [replace(origin, number=number) for number, origin in enumerate(origins)]


def _origin(content: Any, source: Source, settings: DatasetSettings, work: Path) -> Origin:
    own = source.model_dump(include=_SETTINGS_OF_A_SOURCE, exclude_none=True)
    keep_column = [*settings.keep_column, *source.keep_column]
    settings = DatasetSettings.parse({**settings.model_dump(), **own, "keep_column": keep_column})
    gathered = gather(content, work, settings)
    built = Artifact.find(content) if isinstance(content, str | Path | Artifact) else None
    card = _card_folder(gathered)
    made = built or (Artifact.find(card) if card else None)
    measures = made.manifest.measured.dataset if made else None
    credits = dict.fromkeys(one.credit for one in measures.sources if one.credit) if measures else {}
    declared = built.manifest.license if built else declared_license(card / "README.md") if card else None
    about = SourceMeasures(
        name=source.name or gathered.name,
        size=Size(),
        license=source.license or declared or settings.license,
        credit=source.credit or "; ".join(credits) or settings.credit,
        variety=source.variety or settings.variety or (settings.language if "-" in settings.language else None),
        domain=source.domain or settings.domain,
        url=gathered.url,
        revision=gathered.revision,
    )
    columns = about.model_dump(include={"variety", "domain"}, exclude_none=True)
    files = [replace(file, path=file.path.absolute()) for file in gathered.files]  # workers run in other folders
    # Somebody chose the columns of a dataset that hubkit built, unless it is of format 1.
    chosen = tuple(pq.read_schema(files[0].path).names) if measures and measures.rules and files else ()
    named = bool(source.name or gathered.url)
    return Origin(0, about, files, gathered.unused, settings, columns, named, gathered.public, chosen)


def _card_folder(gathered: Gathered) -> Path | None:
    """Where a Hub source's card is, with its manifest if hubkit made it."""
    fetch = partial(download, gathered.name, "dataset", gathered.revision)
    return fetch([MANIFEST]).path if gathered.revision and fetch(["README.md"]).path.is_dir() else None


def as_input(origins: list[Origin], setting_names: Collection[str] | None = None) -> Input:
    return Input(name="sources", sha256=json_sha256([origin.digest(setting_names) for origin in origins]))


def unused_files(origins: list[Origin], refused: Mapping[tuple[int, str], str]) -> dict[str, str]:
    """The reason by file name, for files passed over in a folder and for those that a reader `refused`."""
    reasons = {(origin.number, name): reason for origin in origins for name, reason in origin.unused.items()}
    named = {}
    for (number, name), reason in {**reasons, **refused}.items():
        source = origins[number].about.name
        named[name if len(origins) == 1 or name.startswith(source) else f"{source}/{name}"] = reason
    return dict(sorted(named.items()))
