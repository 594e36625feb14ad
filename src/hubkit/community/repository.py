"""A community's checkout: its settings, its templates, and its recipes, which anyone may have written."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hubkit.community.confine import local_files, ready_datasets, refuse_unsafe
from hubkit.community.settings import CommunitySettings
from hubkit.core.artifact import StrPath, file_sha256, json_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.resources import shipped
from hubkit.core.yaml_files import read_yaml
from hubkit.corpus.read.download import public_addresses_only
from hubkit.hub.fetch import HUB_ID
from hubkit.hub.stream import refuse_outside_files
from hubkit.languages import base_language
from hubkit.languages.catalogues import catalogue, english_phrases
from hubkit.recipe import Recipe

SETTINGS, SOURCE, RECIPES = "community.yaml", "hubkit-source.txt", "recipes"
STATE_SUFFIX = "-training-state"


@dataclass(frozen=True)
class Entry:
    """A recipe that keeps to the community's rules."""

    file: Path
    recipe: Recipe
    files: dict[str, list[Path]]  # what it reads in the checkout, by the recipe's section

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def home(self) -> Path:
        return self.file.parent

    @property
    def all_files(self) -> list[Path]:
        return [self.file, *(path for paths in self.files.values() for path in paths)]

    def target(self, kind: str) -> str | None:
        return getattr(self.recipe.push, kind, None)

    @property
    def last_target(self) -> str | None:
        """The repo of the last model that it makes, after which its run is named."""
        return self.target([*self.recipe.models][-1])

    def digest(self, *sections: str) -> str:
        """Changes with those sections and the files that they read, and not with comments or hubkit's defaults."""
        fields = self.recipe.model_dump(mode="json", include=set(sections), exclude_unset=True)
        return json_sha256([fields, self.hashes(*sections)])[:16]

    def hashes(self, *sections: str) -> list[tuple[str, str]]:
        return [(path.name, file_sha256(path)) for section in sections for path in self.files.get(section, [])]

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Wraps all work on the recipe: what it names on the network may lead elsewhere in turn."""
        for reference in ready_datasets(self.recipe):
            if (match := HUB_ID.fullmatch(reference)) and not (self.home / reference).exists():
                refuse_outside_files(match["repo"], match["revision"])
        with public_addresses_only():
            yield


@dataclass(frozen=True)
class Community:
    root: Path
    settings: CommunitySettings

    @classmethod
    def open(cls, folder: StrPath = ".") -> "Community":
        root = Path(folder)
        if not (root / SETTINGS).is_file():
            raise HubkitError("There is no {path}: run this in a repository that `hubkit init` wrote.", root / SETTINGS)
        return cls(root, read_yaml(root / SETTINGS, CommunitySettings))

    def out(self, entry: Entry) -> Path:
        return self.root / "out" / entry.name

    def entries(self) -> list[Entry]:
        files = (path for path in sorted((self.root / RECIPES).glob("*")) if path.suffix.lower() in (".yaml", ".yml"))
        entries = [self._entry(file) for file in files]
        owners: dict[tuple[bool, str], Entry] = {}
        for entry in entries:
            for name, target in entry.recipe.push.targets().items() if entry.recipe.push else ():
                if (other := owners.setdefault((name == "dataset", target.lower()), entry)) is not entry:
                    raise HubkitError(
                        "{file} and {entry_file} both push to {target}: rename one of the repos.",
                        other.file,
                        entry.file,
                        target,
                    )
        return entries

    def entry(self, name: str) -> Entry:
        for entry in self.entries():
            if entry.name == name:
                return entry
        raise HubkitError(
            "There is no recipe {name} in {path}: give a file's name without .yaml.", repr(name), self.root / RECIPES
        )

    def _entry(self, file: Path) -> Entry:
        # The name travels through a workflow's outputs and a job's labels.
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}\.yaml", file.name):
            raise HubkitError("Rename {file} with only a-z, digits and hyphens, and the ending .yaml.", repr(file.name))
        if file.is_symlink() or file.parent.is_symlink():
            raise HubkitError("{file} is reached through a link: put the recipe itself there.", file)
        recipe = read_yaml(file, Recipe)
        try:
            refuse_unsafe(recipe, self.settings.org)
            if any((getattr(recipe.push, name) or "").lower().endswith(STATE_SUFFIX) for name in recipe.models):
                raise ValueError(
                    msg("a name that ends in {suffix} is kept for checkpoints, so choose another", STATE_SUFFIX)
                )
            return Entry(file, recipe, local_files(recipe, file.parent, self.root))
        except ValueError as error:
            raise HubkitError("{file}: {error}.", file, error) from None


def templates(name: str) -> Path:
    return shipped("templates") / "community" / name


def worded(language: str) -> Path:
    own = templates(base_language(language))
    return own if own.is_dir() else templates("en")


def words(language: str) -> dict[str, str]:
    return english_phrases("community") | catalogue(base_language(language), "community")
