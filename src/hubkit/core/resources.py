"""Where the shipped templates and recipes, and the user's cache, are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def shipped(name: str) -> Path:
    """The folder `templates` or `recipes`: inside the wheel, or at the root of a clone."""
    packaged = _PACKAGE / name
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / name


def cache_folder(name: str) -> Path:
    """A folder for files that can be made again."""
    folder = Path(os.environ.get("HUBKIT_CACHE") or Path.home() / ".cache" / "hubkit") / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
