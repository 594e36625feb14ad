"""How finely a tokenizer cuts text, and `hubkit tokenizer compare`."""

import os
from collections.abc import Sequence
from typing import Any

import polars as pl
from tokenizers import Tokenizer

from hubkit.core.artifact import Artifact, StrPath
from hubkit.core.display import Table, as_html
from hubkit.core.errors import HubkitError
from hubkit.core.measures.training import Splitting
from hubkit.core.messages import msg, numeral
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.hub.fetch import locate
from hubkit.tokenizer.documents import sample_text
from hubkit.tokenizer.encode import TextEncoder

MEASURED_BYTES = 1_000_000
EXAMPLES = 6


class Splittings(list[dict[str, Any]]):
    """One entry for each tokenizer."""

    def tables(self) -> tuple[Table, Table]:
        """The figures, and the examples."""
        figures = [
            [
                one["tokenizer"],
                one["vocab_size"],
                name,
                numeral(cut.tokens_per_word, ".3f"),
                numeral(cut.whole_word_share, ".1%"),
            ]
            for one in self
            for name, cut in {"all": one["overall"], **one["varieties"]}.items()
        ]
        examples = [["·".join(one["examples"][word]) for one in self] for word in self[0]["examples"]]
        return (
            Table(
                [msg("Tokenizer"), msg("Vocabulary"), msg("Text"), msg("Tokens a word"), msg("Whole words")], figures
            ),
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


def measure_splitting(tokenizer: Tokenizer, view: DatasetView) -> dict[str, Any]:
    """The fields of `TokenizerMeasures` that come from held-out text. A word is a run of letters and marks."""
    split = next((name for name in ("validation", "test") if name in view.files), "train")
    sample = sample_text(view, split, MEASURED_BYTES)
    words = (
        sample.select("variety", word=pl.col("text").str.extract_all(r"[\p{L}\p{M}]+"))
        .explode("word")
        .drop_nulls("word")
        .group_by("variety", "word")
        .len("uses")
        .sort(["uses", "word"], descending=[True, False])
    )
    if words.is_empty():
        raise HubkitError(
            "The {split} split of {name} holds no word to measure a tokenizer on.", split, view.identity.name
        )
    ids = TextEncoder(tokenizer).each((" " + words["word"]).to_list())
    words = words.with_columns(ids, tokens=ids.list.len().cast(pl.Int64))
    long_words = words.filter(pl.col("word").str.len_chars().is_between(8, 20)).unique("word", maintain_order=True)
    examples = long_words.gather_every(max(1, len(long_words) // EXAMPLES)).head(EXAMPLES)
    by_variety = words.drop_nulls("variety").sort("variety").group_by("variety", maintain_order=True)
    return {
        "measured_on": split,
        "overall": _splitting(words),
        "varieties": {variety: _splitting(part) for (variety,), part in by_variety},
        "examples": {word: _readable(tokenizer, pieces) for word, pieces in examples.select("word", "ids").iter_rows()},
    }


def _splitting(words: pl.DataFrame) -> Splitting:
    total = int(words["uses"].sum())
    return Splitting(
        words=total,
        tokens_per_word=round(int((words["uses"] * words["tokens"]).sum()) / total, 4),
        whole_word_share=round(int(words.filter(tokens=1)["uses"].sum()) / total, 4),
    )


def _readable(tokenizer: Tokenizer, ids: list[int]) -> list[str]:
    """Pieces as letters; tokens that each hold part of one letter's bytes are shown together."""
    pieces, pending = [], []
    for token in ids:
        pending.append(token)
        if not (text := tokenizer.decode(pending, skip_special_tokens=False)).endswith("\ufffd"):
            pieces.append(text.strip().removeprefix("##"))
            pending = []
    return [piece for piece in pieces if piece]
