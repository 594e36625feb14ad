"""What training a tokenizer, training a model and trimming its vocabulary measured."""

from collections.abc import Iterator
from functools import partial

from hubkit.core.measures.record import Estimate, Input, Record
from hubkit.core.measures.results import FREQUENCIES, Result, perplexity
from hubkit.core.messages import msg


class Splitting(Record):
    """How a tokenizer cuts held-out text."""

    words: int
    tokens_per_word: float
    whole_word_share: float


class TokenizerMeasures(Record):
    kind: str
    vocab_size: int
    sample_bytes: int
    measured_on: str  # the split
    overall: Splitting
    varieties: dict[str, Splitting] = {}
    examples: dict[str, list[str]] = {}


class TrainingMeasures(Record):
    architecture: str
    objective: str = "mlm"
    parameters: int
    layers: int
    width: int
    length: int
    steps: int
    kept_step: int | None = None  # before `steps` where later weights were worse on the validation split
    tokens_seen: int
    corpus_tokens: int
    seconds: float
    hardware: str
    device: str  # cpu, cuda or mps
    processors: int  # CPU threads, or GPUs
    precision: str
    batch_size: int
    learning_rate: float
    dropout: float = 0.0
    rollbacks: int = 0  # returns to a checkpoint after diverging, each of which halved the rate
    documents: str | None = None  # how a causal model's blocks were cut: joined or separate
    dropped_tokens: dict[str, int] = {}  # that a pass never predicts, for each of those ways
    loss_curve: list[tuple[int, float]]  # tokens seen, training loss
    # Of the saved weights on the validation split, in nats a scored token; None where there is no such split.
    held_out_loss: float | None = None
    held_out_accuracy: float | None = None
    baseline_loss: float | None = None  # of word frequencies alone, on the same masks
    baseline_accuracy: float | None = None
    bits_per_byte: float | None = None  # of a causal model
    baseline_bits_per_byte: float | None = None

    def results(self, corpus: Input | None) -> Iterator[Result]:
        if self.held_out_loss is None:
            return
        result = partial(Result, "training", corpus, "validation")
        yield result("loss", *_beside(self.held_out_loss, self.baseline_loss), label=msg("held-out loss"), digits=2)
        if self.objective == "clm":
            own = Estimate(value=perplexity(self.held_out_loss))
            yield result("perplexity", own, label=msg("perplexity"), digits=1, views=("terminal",))
        if self.held_out_accuracy is not None:
            accuracy = _beside(self.held_out_accuracy, self.baseline_accuracy)
            yield result("accuracy", *accuracy, label=msg("accuracy"), is_share=True)
        if self.bits_per_byte is not None:
            yield result("bits_per_byte", *_beside(self.bits_per_byte, self.baseline_bits_per_byte))


def _beside(value: float, baseline: float | None) -> tuple[Estimate, dict[str, float]]:
    return Estimate(value=value), {} if baseline is None else {FREQUENCIES: baseline}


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
