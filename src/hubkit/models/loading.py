"""Opening any MODEL: a folder or a Hub id, made by hubkit or not."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from transformers.initialization import no_init_weights

from hubkit.cards.licenses import declared_terms
from hubkit.cards.subject import read_json
from hubkit.core.artifact import Artifact, StrPath, file_sha256, json_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Input
from hubkit.corpus.licenses import declared_license
from hubkit.hub.fetch import Located, locate
from hubkit.models import forward
from hubkit.models.hardware import isolated
from hubkit.models.kinds import HEADS, Kind, is_stock, kind_of
from hubkit.tokenizer.loading import save_tokenizer, stock_tokenizer


@dataclass(frozen=True)
class Loaded:
    model: Any
    tokenizer: Any
    located: Located
    artifact: Artifact | None
    max_length: int

    @property
    def name(self) -> str:
        return self.located.name

    @property
    def path(self) -> Path:
        return self.located.path

    @cached_property
    def identity(self) -> Input:
        """Its hash is that of model.safetensors. Hashing takes longer than loading, so it waits until it is needed."""
        hashes = [file_sha256(path) for path in _weight_files(self.path)]
        return Input(
            name=self.name,
            sha256=hashes[0] if len(hashes) == 1 else json_sha256(hashes),
            hub_id=self.located.hub_id,
            revision=self.located.revision,
            license=self.artifact.manifest.license if self.artifact else declared_license(self.path / "README.md"),
            **declared_terms(self.path),
        )


def _weight_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("model*.safetensors"))


def read_config(located: Located) -> dict[str, Any]:
    if not (config := read_json(located.path / "config.json")):
        raise HubkitError("{name} is not a model: it needs config.json and model.safetensors.", located.name)
    return config


def model_kind(reference: StrPath) -> Kind:
    return kind_of(read_config(locate(reference, "model")))


def auto_class(kind: Kind) -> Any:
    return getattr(transformers, f"AutoModel{HEADS[kind].suffix}")


@isolated()
def load_model(reference: StrPath, kind: Kind = "masked") -> Loaded:
    """With the head of that kind, in fp32 and evaluation mode. No pickle is opened and no code of the repo runs."""
    located = locate(reference, "model")
    if not _weight_files(located.path):
        raise HubkitError("{name} is not a model: it needs config.json and model.safetensors.", located.name)
    config, tokenizer, masked = read_config(located), stock_tokenizer(located), kind == "masked"
    if kind == "causal" and kind_of(config) != "causal":
        raise HubkitError("{name} does not predict the next token: choose a causal model like GPT-2.", located.name)
    if masked and config.get("is_encoder_decoder"):  # transformers would load BART as a masked model
        raise HubkitError("{name} has no mask token or is no encoder: choose a model like RoBERTa.", located.name)
    if masked and (tokenizer.mask_token_id is None or kind_of(config) == "causal"):
        raise HubkitError(
            "{name} has no mask token, so it cannot fill gaps: choose an encoder like RoBERTa.", located.name
        )
    torch.manual_seed(0)  # a checkpoint without a pooler is given a random one
    safely = {"use_safetensors": True, "trust_remote_code": False, "output_loading_info": True}
    artifact, report = Artifact.find(located.path), {"missing_keys": ()}
    try:
        if not (artifact and (model := _load_as_saved(located.path, config, kind))):
            model, report = auto_class(kind).from_pretrained(located.path, dtype=torch.float32, **safely)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().splitlines()[0].rstrip(". ")
        raise HubkitError("{name} cannot be loaded ({reason}).", located.name, reason) from None
    if masked and report["missing_keys"]:
        raise HubkitError(
            "{name} has no trained fill-mask head: use the model that it was fine-tuned from.", located.name
        )
    return Loaded(model.eval(), tokenizer, located, artifact, _max_length(model, tokenizer))


def _load_as_saved(folder: Path, config: dict[str, Any], kind: Kind) -> Any | None:
    """A model whose saved tensors are exactly its own, or None.

    Most of the time that `from_pretrained` takes for a small model goes on preparing to convert other checkpoints.
    """
    model_type, file = config.get("model_type"), folder / "model.safetensors"
    if not (model_type in forward.BY_MODEL_TYPE and is_stock(model_type) and kind_of(config) == kind and file.exists()):
        return None
    with no_init_weights():
        model = auto_class(kind).from_config(transformers.CONFIG_MAPPING[model_type](**config), dtype=torch.float32)
    saved, tied = load_file(file), model.get_expanded_tied_weights_keys(all_submodels=True)
    wanted = {name: (value.shape, value.dtype) for name, value in model.state_dict().items() if name not in tied}
    if wanted != {name: (value.shape, value.dtype) for name, value in saved.items()}:
        return None
    model.load_state_dict(saved, strict=False, assign=True)
    model.tie_weights()
    if model.can_generate() and (folder / "generation_config.json").exists():
        model.generation_config = transformers.GenerationConfig.from_pretrained(folder)
    return model


def _max_length(model: Any, tokenizer: Any) -> int:
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)  # RoBERTa's positions start after it
    positions = getattr(model.config, "max_position_embeddings", 512) - (0 if padding is None else padding + 1)
    return min(positions, tokenizer.model_max_length)


@isolated()
def save_model(model: Any, tokenizer: Any, folder: Path, max_length: int) -> None:
    model.save_pretrained(folder)
    save_tokenizer(tokenizer, folder, max_length)
