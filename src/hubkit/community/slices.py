"""One slice of a scheduled run: claim it, go on from the saved state, save again, and release a finished model."""

import os
import secrets
import time
from pathlib import Path

from hubkit.cards.subject import effort_of
from hubkit.community.repository import Community, Entry
from hubkit.community.state import Run, RunState
from hubkit.community.status import Status, current_inputs, release_digest, status_of, training_digest, with_pins
from hubkit.core.artifact import Artifact
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.progress import say
from hubkit.pipeline import Workbench, describe, push_all, push_options, refuse_blocked


def claim(entry: Entry, run: Run, *, restart: bool = False, uploads: dict[str, Path] | None = None) -> bool:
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


def run_slice(community: Community, entry: Entry, run: Run) -> Status:
    """Work on a claimed run. A failed gate is recorded, so that no later night repeats the work."""
    deadline, out = time.monotonic() + community.settings.training.slice, community.out(entry) / "slice"
    bench = Workbench(with_pins(entry.recipe, run.state.pins), entry.home, run.state.pins["data"], out)
    run.restore(out)
    with entry.guarded():
        if run.state.phase == "training":
            _train(community, entry, bench, run, deadline)
        if run.state.phase == "trained":
            _release(entry, bench, run)
    if run.state.phase == "failed":
        raise CheckFailed(run.state.note)
    return status_of(entry, run.state)


def _train(community: Community, entry: Entry, bench: Workbench, run: Run, deadline: float) -> None:
    from hubkit.models.hardware import choose_hardware

    settings, device, out = community.settings.training, choose_hardware().device.type, bench.out
    timed = any(stage and stage.time for stage in (bench.recipe.model, bench.recipe.finetune))
    if timed and run.state.device == "cuda" and device != "cuda":
        raise HubkitError(
            "{name} has a budget of GPU time, and this runner shows no GPU: check its driver.", entry.name
        )
    tokenizer = Artifact.find(out / "tokenizer") or bench.tokenizer()
    while True:
        pause = min(deadline, time.monotonic() + settings.save_every)
        try:
            trained = bench.make_models(tokenizer, pause)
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

        push_revision(bench, tokenizer, trained.checkpoints)
    return None


def _release(entry: Entry, bench: Workbench, run: Run) -> None:
    wanted, out = entry.recipe.push, bench.out
    assert wanted is not None
    targets = {name: repo_id for name, repo_id in wanted.targets().items() if name != "dataset"}
    for name, stage in bench.recipe.models.items():
        describe(Artifact.open(out / name), stage.about)
    try:
        bench.evaluate()
        refuse_blocked(targets, out)
    except CheckFailed as error:
        note = str(error).replace(f"{out}{os.sep}", f"{entry.name}/")  # the runner's own path helps nobody
        return run.update(phase="failed", release=release_digest(entry), note=note, fruitless=0)
    run.update()  # stops here if another slice has taken over
    pushed = push_all(targets, out, push_options(wanted) | {"pr": True, "tag": None, "reviewed": True})
    urls = " ".join(one.url for one in pushed.values())
    return run.update(phase="done", release=release_digest(entry), note=urls, fruitless=0)
