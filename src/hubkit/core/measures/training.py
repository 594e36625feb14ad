"""What tokenizer training and model training measured."""

from hubkit.core.measures.record import Record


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
