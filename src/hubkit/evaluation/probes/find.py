"""From what follows `--probe` to a probe."""

import os
from pathlib import Path

from hubkit.artifact import StrPath
from hubkit.errors import HubkitError
from hubkit.evaluation.probes.probe import Probe
from hubkit.evaluation.probes.tables import read_spreadsheet
from hubkit.evaluation.probes.templates import read_templates
from hubkit.languages import pack_path

MAX_BYTES = 100_000_000


def pack_probes(language: str | None) -> dict[str, Path]:
    folder = pack_path(language, "probes")
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))} if folder else {}


def open_probe(reference: StrPath, language: str, encoding: str | None = None) -> Probe:
    """A probe of the language's pack by its name, or else a YAML file or a spreadsheet."""
    known = pack_probes(language)
    path = known.get(os.fspath(reference), Path(reference))
    if not path.is_file():
        names = f"use one of {', '.join(known)}" if known else "give --language es for the Spanish ones"
        raise HubkitError(
            f"{path} is neither a file nor a probe for the language {language}: check the path, or {names}."
        )
    if path.stat().st_size > MAX_BYTES:
        raise HubkitError(f"{path} is over the {MAX_BYTES // 10**6} MB limit for a probe.")
    return read_templates(path) if path.suffix.lower() in (".yaml", ".yml") else read_spreadsheet(path, encoding)
