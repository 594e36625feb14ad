"""Publishing a folder of static pages, such as the catalogue, as a Space."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hubkit.core.artifact import MANIFEST, StrPath, file_sha256, replace_file
from hubkit.core.errors import HubkitError
from hubkit.core.manifest import FileRecord
from hubkit.core.text_files import read_text
from hubkit.hub.commit import Pushed, Release, publish
from hubkit.hub.remote import Inventory, Remote
from hubkit.hub.settings import PushSettings

CARD = "README.md"
PAGE_SUFFIXES = {".html", ".css", ".js", ".svg", ".png", ".jpg", ".jpeg", ".webp", ".ico", ".woff2"}


def push_space(folder: StrPath, repo_id: str, **options: Any) -> Pushed:
    """Publish the pages, styles, scripts and images of a folder. The options are those of `push`."""
    settings, source = PushSettings.parse(options), Path(folder)
    names = _page_files(source)
    if "index.html" not in names:
        raise HubkitError("{folder} has no index.html to show: write one with `hubkit catalog`.", os.fspath(folder))
    with TemporaryDirectory() as temporary:
        stage = Path(temporary)
        for name in names:
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, stage / name)
        files = {
            name: FileRecord(sha256=file_sha256(stage / name), bytes=(stage / name).stat().st_size) for name in names
        }
        inventory = Inventory(kind="space", files=files, card_files=[CARD])
        replace_file(stage / MANIFEST, inventory.model_dump_json(indent=1) + "\n")

        def prepare(remote: Remote) -> Release:
            replace_file(stage / CARD, _card(source, remote))
            hashes = {name: file_sha256(stage / name) for name in inventory.names()}
            return Release("space", stage, hashes, content=names)

        return publish(repo_id, "space", prepare, settings)


def _page_files(folder: Path) -> list[str]:
    """No hidden file, and no link, which could lead out of the folder."""
    pages = (path for path in folder.rglob("*") if path.suffix.lower() in PAGE_SUFFIXES)
    names = (path.relative_to(folder).as_posix() for path in pages if path.is_file() and not path.is_symlink())
    return sorted(name for name in names if "/." not in f"/{name}")


def _card(source: Path, remote: Remote) -> str:
    """A Space's card is its settings, which people change on the Hub, so it is written once."""
    if remote.inventory is not None and CARD in remote.files:
        return remote.text(CARD)
    if (source / CARD).is_file() and not (source / CARD).is_symlink():
        text = read_text(source / CARD)
        if "sdk: static" in text:
            return text
    return f'---\ntitle: "{remote.repo_id.partition("/")[2]}"\nsdk: static\n---\n'
