"""What a workflow's step hears from GitHub and tells it. Outside a workflow, outputs and summaries go nowhere."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from hubkit.core.errors import HubkitError
from hubkit.core.messages import msg

EXISTS = 422  # how GitHub answers for a branch, a file or a pull request that is already there


def setting(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise HubkitError("{name} is not set: this step runs in a GitHub workflow.", name)
    return value


def event() -> dict[str, Any]:
    return dict(json.loads(Path(setting("GITHUB_EVENT_PATH")).read_bytes()))


def set_outputs(**outputs: object) -> None:
    lines = [f"{name}={value}" for name, value in outputs.items()]
    if not all(line.isprintable() for line in lines):
        raise HubkitError("A line break in an output would set another one: correct the name that holds it.")
    _append("GITHUB_OUTPUT", "\n".join(lines))


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", f"{markdown}\n")


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(f"{text}\n")


def call(method: str, path: str, body: dict[str, Any] | None = None, *, may_exist: bool = False) -> Any:
    """Ask the API about this repository. With `may_exist`, what is already there gives None."""
    request = Request(
        f"{setting('GITHUB_API_URL')}/repos/{setting('GITHUB_REPOSITORY')}/{path}",
        None if body is None else json.dumps(body).encode(),
        {"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
        method=method,
    )
    request.add_unredirected_header("Authorization", f"Bearer {setting('GITHUB_TOKEN')}")
    try:
        with urlopen(request, timeout=60) as response:
            return json.load(response)
    except HTTPError as error:
        if may_exist and error.code == EXISTS:
            return None
        cure = (
            msg("let Actions create pull requests, as SETUP.md says") if error.code == 403 else msg("run the job again")
        )
        raise HubkitError(
            "GitHub answered {method} {path} with status {code}: {advice}.", method, path, error.code, cure
        ) from None
    except (OSError, ValueError):
        raise HubkitError("GitHub cannot be reached: run the job again.") from None
