"""A model's tokenizer: opening one from a folder or a Hub id, its special tokens, and saving it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import processors
from transformers import AutoTokenizer

from hubkit.cards.licenses import declared_terms
from hubkit.core.artifact import Artifact, StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Input
from hubkit.corpus.view import DatasetView
from hubkit.hub.fetch import Located, locate
from hubkit.tokenizer.encode import TextEncoder, TokenStream, encode_split
from hubkit.tokenizer.kinds import write_config


@dataclass(frozen=True)
class LoadedTokenizer:
    tokenizer: Any
    identity: Input
    artifact: Artifact | None


def load_tokenizer(reference: StrPath) -> LoadedTokenizer:
    located = locate(reference, "tokenizer")
    artifact = Artifact.find(located.path)
    if artifact and artifact.manifest.kind == "dataset":
        raise HubkitError("{name} is a dataset, but a tokenizer is needed here.", located.name)
    tokenizer = stock_tokenizer(located)
    digest = TextEncoder(tokenizer.backend_tokenizer).digest
    terms = declared_terms(located.path)
    identity = Input(name=located.name, sha256=digest, hub_id=located.hub_id, revision=located.revision, **terms)
    return LoadedTokenizer(tokenizer, identity, artifact)


def stock_tokenizer(located: Located) -> Any:
    try:
        tokenizer = AutoTokenizer.from_pretrained(located.path, trust_remote_code=False)
    except Exception as error:  # the tokenizers library raises plain exceptions
        reason = str(error).strip().splitlines()[0].rstrip(".: ")
        raise HubkitError(
            "{name} holds no tokenizer that transformers can load ({reason}).", located.name, reason
        ) from None
    # Without its vocabulary file, a tokenizer class loads with its special tokens alone and no error.
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise HubkitError("{name} has no tokenizer.json: save its tokenizer with a recent transformers.", located.name)
    return tokenizer


def save_tokenizer(tokenizer: Any, folder: Path, max_length: int) -> None:
    """Save beside a model, so that `AutoTokenizer` gives the ids that training saw."""
    tokenizer.model_max_length = max_length
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.no_truncation()
    tokenizer.save_pretrained(folder)
    config = json.loads((folder / "tokenizer_config.json").read_bytes())
    # The other saved arguments describe the class, or the place, that it was loaded from.
    kept = {key: value for key, value in config.items() if key.endswith("_token") or key.startswith("clean_up")}
    write_config(folder, {**kept, "model_max_length": max_length, "model_input_names": tokenizer.model_input_names})


@dataclass(frozen=True)
class SpecialIds:
    start: int
    end: int
    pad: int
    mask: int

    @classmethod
    def of(cls, tokenizer: Any, causal: bool = False) -> "SpecialIds":
        if causal:
            end = end_id(tokenizer)
            return cls(end, end, end if tokenizer.pad_token_id is None else tokenizer.pad_token_id, end)
        ids = {role: getattr(tokenizer, f"{role}_token_id") for role in ("cls", "sep", "pad", "mask")}
        if missing := [role for role, token in ids.items() if token is None]:
            raise HubkitError(
                "The tokenizer has no {missing} token: train one with `hubkit tokenizer train`.", missing[0]
            )
        return cls(*ids.values())


def end_id(tokenizer: Any) -> int:
    """The token that parts documents."""
    for token in (tokenizer.sep_token_id, tokenizer.eos_token_id):
        if token is not None:
            return token
    raise HubkitError("The tokenizer has no end token: train one with `hubkit tokenizer train`.")


def token_stream(view: DatasetView, split: str, tokenizer: Any) -> TokenStream:
    return encode_split(view, split, tokenizer.backend_tokenizer, end_id(tokenizer))


def frame_for_encoder(tokenizer: Any, typed: bool) -> None:
    """Make a new model's tokenizer give token types if, and only if, the model reads them."""
    tokenizer.model_input_names = ["input_ids", *["token_type_ids"] * typed, "attention_mask"]
    backend = tokenizer.backend_tokenizer
    if typed and not any(backend.encode("a", "a").type_ids):
        steps: list[Any] = [
            processors.BertProcessing(
                (tokenizer.sep_token, tokenizer.sep_token_id), (tokenizer.cls_token, tokenizer.cls_token_id)
            )
        ]
        before = json.loads(backend.to_str())["post_processor"] or {}
        if before.get("trim_offsets"):
            steps.insert(0, processors.ByteLevel(add_prefix_space=before["add_prefix_space"], trim_offsets=True))
        backend.post_processor = processors.Sequence(steps)


def frame_for_causal(tokenizer: Any) -> None:
    """A prompt follows the end token, as a document does in training, and is not closed by one."""
    end = end_id(tokenizer)
    text = tokenizer.convert_ids_to_tokens(end)
    tokenizer.bos_token = tokenizer.eos_token = text
    tokenizer.mask_token = tokenizer.cls_token = None
    tokenizer.model_input_names = ["input_ids", "attention_mask"]
    tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing(
        single=["end", "$A"],
        pair=["end", "$A", "end", "$B"],
        special_tokens=[{"id": "end", "ids": [end], "tokens": [text]}],
    )
