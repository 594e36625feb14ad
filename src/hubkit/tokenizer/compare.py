"""`hubkit tokenizer compare`."""

import os
from collections.abc import Sequence
from typing import Any

from hubkit.artifact import StrPath
from hubkit.corpus.view import open_dataset
from hubkit.tokenizer.loading import load_tokenizer
from hubkit.tokenizer.splitting import measure_splitting


def compare_tokenizers(tokenizers: StrPath | Sequence[StrPath], *, data: Any) -> list[dict[str, Any]]:
    """How each tokenizer cuts the same held-out words: overall, by variety and on examples."""
    tokenizers = [tokenizers] if isinstance(tokenizers, str | os.PathLike) else tokenizers
    view = open_dataset(data)
    backends = [load_tokenizer(reference).tokenizer.backend_tokenizer for reference in tokenizers]
    return [
        {"tokenizer": str(reference), "vocab_size": backend.get_vocab_size(), **measure_splitting(backend, view)}
        for reference, backend in zip(tokenizers, backends, strict=True)
    ]
