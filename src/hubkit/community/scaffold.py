"""`hubkit init`: writing a community's repository, and bringing it up to date without losing an edit."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from hubkit.community.repository import RECIPES, SETTINGS, SOURCE, Community, templates, worded, words
from hubkit.community.settings import InitSettings, pinned_source
from hubkit.core.artifact import StrPath, replace_file
from hubkit.core.errors import HubkitError
from hubkit.core.resources import shipped
from hubkit.languages import base_language
from hubkit.recipe import Recipe

WRITTEN = ".github/hubkit-files.json"  # the hash of each file as hubkit last wrote it
_SCHEMA = "recipe.schema.json"
_SHIPPED_EXAMPLES = "*-*.yaml"  # the others read a folder of the user's


@dataclass(frozen=True)
class Scaffold:
    path: Path
    pinned: bool
    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # edited or deleted by people
    to_merge: list[str] = field(default_factory=list)  # of those, the ones with a newer version in NAME.new


def init_community(folder: StrPath, **options: Any) -> Scaffold:
    """Write or update the repository in `folder`. The options are those of `InitSettings`."""
    settings, root = InitSettings.parse(options), Path(folder)
    if (root / SETTINGS).exists():
        before = Community.open(root).settings
        if (before.language, before.org) != (settings.language, settings.org):
            raise HubkitError(
                "{path} says {language} and {org}: give those, or edit it.",
                root / SETTINGS,
                before.language,
                before.org,
            )
    hashes = _hashes(root)
    source = settings.source or (None if (root / SOURCE).exists() else _own_source())
    if source or not (root / SOURCE).exists():
        replace_file(root / SOURCE, f"{source or ''}\n")
    result = Scaffold(root, pinned=bool((root / SOURCE).read_bytes().strip()))
    for name, text in _files(settings):
        path, new = root / name, _hash(text.encode())
        now = _hash(path.read_bytes()) if path.is_file() else None
        if now != new and now == hashes.get(name):
            replace_file(path, text)
            result.written.append(name)
        elif now != new:
            result.kept.append(name)
            if now and new != hashes.get(name):
                replace_file(root / f"{name}.new", text)
                result.to_merge.append(name)
        hashes[name] = new
    replace_file(root / WRITTEN, json.dumps(hashes, indent=1, sort_keys=True) + "\n")
    return result


def _hash(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends, which is no edit


def _hashes(root: Path) -> dict[str, str]:
    try:
        return dict(json.loads((root / WRITTEN).read_bytes())) if (root / WRITTEN).exists() else {}
    except (ValueError, TypeError):
        raise HubkitError("{path} is damaged: restore it, or delete it.", root / WRITTEN) from None


def _own_source() -> str | None:
    """The commit that this hubkit was installed from, if pip recorded one."""
    with suppress(KeyError, ValueError):
        origin = json.loads(distribution("hubkit").read_text("direct_url.json") or "{}")
        return pinned_source(f"git+{origin['url']}@{origin['vcs_info']['commit_id']}")
    return None


def _files(settings: InitSettings) -> Iterator[tuple[str, str]]:
    environment = Environment(undefined=StrictUndefined, keep_trailing_newline=True)
    environment.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    context = {"org": settings.org, "language": settings.language, "t": words(settings.language)}
    for folder in (templates("common"), worded(settings.language)):
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            # Packaging tools drop hidden files, so the templates spell the dot out.
            name, text = path.relative_to(folder).as_posix().replace("dot-", "."), path.read_text(encoding="utf-8")
            if path.suffix == ".jinja":  # workflows are not: no setting ever becomes part of one
                name, text = name.removesuffix(".jinja"), environment.from_string(text).render(context)
            yield name, text
    yield f"{RECIPES}/{_SCHEMA}", json.dumps(Recipe.model_json_schema(), indent=1) + "\n"
    for path in sorted(shipped("recipes").glob(_SHIPPED_EXAMPLES)):
        text = path.read_text(encoding="utf-8").replace("my-org/", f"{settings.org}/")
        if f"  language: {base_language(settings.language)}\n" in text:
            yield f"examples/{path.name}", text.replace(f"={_SCHEMA}", f"=../{RECIPES}/{_SCHEMA}")
