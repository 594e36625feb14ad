"""The settings of writing, checking and reviewing cards, and of the catalogue."""

from pydantic import Field

from hubkit.core.manifest import Kind
from hubkit.core.measures.about import About
from hubkit.core.settings import Settings

_LANGUAGE = r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$"


class CheckSettings(Settings):
    kind: Kind | None = Field(None, description="What a Hub id names, where a model and a dataset share it.")


class CardSettings(CheckSettings, About):
    language: str | None = Field(None, pattern=_LANGUAGE, description="Its language, if hubkit did not make it.")
    license: str | None = Field(None, description="Its Hub licence id, if hubkit did not make it.")
    interview: bool = Field(False, description="Ask in the terminal for what only a person knows.")


class _PageSettings(Settings):
    language: str | None = Field(None, pattern=_LANGUAGE, description="The page's language, if not the content's.")


class ReviewSettings(_PageSettings, CheckSettings):
    pass


class CatalogSettings(_PageSettings):
    title: str | None = Field(None, description="The page's heading.")
