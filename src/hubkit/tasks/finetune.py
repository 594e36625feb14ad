"""`hubkit finetune`: a stock model for one task, with its measured card."""

import time
from functools import partial
from typing import Any

from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact, StrPath, check_destination, writing
from hubkit.core.errors import HubkitError
from hubkit.core.manifest import Manifest, Measured
from hubkit.core.measures.record import Input
from hubkit.core.replacing import Replace
from hubkit.corpus.licenses import inherited_license
from hubkit.models.hardware import isolated, processes
from hubkit.models.loading import save_model
from hubkit.tasks.assess import FinetuneInputs, run_seeds
from hubkit.tasks.data import pretraining_corpus
from hubkit.tasks.settings import TaskSettings
from hubkit.training.run import Paused, Run, drive, save_losses


@isolated()
def finetune(
    model: StrPath, dataset: Any, *, out: StrPath, replace: Replace = False, **options: Any
) -> Artifact | Paused | None:
    """Fine-tune once for each seed, and save the run that does best on validation.

    Under `accelerate launch`, processes other than the main one return None.
    """
    began, settings = time.monotonic(), TaskSettings.parse(options)
    check_destination(out, "model")
    previous = Artifact.find(out)
    if previous and not previous.manifest.measured.finetuning:
        raise HubkitError("{path} holds a pretrained model, which would be lost: choose another folder.", previous.path)
    job = FinetuneInputs.open(model, dataset, settings)
    if previous and previous.path.samefile(job.loaded.path):
        raise HubkitError(
            "{path} is the model to start from, which would be lost: choose another folder.", previous.path
        )
    corpus = pretraining_corpus(job.loaded, settings.corpus)
    inputs = {"base_model": job.loaded.identity, "dataset": job.view.identity}

    def overlap_counted(found: Artifact) -> bool:
        result = found.manifest.measured.finetuning
        return corpus is None or bool(result and result.pretraining_overlap is not None)

    return drive(partial(_finetune, job, corpus, inputs), out, job.settings, inputs, replace, began, overlap_counted)


def _finetune(job: FinetuneInputs, corpus: Any, inputs: dict[str, Input], run: Run) -> Artifact | None:
    tuner = job.tuner()
    assessed = run_seeds(tuner, corpus, run)
    if not processes().is_main_process:
        return None
    assert assessed.best is not None
    manifest = Manifest(
        kind="model",
        language=tuner.data.task.language,
        license=inherited_license(job.loaded.identity.license, job.view.identity.license),
        settings=job.settings.recorded(),
        inputs=inputs,
        measured=Measured(finetuning=assessed.result),
    )
    with writing(run.out, "model") as draft:
        save_model(assessed.best.model, job.loaded.tokenizer, draft.path, tuner.recipe.length)
        save_losses(assessed.best.losses, draft.path)
        write_card(draft.seal(manifest))
    return Artifact.open(run.out)
