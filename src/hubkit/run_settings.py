"""The settings of `hubkit run`."""

from pathlib import Path

from pydantic import Field

from hubkit.core.settings import Seconds, Settings


class RunSettings(Settings):
    out: Path | None = Field(None, description="The folder for every stage; by default out/ and the recipe's name.")
    stop_after: Seconds | None = Field(None, description="Save and stop after this long; the same command goes on.")
    push: bool = Field(False, description="Publish where the recipe's push section says, once the gates pass.")
