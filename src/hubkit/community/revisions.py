"""Publishing a checkpoint as a branch that `from_pretrained(repo, revision="step-N")` loads."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import ModelCardData

from hubkit.cards.subject import Subject
from hubkit.core.artifact import Artifact, replace_file
from hubkit.core.manifest import Manifest
from hubkit.corpus.view import open_dataset
from hubkit.hub.inputs import is_public
from hubkit.hub.store import push_branch
from hubkit.models.hardware import choose_hardware
from hubkit.pipeline import RecipeRun
from hubkit.training.checkpoints import Best, RunRecord, restore_checkpoint
from hubkit.training.loop import Schedule, new_state
from hubkit.training.setup import TrainInputs, prepare

_CARD = """---
{metadata}
---

# Step {step:,} of an unfinished run

This checkpoint was not evaluated and passed no gate. The finished model and its card go on the main branch.
"""


def push_revision(recipe_run: RecipeRun, tokenizer: Artifact | None, work: Path) -> None:
    stage, wanted, record, hardware = (
        recipe_run.recipe.model,
        recipe_run.recipe.push,
        RunRecord.read(work),
        choose_hardware(),
    )
    assert stage is not None and record.choices is not None and wanted is not None and wanted.model is not None
    earlier = {"tokenizer": tokenizer, "from_model": recipe_run.recipe.trim and recipe_run.out / "trimmed"}
    settings = stage.model_copy(update={name: os.fspath(folder) for name, folder in earlier.items() if folder})
    inputs = TrainInputs.load(open_dataset(recipe_run.data), settings)
    setup = prepare(inputs, settings, hardware, record.shape, work)
    model = setup.model()
    state = new_state(model, Schedule(record.choices.learning_rate), hardware)
    restore_checkpoint(work, model, state, Best())
    data = inputs.view.identity.hub_id
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        setup.save(model, folder)
        metadata = ModelCardData(
            language=inputs.view.language,
            license=inputs.license,
            datasets=data if data and (not wanted.public or is_public(data, "dataset")) else None,
            library_name=Subject(folder, Manifest(kind="model")).library,
        )
        replace_file(folder / "README.md", _CARD.format(metadata=metadata.to_yaml(), step=state.step))
        push_branch(folder, wanted.model, f"step-{state.step}", public=wanted.public)
