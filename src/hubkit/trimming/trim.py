"""`hubkit trim`."""

from pathlib import Path
from typing import Any

from transformers import PreTrainedTokenizerFast

from hubkit.artifact import Artifact, StrPath, check_destination, writing
from hubkit.cards.write import write_card
from hubkit.corpus.licenses import inherited_license
from hubkit.corpus.view import open_dataset
from hubkit.errors import HubkitError
from hubkit.manifest import Manifest, Measured
from hubkit.measures.trimming import TrimmingMeasures
from hubkit.models.hardware import isolated
from hubkit.models.loading import Loaded, load_model, save_model
from hubkit.progress import say
from hubkit.replacing import Replace, reusable
from hubkit.tokenizer.loading import end_id, token_stream
from hubkit.trimming.compare import Comparison
from hubkit.trimming.settings import TrimSettings
from hubkit.trimming.vocabulary import Vocabulary
from hubkit.trimming.weights import needed_tokens, with_tokens


@isolated()
def trim_vocabulary(
    model: StrPath, dataset: Any, *, out: StrPath, replace: Replace = False, **options: Any
) -> Artifact:
    """Cut a masked model down to the tokens that a dataset's train split uses. The options are `TrimSettings`'s."""
    settings = TrimSettings.parse(options)
    check_destination(out, "model")
    if Path(out).exists() and Path(model).exists() and Path(out).samefile(model):
        raise HubkitError(f"{out} holds the model to start from, and would be replaced: choose another folder.")
    previous = Artifact.find(out)
    if previous and not previous.manifest.measured.trimming:
        raise HubkitError(f"{previous.path} holds a pretrained model, which would be lost: choose another folder.")
    view, base = open_dataset(dataset), load_model(model)
    inputs, recorded = {"dataset": view.identity, "base_model": base.identity}, settings.model_dump(mode="json")
    if found := reusable(out, recorded, inputs, replace):
        return found
    vocabulary = Vocabulary(base.tokenizer.backend_tokenizer, base.identity.name)
    counts = token_stream(view, "train", base.tokenizer).counts.copy()
    counts[end_id(base.tokenizer)] = 0
    if counts.max() < settings.min_count:
        raise HubkitError(
            f"The train split of {view.identity.name} uses no token {settings.min_count} times: add more text."
        )
    kept = vocabulary.choose(counts, needed_tokens(base.model), settings)
    say(f"Keeping {len(kept):,} of {len(vocabulary.ids):,} tokens.")
    split = next((name for name in ("validation", "test") if name in view.files), "train")
    with writing(out, "model") as draft:
        _save(base, vocabulary, kept, draft.path)
        comparison = Comparison(base, load_model(draft.path))  # as a user will load it
        coverage, covered_lines = comparison.coverage(view, split)
        checked_lines, difference = comparison.state_difference(covered_lines)
        measures = TrimmingMeasures(
            architecture=base.model.config.model_type,
            tokenizer_kind=vocabulary.kind,
            length=base.max_length,
            vocab_size=len(kept),
            original_vocab_size=len(vocabulary.ids),
            parameters=comparison.trimmed.model.num_parameters(),
            original_parameters=base.model.num_parameters(),
            corpus_tokens=int(counts.sum()),
            min_count=settings.min_count,
            corpus_kept_share=round(float(counts[kept].sum() / counts.sum()), 5),
            held_out=None if split == "train" else coverage,
            checked_lines=checked_lines,
            largest_state_difference=difference,
        )
        del comparison  # Windows renames no folder while a file in it is mapped
        manifest = Manifest(
            kind="model",
            language=view.language,
            license=inherited_license(base.identity.license, view.identity.license),
            settings=recorded,
            inputs=inputs,
            measured=Measured(trimming=measures),
        )
        write_card(draft.seal(manifest))
    return Artifact.open(out)


def _save(base: Loaded, vocabulary: Vocabulary, kept: list[int], folder: Path) -> None:
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=vocabulary.only(kept),
        model_input_names=base.tokenizer.model_input_names,
        clean_up_tokenization_spaces=base.tokenizer.clean_up_tokenization_spaces,
        **base.tokenizer.special_tokens_map,
    )
    save_model(with_tokens(base.model, kept), tokenizer, folder, base.max_length)
