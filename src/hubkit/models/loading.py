"""Opening any MODEL: a folder or a Hub id, made by hubkit or not."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from hubkit.cards.licenses import declared_terms
from hubkit.cards.subject import read_json
from hubkit.core.artifact import Artifact, StrPath, file_sha256, json_sha256
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Input
from hubkit.corpus.licenses import declared_license
from hubkit.hub.fetch import Located, locate
from hubkit.models import forward  # noqa: F401  (registers the classes that transformers lacks)
from hubkit.models.hardware import isolated
from hubkit.models.kinds import HEADS, Kind, kind_of
from hubkit.tokenizer.loading import save_tokenizer, stock_tokenizer


@dataclass(frozen=True)
class Loaded:
    model: Any
    tokenizer: Any
    identity: Input  # its hash is that of model.safetensors
    artifact: Artifact | None
    path: Path
    max_length: int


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
    weights = sorted(located.path.glob("model*.safetensors"))
    if not weights:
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
    try:
        model, report = auto_class(kind).from_pretrained(located.path, dtype=torch.float32, **safely)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().splitlines()[0].rstrip(". ")
        raise HubkitError("{name} cannot be loaded ({reason}).", located.name, reason) from None
    if masked and report["missing_keys"]:
        raise HubkitError(
            "{name} has no trained fill-mask head: use the model that it was fine-tuned from.", located.name
        )
    hashes = [file_sha256(path) for path in weights]
    artifact = Artifact.find(located.path)
    identity = Input(
        name=located.name,
        sha256=hashes[0] if len(hashes) == 1 else json_sha256(hashes),
        hub_id=located.hub_id,
        revision=located.revision,
        license=artifact.manifest.license if artifact else declared_license(located.path / "README.md"),
        **declared_terms(located.path),
    )
    return Loaded(model.eval(), tokenizer, identity, artifact, located.path, _max_length(model, tokenizer))


def _max_length(model: Any, tokenizer: Any) -> int:
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)  # RoBERTa's positions start after it
    positions = getattr(model.config, "max_position_embeddings", 512) - (0 if padding is None else padding + 1)
    return min(positions, tokenizer.model_max_length)


@isolated()
def save_model(model: Any, tokenizer: Any, folder: Path, max_length: int) -> None:
    model.save_pretrained(folder)
    save_tokenizer(tokenizer, folder, max_length)
