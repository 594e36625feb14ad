"""`hubkit finetune`: a stock model for one task, with its measured card."""

import math
import shutil
import time
from pathlib import Path
from typing import Any

from hubkit.artifact import Artifact, StrPath, check_destination, exclusive, work_folder, writing
from hubkit.cards.write import write_card
from hubkit.corpus.licenses import inherited_license
from hubkit.errors import HubkitError
from hubkit.manifest import Manifest, Measured
from hubkit.measures.record import Input
from hubkit.models.hardware import isolated
from hubkit.models.loading import save_model
from hubkit.replacing import Replace, input_hashes, reusable
from hubkit.tasks.assess import Job, run_seeds
from hubkit.tasks.overlap import pretraining_corpus
from hubkit.tasks.runs import Stopped
from hubkit.tasks.settings import TaskSettings
from hubkit.training.checkpoints import has_checkpoint
from hubkit.training.pretrain import Paused
from hubkit.training.run_record import Started


@isolated()
def finetune(
    model: StrPath, dataset: Any, *, out: StrPath, replace: Replace = False, **options: Any
) -> Artifact | Paused:
    """Fine-tune once for each seed, and save the run that does best on validation."""
    began, settings = time.monotonic(), TaskSettings.parse(options)
    check_destination(out, "model")
    previous = Artifact.find(out)
    if previous and not previous.manifest.measured.finetuning:
        raise HubkitError(f"{previous.path} holds a pretrained model, which would be lost: choose another folder.")
    job = Job.open(model, dataset, settings)
    if previous and previous.path.samefile(job.loaded.path):
        raise HubkitError(f"{previous.path} is the model to start from, which would be lost: choose another folder.")
    corpus = pretraining_corpus(job.loaded, settings.corpus)
    stored, inputs = job.settings.recorded(), {"base_model": job.loaded.identity, "dataset": job.view.identity}
    work, hashes = work_folder(out, "training"), input_hashes(inputs)
    with exclusive(out, "training-lock"):
        found = reusable(out, stored, inputs, replace)
        if not Started.to_resume(work, stored, hashes, replace) and found:
            result = found.manifest.measured.finetuning
            if corpus is None or (result and result.pretraining_overlap is not None):
                return found
        try:
            if not has_checkpoint(work):
                shutil.rmtree(work, ignore_errors=True)
                Started(settings=stored, inputs=hashes).save(work)
            _train_and_write(job, corpus, inputs, out, work, began + (settings.stop_after or math.inf))
        except Stopped as stopped:
            return Paused(stopped.step, stopped.spent, work)
        finally:
            if not has_checkpoint(work):
                shutil.rmtree(work, ignore_errors=True)
        shutil.rmtree(work)
    return Artifact.open(out)


def _train_and_write(
    job: Job, corpus: Any, inputs: dict[str, Input], out: StrPath, work: Path, deadline: float
) -> None:
    tuner = job.tuner()
    assessed = run_seeds(tuner, corpus, work, deadline)
    manifest = Manifest(
        kind="model",
        language=tuner.data.language,
        license=inherited_license(job.loaded.identity.license, job.view.identity.license),
        settings=job.settings.recorded(),
        inputs=inputs,
        measured=Measured(finetuning=assessed.result),
    )
    with writing(out, "model") as draft:
        save_model(assessed.model, job.loaded.tokenizer, draft.path, tuner.recipe.length)
        write_card(draft.seal(manifest))
