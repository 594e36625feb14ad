"""`hubkit tokenizer compare`."""

import os
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

from hubkit.artifact import Artifact, StrPath
from hubkit.corpus.view import open_dataset
from hubkit.display import Table, as_html
from hubkit.hub.fetch import locate
from hubkit.tokenizer.splitting import measure_splitting


class Splittings(list[dict[str, Any]]):
    """One entry for each tokenizer."""

    def tables(self) -> tuple[Table, Table]:
        """The figures, and the examples."""
        figures = [
            [one["tokenizer"], one["vocab_size"], name, f"{cut.tokens_per_word:.3f}", f"{cut.whole_word_share:.1%}"]
            for one in self
            for name, cut in {"all": one["overall"], **one["varieties"]}.items()
        ]
        examples = [["·".join(one["examples"][word]) for one in self] for word in self[0]["examples"]]
        return (
            Table(["Tokenizer", "Vocabulary", "Text", "Tokens a word", "Whole words"], figures),
            Table([one["tokenizer"] for one in self], examples),
        )

    def _repr_html_(self) -> str | None:
        return as_html(*self.tables()) if self else None


def compare_tokenizers(tokenizers: StrPath | Sequence[StrPath], *, data: Any) -> Splittings:
    """How each tokenizer cuts the same held-out words: overall, by variety and on examples."""
    tokenizers = [tokenizers] if isinstance(tokenizers, str | os.PathLike) else tokenizers
    view = open_dataset(data)
    backends = [_backend(reference) for reference in tokenizers]
    return Splittings(
        {"tokenizer": str(reference), "vocab_size": backend.get_vocab_size(), **measure_splitting(backend, view)}
        for reference, backend in zip(tokenizers, backends, strict=True)
    )


def _backend(reference: StrPath) -> Tokenizer:
    """hubkit's own file is the whole tokenizer, which spares the seconds that transformers takes to import."""
    own = Artifact.find(locate(reference, "tokenizer").path)
    if own and own.manifest.kind == "tokenizer" and not own.changed_files():
        return Tokenizer.from_file(str(own.path / "tokenizer.json"))
    from hubkit.tokenizer.loading import load_tokenizer

    return load_tokenizer(reference).tokenizer.backend_tokenizer
