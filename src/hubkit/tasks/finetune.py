"""`hubkit finetune`: a stock model for one task, with its measured card."""

from typing import Any

from hubkit.artifact import Artifact, StrPath, check_destination, up_to_date, writing
from hubkit.cards.write import write_card
from hubkit.corpus.licenses import inherited_license
from hubkit.errors import HubkitError
from hubkit.manifest import Manifest, Measured
from hubkit.tasks.assess import run_seeds
from hubkit.tasks.data import read_task
from hubkit.tasks.overlap import pretraining_corpus
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.tuner import Tuner, language_of, load_encoder
from hubkit.training.loading import save_model


def finetune(model: StrPath, dataset: Any, *, out: StrPath, **options: Any) -> Artifact:
    """Fine-tune once for each seed, and save the run that does best on validation."""
    settings = TaskSettings.parse(options)
    check_destination(out, "model")
    previous = Artifact.find(out)
    if previous and not previous.manifest.measured.finetuning:
        raise HubkitError(f"{previous.path} holds a pretrained model, which would be lost: choose another folder.")
    loaded = load_encoder(model)
    data = read_task(dataset, settings, language_of(loaded))
    if previous and previous.path.samefile(loaded.path):
        raise HubkitError(f"{previous.path} is the model to start from, which would be lost: choose another folder.")
    corpus = pretraining_corpus(loaded, settings.corpus)
    stored = settings.model_dump(mode="json", exclude={"corpus", "suite_folder"})
    inputs = {"base_model": loaded.identity, "dataset": data.identity}
    if found := up_to_date(out, stored, inputs):
        result = found.manifest.measured.finetuning
        if corpus is None or (result and result.pretraining_overlap is not None):
            return found
    with writing(out, "model") as draft:
        tuner = Tuner(loaded, data, settings)
        assessed = run_seeds(tuner, settings, corpus, keep_best=True)
        save_model(assessed.model, loaded.tokenizer, draft.path, tuner.encoder.length)
        manifest = Manifest(
            kind="model",
            language=data.language,
            license=inherited_license(loaded.identity.license, data.identity.license),
            settings=stored,
            inputs=inputs,
            measured=Measured(finetuning=assessed.result),
        )
        write_card(draft.seal(manifest))
    return Artifact.open(out)
