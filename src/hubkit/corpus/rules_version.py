"""The version of the rules by which text is read, cleaned and redacted. A dataset built by others is out of date."""

from functools import cache
from pathlib import Path

from hubkit.core.artifact import file_sha256, json_sha256
from hubkit.languages import in_every_pack

# Raise it with each change of code that alters what a build publishes. A change to a file of rules is seen by itself.
CODE_VERSION = 1
_PACK_FILES = ("personal.yaml", "cleaning.yaml", "forms.yaml", "conversations.yaml")


@cache
def rules_version() -> str:
    files = [*Path(__file__).parent.rglob("*.yaml"), *(path for name in _PACK_FILES for path in in_every_pack(name))]
    return f"{CODE_VERSION}-{json_sha256(sorted(map(file_sha256, files)))[:8]}"
