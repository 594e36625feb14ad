"""A public repo names no private one: a name alone can tell what a community is working on."""

import json
import re

from huggingface_hub import HfApi
from huggingface_hub.errors import RepositoryNotFoundError

from hubkit.core.manifest import Manifest
from hubkit.core.measures.record import MODEL_ROLES
from hubkit.hub.fetch import HUB_ID
from hubkit.hub.whereabouts import inputs_of

PRIVATE = "private-"  # starts the name that such an input is given


def is_public(repo_id: str, repo_type: str) -> bool:
    try:
        return not HfApi().repo_info(repo_id, repo_type=repo_type).private
    except RepositoryNotFoundError:  # also how a private repo looks to a token without access
        return False


def without_private_names(manifest: Manifest) -> Manifest:
    """A copy in which each input that strangers cannot open is known by its hash alone."""
    copy = manifest.model_copy(deep=True)
    names: dict[str, str] = {}  # what each Hub id is shown as
    models = [read for role, read in copy.inputs.items() if role in MODEL_ROLES]
    for read in inputs_of(copy):
        repo_type = "model" if any(read is model for model in models) else "dataset"
        if read.hub_id and is_public(read.hub_id, repo_type):
            names.setdefault(read.hub_id, read.hub_id)
        elif read.hub_id:
            names[read.hub_id] = f"{PRIVATE}{read.sha256[:8]}"
            read.hub_id = read.revision = None
    if excluded := copy.inputs.get("excluded"):  # several datasets under one name
        for number, name in enumerate(filter(HUB_ID.fullmatch, excluded.name.split(", ")), 1):
            names[name] = name if is_public(name, "dataset") else f"{PRIVATE}{excluded.sha256[:8]}-{number}"
    if all(name == shown for name, shown in names.items()):
        return copy
    # Gates and settings repeat the names. Public ones are matched too, since one may start like a private one.
    known = re.compile(rf"(?<![\w.-])({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?![\w-])")
    text = known.sub(lambda found: names[found[0]], copy.model_dump_json(exclude={"about"}))
    return Manifest.model_validate(json.loads(text) | {"about": manifest.about})
