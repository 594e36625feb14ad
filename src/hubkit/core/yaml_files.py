"""Reading the YAML 1.2 files that people write: recipes, probes and language packs."""

import glob
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg
from hubkit.core.settings import first_problem
from hubkit.core.text_files import read_text

MAX_BYTES = 5_000_000
MAX_DEPTH = 30

Model = TypeVar("Model", bound=BaseModel)


def read_yaml(path: Path, model: type[Model]) -> Model:
    """Validate a file against a model; a mistake is reported with its line."""
    if not path.is_file():
        raise HubkitError("There is no file {path}: check the path.", path)
    if path.stat().st_size > MAX_BYTES:
        raise HubkitError("{path} is over the {limit} MB limit for a YAML file.", path, MAX_BYTES // 10**6)
    text = read_text(path)
    try:
        _refuse_bombs(text, path)
        document = YAML(typ="safe", pure=True).load(text)
    except (YAMLError, ValueError) as error:  # an impossible date or number is a ValueError
        mark = getattr(error, "problem_mark", None)
        place = msg("{path}, line {line}", path, mark.line + 1) if mark else str(path)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise HubkitError("{place}: this is not valid YAML ({problem}).", place, problem) from None
    if not isinstance(document, dict):
        raise HubkitError("{path} must hold `key: value` lines.", path)
    try:
        return model.model_validate(document)
    except ValidationError as error:
        location, sentence = first_problem(model, error)
        raise HubkitError(
            "{path}, line {line}: {sentence}", path, _line_of(YAML().load(text), location), sentence
        ) from None


def beside(home: Path, reference: Any) -> Any:
    """A path in a YAML file is relative to that file's folder. What is not there may be a URL, a Hub id or a name."""
    if not isinstance(reference, str | Path) or "://" in str(reference):
        return reference
    path = home / Path(reference).expanduser()
    found = path.exists() or (path.parent.is_dir() and (path.suffix or path.parent != home))
    return str(path) if found or glob.has_magic(str(reference)) else reference


def _refuse_bombs(text: str, path: Path) -> None:
    depth = 0
    for event in YAML(typ="safe", pure=True).parse(text):
        depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
        place = msg("{path}, line {line}", path, event.start_mark.line + 1)
        if depth > MAX_DEPTH:
            raise HubkitError("{place}: the file is nested deeper than the limit of {limit} levels.", place, MAX_DEPTH)
        if isinstance(event, AliasEvent):
            raise HubkitError(
                "{place}: YAML aliases are not read, so write the value out, or quote a leading *.", place
            )


def _line_of(node: Any, location: tuple[int | str, ...]) -> int:
    line = 0
    for part in location:
        if part in (getattr(getattr(node, "lc", None), "data", None) or {}):
            line, node = node.lc.data[part][0], node[part]
    return line + 1
