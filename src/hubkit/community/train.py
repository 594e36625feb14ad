"""The Train workflow: deciding whether there is work, and training one slice here or on Hugging Face Jobs."""

import json
import os
import secrets
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from hubkit.cards.subject import effort_of
from hubkit.community import github
from hubkit.community.estimate import Estimate, plan_recipe
from hubkit.community.repository import SETTINGS, SOURCE, Community, Entry, templates
from hubkit.community.settings import JOBS, MARGIN_SECONDS, pinned_source
from hubkit.community.state import (
    BUNDLE,
    RunState,
    Status,
    StoredRun,
    community_status,
    current_inputs,
    next_work,
    release_digest,
    status_of,
    training_digest,
    with_pins,
)
from hubkit.core.artifact import Artifact, json_sha256
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.progress import say
from hubkit.hub.jobs import JobSpec, hourly_price, run_job, running_job
from hubkit.pipeline import RecipeRun, describe, push_all, push_options, refuse_blocked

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
    run = StoredRun.open(entry)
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
    org, training, run = community.settings.org, community.settings.training, StoredRun.open(entry)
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
    url = run_job(JobSpec(org, label, training.image, training.flavor, seconds, ["bash", "-c", _JOB_SCRIPT], env))
    if action == "plan":
        return Status(entry.name, note=f"The estimate is at the end of the job's log: {url}")
    return status_of(entry, StoredRun.open(entry).state)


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


def claim(entry: Entry, run: StoredRun, *, restart: bool = False, uploads: dict[str, Path] | None = None) -> bool:
    """Take the run for this slice, if it has work. This proves that the state can be saved before a GPU starts."""
    status = status_of(entry, RunState() if restart else run.state)
    if status.model in ("changed", "waiting"):
        raise HubkitError("{name} cannot be trained now. {note}", entry.name, status.note)
    if status.model in ("done", "failed"):
        return False
    state = run.state
    if status.model == "due":
        state = RunState(phase="training", training=training_digest(entry), pins=current_inputs(entry))
    phase = "trained" if status.model == "trained" else state.phase
    changes = {"phase": phase, "claim": secrets.token_hex(8), "fruitless": state.fruitless + 1, "note": ""}
    run.update(uploads, **dict(state) | changes)
    return True


def run_slice(community: Community, entry: Entry, run: StoredRun) -> Status:
    """Work on a claimed run. A failed gate is recorded, so that no later night repeats the work."""
    deadline, out = time.monotonic() + community.settings.training.slice, community.out(entry) / "slice"
    recipe_run = RecipeRun(with_pins(entry.recipe, run.state.pins), entry.home, run.state.pins["data"], out)
    run.restore(out)
    with entry.guarded():
        if run.state.phase == "training":
            _train(community, entry, recipe_run, run, deadline)
        if run.state.phase == "trained":
            _release(entry, recipe_run, run)
    if run.state.phase == "failed":
        raise CheckFailed(run.state.note)
    return status_of(entry, run.state)


def _train(community: Community, entry: Entry, recipe_run: RecipeRun, run: StoredRun, deadline: float) -> None:
    from hubkit.models.hardware import choose_hardware

    settings, device, out = community.settings.training, choose_hardware().device.type, recipe_run.out
    timed = any(stage and stage.time for stage in (recipe_run.recipe.model, recipe_run.recipe.finetune))
    if timed and run.state.device == "cuda" and device != "cuda":
        raise HubkitError(
            "{name} has a budget of GPU time, and this runner shows no GPU: check its driver.", entry.name
        )
    tokenizer = Artifact.find(out / "tokenizer") or recipe_run.tokenizer()
    while True:
        pause = min(deadline, time.monotonic() + settings.save_every)
        try:
            trained = recipe_run.make_models(tokenizer, pause)
        except CheckFailed as error:  # it diverged or learnt nothing, and would again
            return run.update(phase="failed", note=str(error))
        assert trained is not None
        if isinstance(trained, Artifact):
            effort = effort_of(trained.manifest)
            return run.upload(out, phase="trained", spent=1.0, step=effort.steps if effort else 0)
        signalled = time.monotonic() < pause
        run.upload(out, step=trained.step, spent=trained.spent, device=device)
        say("Saved step {step:,} in {repo}.", trained.step, run.store.repo_id)
        if signalled:
            return None
        if time.monotonic() >= deadline:
            break
    if settings.revisions and entry.target("model") and not Artifact.find(out / "model"):
        from hubkit.community.revisions import push_revision

        push_revision(recipe_run, tokenizer, trained.checkpoints)
    return None


def _release(entry: Entry, recipe_run: RecipeRun, run: StoredRun) -> None:
    wanted, out = entry.recipe.push, recipe_run.out
    assert wanted is not None
    targets = {name: repo_id for name, repo_id in wanted.targets().items() if name != "dataset"}
    for name, stage in recipe_run.recipe.models.items():
        describe(Artifact.open(out / name), stage.about)
    try:
        recipe_run.evaluate()
        refuse_blocked(targets, out)
    except CheckFailed as error:
        note = str(error).replace(f"{out}{os.sep}", f"{entry.name}/")  # the runner's own path helps nobody
        return run.update(phase="failed", release=release_digest(entry), note=note, fruitless=0)
    run.update()  # stops here if another slice has taken over
    pushed = push_all(targets, out, push_options(wanted) | {"pr": True, "tag": None, "reviewed": True})
    urls = " ".join(one.url for one in pushed.values())
    return run.update(phase="done", release=release_digest(entry), note=urls, fruitless=0)
