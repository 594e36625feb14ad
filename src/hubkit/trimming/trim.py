"""`hubkit trim`: a stock model with only some rows of its vocabulary, checked against the one that it was cut from."""

import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from transformers import AutoModelForMaskedLM, PreTrainedTokenizerFast

from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact, StrPath, check_destination, writing
from hubkit.core.errors import CheckFailed, HubkitError
from hubkit.core.manifest import Manifest, Measured
from hubkit.core.measures.training import Coverage, TrimmingMeasures
from hubkit.core.progress import say
from hubkit.core.replacing import Replace, reusable
from hubkit.corpus.licenses import inherited_license
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.models.forward import hidden_states
from hubkit.models.hardware import isolated
from hubkit.models.loading import Loaded, load_model, save_model
from hubkit.tokenizer.compare import MEASURED_BYTES
from hubkit.tokenizer.documents import sample_text
from hubkit.tokenizer.encode import TextEncoder
from hubkit.tokenizer.loading import end_id, token_stream
from hubkit.trimming.settings import TrimSettings
from hubkit.trimming.vocabulary import Vocabulary

CHECKED_LINES, CHECKED_TOKENS = 8, 64
ROUNDING = 1e-3


@isolated()
def trim_vocabulary(
    model: StrPath, dataset: Any, *, out: StrPath, replace: Replace = False, **options: Any
) -> Artifact:
    """Cut a masked model down to the tokens that a dataset's train split uses. The options are `TrimSettings`'s."""
    settings = TrimSettings.parse(options)
    check_destination(out, "model")
    if Path(out).exists() and Path(model).exists() and Path(out).samefile(model):
        raise HubkitError("{folder} holds the model to start from, and would be replaced: choose another folder.", out)
    previous = Artifact.find(out)
    if previous and not previous.manifest.measured.trimming:
        raise HubkitError("{path} holds a pretrained model, which would be lost: choose another folder.", previous.path)
    view, base = open_dataset(dataset), load_model(model)
    inputs, recorded = {"dataset": view.identity, "base_model": base.identity}, settings.model_dump(mode="json")
    if found := reusable(out, recorded, inputs, replace):
        return found
    vocabulary = Vocabulary(base.tokenizer.backend_tokenizer, base.identity.name)
    counts = token_stream(view, "train", base.tokenizer).counts.copy()
    counts[end_id(base.tokenizer)] = 0
    if counts.max() < settings.min_count:
        raise HubkitError(
            "The train split of {name} uses no token {count} times: add more text.",
            view.identity.name,
            settings.min_count,
        )
    kept = vocabulary.choose(counts, needed_tokens(base.model), settings)
    say("Keeping {count:,} of {ids:,} tokens.", len(kept), len(vocabulary.ids))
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


def _named_tokens(config: Any) -> dict[str, int]:
    return {key: value for key, value in config.to_dict().items() if key.endswith("_token_id") and type(value) is int}


def needed_tokens(model: Any) -> set[int]:
    """Those that the configuration names. RoBERTa counts positions from the padding id, so that must not move."""
    padding = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", None) or 0
    return {*_named_tokens(model.config).values(), *range(padding)}


def with_tokens(model: Any, kept: list[int]) -> Any:
    config, new = copy.deepcopy(model.config), {old: number for number, old in enumerate(kept)}
    config.update({"vocab_size": len(kept), **{key: new.get(old) for key, old in _named_tokens(config).items()}})
    smaller, weights = AutoModelForMaskedLM.from_config(config), model.state_dict()
    # Whatever a class calls its embeddings, output layer and biases, they are what shrinks with the vocabulary.
    for name, wanted in smaller.state_dict().items():
        for axis, size in enumerate(wanted.shape):
            if weights[name].shape[axis] != size:
                weights[name] = weights[name].index_select(axis, torch.tensor(kept))
    smaller.load_state_dict(weights)
    return smaller.eval()


@dataclass(frozen=True)
class Comparison:
    original: Loaded
    trimmed: Loaded

    @property
    def kept(self) -> np.ndarray:
        """The old id of each new one."""
        old, new = self.original.tokenizer.get_vocab(), self.trimmed.tokenizer.get_vocab()
        return np.array([old[text] for text in sorted(new, key=new.__getitem__)])

    def coverage(self, view: DatasetView, split: str) -> tuple[Coverage, list[str]]:
        """On a sample of the split. Also the lines whose tokens are all kept."""
        pieces, kept = sample_text(view, split, MEASURED_BYTES)["text"], self.kept
        lines = [line for piece in pieces for line in piece.splitlines() if line.strip()]
        models = (self.original, self.trimmed)
        before, after = (TextEncoder(one.tokenizer.backend_tokenizer).each(lines) for one in models)
        old, new = (ids.to_arrow().flatten().to_numpy() for ids in (before, after))
        if not len(old):
            raise HubkitError(
                "The {split} split of {name} holds no text to measure a model on.", split, view.identity.name
            )
        covered = before.list.eval(pl.element().is_in(kept.tolist())).list.all()
        cuts = (ids.filter(covered).to_arrow().flatten().to_numpy() for ids in (before, after))
        if not np.array_equal(next(cuts), kept[next(cuts)]):
            raise self._changed()
        measured = Coverage(
            split=split,
            tokens=len(old),
            kept_share=round(float(np.isin(old, kept).mean()), 5),
            unchanged_share=round(int(covered.sum()) / len(lines), 5),
            length_ratio=round(len(new) / len(old), 5),
            unknown_share=round(float(np.mean(new == self.trimmed.tokenizer.unk_token_id)), 5),
            original_unknown_share=round(float(np.mean(old == self.original.tokenizer.unk_token_id)), 5),
        )
        return measured, pl.Series(lines).filter(covered).to_list()

    @torch.inference_mode()
    def state_difference(self, covered: list[str]) -> tuple[int, float]:
        """How many lines both models read, and the largest difference between their last hidden states."""
        lines = covered[:: max(1, len(covered) // CHECKED_LINES)][:CHECKED_LINES]
        length, largest = min(CHECKED_TOKENS, self.original.max_length), 0.0
        options = {"truncation": True, "split_special_tokens": True, "return_tensors": "pt"}
        for line in ["", *lines]:  # the empty one still tries the special tokens, where no line is covered
            both = self.original, self.trimmed
            read = [one.tokenizer(line, max_length=length, **options).input_ids for one in both]
            before, after = (
                hidden_states(one.model.base_model, ids, torch.ones_like(ids, dtype=torch.bool))
                for one, ids in zip(both, read, strict=True)
            )
            if before.shape != after.shape or not (before - after).abs().max() <= ROUNDING:
                raise self._changed()
            largest = max(largest, float((before - after).abs().max()))
        return len(lines), largest

    def _changed(self) -> CheckFailed:
        return CheckFailed(
            "Trimming would change how {name} reads text whose tokens are all kept, so nothing was written: "
            "use the model whole.",
            self.original.identity.name,
        )
