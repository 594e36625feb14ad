"""`hubkit demo`: the whole path, short of pushing, on the sample inside the package."""

import shutil
from pathlib import Path

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.resources import shipped
from hubkit.languages import pack_path
from hubkit.pipeline import RunResult, run_recipe

DEFAULT_FOLDER = "hubkit-demo"


def run_demo(folder: StrPath = DEFAULT_FOLDER) -> RunResult:
    """Copy the sample and its recipe into `folder`, where they can be edited, and run the recipe there."""
    home, sample = Path(folder), pack_path("es", "sample")
    assert sample is not None
    copies = {home / "recipe.yaml": shipped("recipes") / "demo.yaml"}
    copies |= {home / "sample" / file.name: file for file in sample.iterdir()}
    for copy, original in copies.items():
        if copy.exists() and copy.read_bytes() != original.read_bytes():
            raise HubkitError(
                "{baseline} is not the demo's own file: choose another folder, or use `hubkit run`.", copy
            )
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
    return run_recipe(home / "recipe.yaml", out=home)
