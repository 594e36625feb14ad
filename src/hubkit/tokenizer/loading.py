"""Opening any TOKENIZER: a folder or a Hub id, made by hubkit or not."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from hubkit.artifact import Artifact, StrPath
from hubkit.cards.licenses import declared_terms
from hubkit.errors import HubkitError
from hubkit.hub.fetch import Located, locate
from hubkit.measures.record import Input
from hubkit.tokenizer.encode import TextEncoder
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
        raise HubkitError(f"{located.name} is a dataset, but a tokenizer is needed here.")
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
        raise HubkitError(f"{located.name} holds no tokenizer that transformers can load ({reason}).") from None
    # Without its vocabulary file, a tokenizer class loads with its special tokens alone and no error.
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise HubkitError(f"{located.name} has no tokenizer.json: save its tokenizer with a recent transformers.")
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
