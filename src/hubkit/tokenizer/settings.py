"""The settings of `hubkit tokenizer train`."""

from typing import Literal

from pydantic import Field

from hubkit.core.settings import Bytes, Settings

Kind = Literal["byte-bpe", "wordpiece", "unigram", "char"]


class TokenizerSettings(Settings):
    kind: Kind = Field("byte-bpe", description="How words are cut.")
    vocab_size: int = Field(8192, ge=261, le=1_000_000, description="The most tokens; a small corpus gives fewer.")
    min_frequency: int = Field(2, ge=1, description="How often a pair must occur to merge (byte-bpe, wordpiece).")
    lowercase: bool = Field(False, description="Lower-case all text. Accents stay.")
    added_tokens: list[str] = Field([], description="A token that is never cut. Repeat it for several.")
    sample: Bytes | None = Field(None, description="The most text to learn from, as in 50MB; by default 1 kB a token.")
    seed: int = Field(0, ge=0, description="The seed of the sample.")
