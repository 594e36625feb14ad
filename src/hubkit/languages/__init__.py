"""Language packs. A language is a folder of data files, and one without a folder still works."""

from pathlib import Path

_PACKS = Path(__file__).parent


def base_language(tag: str | None) -> str:
    """`es` for `es-MX`, `es_mx` and `ES`."""
    return (tag or "").replace("_", "-").partition("-")[0].lower()


def pack_path(language: str | None, name: str) -> Path | None:
    """A file or folder of the pack for `language` (`es`, `es-MX`), or None where the pack lacks it."""
    code = base_language(language)
    path = _PACKS / code / name
    return path if code.isalpha() and path.exists() else None


def in_every_pack(name: str) -> list[Path]:
    """The file of that name in each pack that has one."""
    return sorted(_PACKS.glob(f"*/{name}"))
