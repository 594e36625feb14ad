"""What trimming a model's vocabulary measured."""

from hubkit.core.measures.record import Record


class Coverage(Record):
    """How the trimmed tokenizer cuts text that did not choose its tokens."""

    split: str
    tokens: int  # by the original tokenizer
    kept_share: float  # of those tokens
    unchanged_share: float  # of the lines: the same tokens, and so the same hidden states
    length_ratio: float  # tokens now, for each token before
    unknown_share: float  # of the tokens now
    original_unknown_share: float


class TrimmingMeasures(Record):
    architecture: str
    tokenizer_kind: str  # unigram, wordpiece or bpe
    length: int
    vocab_size: int
    original_vocab_size: int
    parameters: int
    original_parameters: int
    corpus_tokens: int
    min_count: int  # how often the train split had to use a token, for it to be kept
    corpus_kept_share: float  # of the train split's tokens
    held_out: Coverage | None = None  # None where the dataset has only a train split
    checked_lines: int  # lines of unchanged tokens that both models read
    largest_state_difference: float  # between their last hidden states
