"""The Train workflow's two jobs: the cheap one that decides, and the one that trains here or on Hugging Face Jobs."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from hubkit.community import github
from hubkit.community.estimate import Estimate, plan_recipe
from hubkit.community.repository import SETTINGS, SOURCE, Community, Entry
from hubkit.community.settings import JOBS, MARGIN_SECONDS, pinned_source
from hubkit.community.slices import claim, run_slice
from hubkit.community.state import BUNDLE, Run
from hubkit.community.status import Status, community_status, next_work, status_of
from hubkit.community.wording import templates
from hubkit.core.artifact import json_sha256
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.hub.jobs import Job, hourly_price, run_job, running_job

Action = Literal["continue", "plan", "restart"]

INSTALLER = ".github/actions/hubkit/install.sh"
# Its variables arrive in the environment, so no name is ever part of the script.
_JOB_SCRIPT = f"""set -euo pipefail
cd "$(mktemp -d)"
python -m pip install --quiet huggingface_hub
python -c 'import sys, huggingface_hub as hub; hub.hf_hub_download(*sys.argv[1:], local_dir=".")' "$STATE" {BUNDLE}
python -m zipfile -e {BUNDLE} .
EXTRA=train bash {INSTALLER}
exec python -m hubkit community train "$RECIPE" --action "$ACTION" --claim "$CLAIM"
"""


@dataclass(frozen=True)
class Decision:
    recipe: str | None
    statuses: list[Status]


def decide(community: Community, name: str | None = None, action: Action = "continue") -> Decision:
    """Choose tonight's recipe, or take the one that a maintainer named, and tell the workflow where it runs."""
    if action != "continue" and not name:
        raise HubkitError("Name the recipe to {action}.", action)
    statuses, training = community_status(community.root), community.settings.training
    chosen = next_work(statuses)
    if name:
        _model_entry(community, name)
        chosen = next(status for status in statuses if status.recipe == name)
        chosen = None if action == "continue" and chosen.model in ("done", "failed") else chosen
    remote = training.runner == JOBS
    github.set_outputs(
        recipe=chosen.recipe if chosen else "",
        runner=json.dumps(["ubuntu-latest"] if remote else training.runner),
        extra="" if remote else "train",
        minutes=int(training.slice + MARGIN_SECONDS) // 60,
    )
    return Decision(chosen.recipe if chosen else None, statuses)


def train(community: Community, name: str, action: Action = "continue", claimed: str = "") -> Status | Estimate:
    """`claimed` is how a job knows that it is one, and which slice was claimed for it."""
    entry, training = _model_entry(community, name), community.settings.training
    if training.runner == JOBS and not claimed:
        return _on_jobs(community, entry, action)
    if action == "plan":
        price = hourly_price(training.flavor) if claimed and training.price is None else training.price
        with entry.guarded():
            return plan_recipe(entry.file, sample=community.settings.sample, slice=training.slice, price=price)
    run = Run.open(entry)
    if claimed and run.state.claim != claimed:
        raise CheckFailed("Another run has taken over {repo}, so this one stops.", run.store.repo_id)
    if claimed or claim(entry, run, restart=action == "restart"):
        return run_slice(community, entry, run)
    return status_of(entry, run.state)


def _model_entry(community: Community, name: str) -> Entry:
    entry = community.entry(name)
    if not entry.recipe.models:
        raise HubkitError("{file} has no model, trim or finetune section, so there is nothing to train.", entry.file)
    return entry


def _on_jobs(community: Community, entry: Entry, action: Action) -> Status:
    org, training, run = community.settings.org, community.settings.training, Run.open(entry)
    label = json_sha256(run.store.repo_id)[:16]
    if earlier := running_job(org, label):
        return Status(entry.name, model="training", note=f"An earlier job is still at work: {earlier.url}")
    with _bundle(community, entry) as uploads:
        if action == "plan":
            run.update(uploads, claim="plan")
        elif not claim(entry, run, restart=action == "restart", uploads=uploads):
            return status_of(entry, run.state)
    env = {"STATE": run.store.repo_id, "RECIPE": entry.name, "ACTION": action, "CLAIM": run.state.claim}
    seconds = int(MARGIN_SECONDS + (0 if action == "plan" else training.slice))
    url = run_job(Job(org, label, training.image, training.flavor, seconds, ["bash", "-c", _JOB_SCRIPT], env))
    if action == "plan":
        return Status(entry.name, note=f"The estimate is at the end of the job's log: {url}")
    return status_of(entry, Run.open(entry).state)


@contextmanager
def _bundle(community: Community, entry: Entry) -> Iterator[dict[str, Path]]:
    """The job gets its files from the private state, so it needs no access to GitHub."""
    root = community.root.resolve()
    try:
        source = pinned_source((root / SOURCE).read_text(encoding="utf-8").strip())
    except ValueError as error:
        raise HubkitError("{source} does not pin hubkit: {error}.", SOURCE, error) from None
    wheel = [] if "://" in source else [root / source]
    with TemporaryDirectory() as scratch:
        with zipfile.ZipFile(Path(scratch) / BUNDLE, "w", strict_timestamps=False) as archive:
            archive.write(templates("common") / INSTALLER.replace(".", "dot-", 1), INSTALLER)
            for path in {root / SETTINGS, root / SOURCE, *wheel, *(path.resolve() for path in entry.all_files)}:
                archive.write(path, path.relative_to(root))
        yield {BUNDLE: Path(scratch) / BUNDLE}
