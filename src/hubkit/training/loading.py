"""Opening any MODEL: a folder or a Hub id, made by hubkit or not."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import torch
from safetensors import SafetensorError
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM
from transformers.models.auto import modeling_auto
from transformers.utils import logging

from hubkit.artifact import Artifact, StrPath, file_sha256, json_sha256
from hubkit.cards.licenses import declared_terms
from hubkit.corpus.licenses import declared_license
from hubkit.errors import HubkitError
from hubkit.hub.fetch import Located, locate
from hubkit.measures.record import Input
from hubkit.tokenizer.loading import save_tokenizer, stock_tokenizer
from hubkit.training.gru import GruForCausalLM

ModelKind = Literal["masked", "causal", "seq2seq", "other"]


@dataclass(frozen=True)
class Loaded:
    model: Any
    tokenizer: Any
    identity: Input  # its hash is that of model.safetensors
    artifact: Artifact | None
    path: Path
    max_length: int


def quiet_transformers() -> None:
    """Its loading reports and bars are written for programmers; what matters in them is checked here."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()


def model_kind(reference: StrPath) -> ModelKind:
    """What the saved class does. transformers would also load an encoder as a causal model, and give nonsense."""
    return _kind(locate(reference, "model"))


def _kind(located: Located) -> ModelKind:
    try:
        config = json.loads((located.path / "config.json").read_bytes())
        [saved, *_], family = config.get("architectures") or [None], config.get("model_type")
    except (OSError, ValueError, AttributeError):
        raise HubkitError(f"{located.name} is not a model: it needs config.json and model.safetensors.") from None
    if config.get("is_encoder_decoder"):
        return "seq2seq"
    masked = modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES.get(family)
    if masked and saved in (masked, None, modeling_auto.MODEL_FOR_PRETRAINING_MAPPING_NAMES.get(family)):
        return "masked"
    causal = {GruForCausalLM.__name__, *modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.values()}
    return "causal" if saved in causal else "other"


def load_model(reference: StrPath, auto_class: Any = AutoModelForMaskedLM, **config: Any) -> Loaded:
    """The model in fp32 and evaluation mode. No pickle is opened and no code of the repository runs."""
    located = locate(reference, "model")
    weights = sorted(located.path.glob("model*.safetensors"))
    if not weights or not (located.path / "config.json").is_file():
        raise HubkitError(f"{located.name} is not a model: it needs config.json and model.safetensors.")
    quiet_transformers()
    tokenizer = stock_tokenizer(located)
    masked, causal = auto_class is AutoModelForMaskedLM, auto_class is AutoModelForCausalLM
    if causal and _kind(located) != "causal":
        raise HubkitError(f"{located.name} does not predict the next token: choose a causal model like GPT-2.")
    if masked and _kind(located) == "seq2seq":  # transformers would load BART as a masked model
        raise HubkitError(f"{located.name} has no mask token or is no encoder: choose a model like RoBERTa.")
    if masked and (tokenizer.mask_token_id is None or _kind(located) == "causal"):
        raise HubkitError(f"{located.name} has no mask token, so it cannot fill gaps: choose an encoder like RoBERTa.")
    safely = {"use_safetensors": True, "trust_remote_code": False, "output_loading_info": True}
    try:
        model, report = auto_class.from_pretrained(located.path, dtype=torch.float32, **safely, **config)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().splitlines()[0].rstrip(". ")
        raise HubkitError(f"{located.name} cannot be loaded ({reason}).") from None
    if masked and report["missing_keys"]:
        raise HubkitError(f"{located.name} has no trained fill-mask head: use the model that it was fine-tuned from.")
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


def save_model(model: Any, tokenizer: Any, folder: Path, max_length: int) -> None:
    quiet_transformers()
    model.save_pretrained(folder)
    save_tokenizer(tokenizer, folder, max_length)
