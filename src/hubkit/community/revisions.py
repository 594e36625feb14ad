"""Publishing a checkpoint as a branch that `from_pretrained(repo, revision="step-N")` loads."""

from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import ModelCardData

from hubkit.artifact import Artifact, replace_file
from hubkit.community.repository import Entry
from hubkit.corpus.view import open_dataset
from hubkit.hub.store import push_branch
from hubkit.recipe import ModelStage
from hubkit.training.architectures import stock_model
from hubkit.training.blocks import SpecialIds
from hubkit.training.checkpoints import Best, restore_checkpoint
from hubkit.training.hardware import choose_hardware
from hubkit.training.loading import save_model
from hubkit.training.loop import Plan, new_state
from hubkit.training.run_record import RunRecord
from hubkit.training.start import Given, prepare

_CARD = """---
{metadata}
---

# Step {step:,} of an unfinished run

This checkpoint was not evaluated and passed no gate. The finished model and its card go on the main branch.
"""


def push_revision(entry: Entry, stage: ModelStage, tokenizer: Artifact | None, work: Path) -> None:
    record, wanted, hardware = RunRecord.find(work), entry.recipe.push, choose_hardware()
    assert record is not None and wanted is not None and wanted.model is not None
    settings = stage.model_copy(update={"tokenizer": str(tokenizer.path)} if tokenizer else {})
    given = Given.load(open_dataset(stage.data), settings)
    start = prepare(given, settings, hardware, record.shape, work)
    base, special = given.base, SpecialIds.of(start.tokenizer)
    model = base.model if base else stock_model(stage.architecture, start.shape, special)
    state = new_state(model, Plan(record.choices.learning_rate), hardware)
    restore_checkpoint(work, model, state, Best())
    data = given.view.identity
    metadata = ModelCardData(
        language=given.view.language, license=data.license, datasets=data.hub_id, library_name="transformers"
    )
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        save_model(model, start.tokenizer, folder, base.max_length if base else start.shape.length)
        replace_file(folder / "README.md", _CARD.format(metadata=metadata.to_yaml(), step=state.step))
        push_branch(folder, wanted.model, f"step-{state.step}", public=wanted.public)
