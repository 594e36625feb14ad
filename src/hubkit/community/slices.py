"""One slice of a scheduled run: claim it, go on from the saved state, save again, and release a finished model."""

import secrets
import time
from pathlib import Path

from hubkit.artifact import Artifact
from hubkit.cards.check import check_card
from hubkit.community.repository import Community, Entry
from hubkit.community.state import Run, RunState
from hubkit.community.status import Status, current_inputs, release_digest, status_of, training_digest
from hubkit.errors import CheckFailed, HubkitError
from hubkit.hub.publish import push
from hubkit.pipeline import build_tasks, describe, evaluate_stage, push_options, tokenizer_stage, train_stage
from hubkit.progress import say
from hubkit.recipe import ModelStage


def claim(entry: Entry, run: Run, *, restart: bool = False, uploads: dict[str, Path] | None = None) -> bool:
    """Take the run for this slice, if it has work. This proves that the state can be saved before a GPU starts."""
    status = status_of(entry, RunState() if restart else run.state)
    if status.model in ("changed", "waiting"):
        raise HubkitError(f"{entry.name} cannot be trained now. {status.note}")
    if status.model in ("done", "failed"):
        return False
    state = run.state
    if status.model == "due":
        state = RunState(phase="training", training=training_digest(entry), pins=current_inputs(entry))
    phase = "trained" if status.model == "trained" else state.phase
    changes = {"phase": phase, "claim": secrets.token_hex(8), "fruitless": state.fruitless + 1, "note": ""}
    run.update(uploads, **dict(state) | changes)
    return True


def run_slice(community: Community, entry: Entry, run: Run) -> Status:
    """Work on a claimed run. A failed gate is recorded, so that no later night repeats the work."""
    assert entry.recipe.model is not None
    deadline, out = time.monotonic() + community.settings.training.slice, community.out(entry) / "slice"
    stage = entry.recipe.model.model_copy(update=run.state.pins)
    run.restore(out)
    with entry.guarded():
        if run.state.phase == "training":
            _train(community, entry, stage, run, out, deadline)
        if run.state.phase == "trained":
            _release(entry, stage, run, out)
    if run.state.phase == "failed":
        raise CheckFailed(run.state.note)
    return status_of(entry, run.state)


def _train(community: Community, entry: Entry, stage: ModelStage, run: Run, out: Path, deadline: float) -> None:
    from hubkit.training.hardware import choose_hardware

    settings, device = community.settings.training, choose_hardware().device.type
    if stage.time and run.state.device == "cuda" and device != "cuda":
        raise HubkitError(f"{entry.name} has a budget of GPU time, and this runner shows no GPU: check its driver.")
    tokenizer = Artifact.find(out / "tokenizer") or tokenizer_stage(entry.recipe, stage.data, out)
    while True:
        pause = min(deadline, time.monotonic() + settings.save_every)
        try:
            trained = train_stage(stage, entry.home, stage.data, tokenizer, out, pause)
        except CheckFailed as error:  # it diverged or learnt nothing, and would again
            return run.update(phase="failed", note=str(error))
        assert trained is not None
        if isinstance(trained, Artifact):
            measures = trained.manifest.measured.training
            return run.upload(out, phase="trained", spent=1.0, step=measures.steps if measures else 0)
        signalled = time.monotonic() < pause
        run.upload(out, step=trained.step, spent=trained.spent, device=device)
        say(f"Saved step {trained.step:,} in {run.store.repo_id}.")
        if signalled:
            return None
        if time.monotonic() >= deadline:
            break
    if settings.revisions:
        from hubkit.community.revisions import push_revision

        push_revision(entry, stage, tokenizer, trained.checkpoints)
    return None


def _release(entry: Entry, stage: ModelStage, run: Run, out: Path) -> None:
    model, wanted = Artifact.open(out / "model"), entry.recipe.push
    assert wanted is not None and wanted.model is not None
    describe(model, stage.about)
    tasks = build_tasks(entry.recipe, entry.home, out)
    try:
        evaluate_stage(entry.recipe, entry.home, model, stage.data, tasks)
        if blocking := [finding for finding in check_card(model.path).findings if finding.blocking]:
            raise CheckFailed(f"The model's card cannot be published. {blocking[0]}")
    except CheckFailed as error:
        note = str(error).replace(f"The model in {model.path}", "The model")
        return run.update(phase="failed", release=release_digest(entry), note=note, fruitless=0)
    run.update()  # stops here if another slice has taken over
    pushed = push(model, wanted.model, **push_options(wanted) | {"pr": True, "tag": None})
    return run.update(phase="done", release=release_digest(entry), note=pushed.url, fruitless=0)
