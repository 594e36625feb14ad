"""The settings of a push."""

import re
from typing import Self

from pydantic import Field, field_validator, model_validator

from hubkit.core.messages import msg
from hubkit.core.settings import Seconds, Settings

MAX_WAIT = 3700  # the Hub's commit quota can ask for a whole hour
_TAG = re.compile(r"\w+([.-]\w+)*", re.ASCII)


class PushSettings(Settings):
    public: bool = Field(False, description="Let everyone see the repo. Without it, a public repo is refused.")
    pr: bool = Field(False, description="Open a pull request, or update the open one, and leave main as it is.")
    tag: str | None = Field(None, description="Name this release, such as v1.0. A tag never moves.")
    message: str | None = Field(None, min_length=1, description="A note for the commit.")
    dry_run: bool = Field(False, description="Show what would change, and change nothing.")
    overwrite: bool = Field(
        False, description="Replace what the Hub has, even a later version or someone else's files."
    )
    max_wait: Seconds = Field(MAX_WAIT, description="The longest that a busy Hub is waited for in all, such as 10m.")

    @field_validator("tag")
    @classmethod
    def _tag_suits_git(cls, tag: str | None) -> str | None:
        if tag is not None and (not _TAG.fullmatch(tag) or tag.endswith(".lock") or tag in ("main", "HEAD")):
            raise ValueError(msg("{tag} cannot name a release, so write one like v1.0", repr(tag)))
        return tag

    @model_validator(mode="after")
    def _tag_needs_main(self) -> Self:
        if self.pr and self.tag:
            raise ValueError(msg("A pull request cannot be tagged: once it is merged, push again with the tag"))
        return self
