"""Choosing shape, batch and rate from the size and the budget, so that users need not."""

import math
from dataclasses import dataclass, replace

from hubkit.models.architecture import Shape
from hubkit.models.hardware import Hardware
from hubkit.training.settings import TrainSettings


@dataclass(frozen=True)
class Hyperparameters:
    """Made once and kept with the checkpoints, so that other hardware resumes the same run."""

    batch_size: int
    learning_rate: float
    dropout: float


SIZES = {
    "tiny": Shape(4, 256, 8192, 128),
    "small": Shape(6, 512, 16384, 256),
    "medium": Shape(6, 768, 32768, 512),
    "base": Shape(12, 768, 50265, 512),
}
MASK_RATE = 0.3
TOKENS_PER_PARAMETER = 10  # the least that a size must be able to read
BYTES_PER_TOKEN = 4
PASSES_WITHOUT_DROPOUT = 12
# Rough operations a second of one thread or card. They only choose size and batch; the clock ends the run.
_SPEED = {("cpu", "bf16"): 3e11, ("cpu", "fp32"): 6e10, ("cuda", "bf16"): 1e14, ("cuda", "fp16"): 1.5e13}
_OTHER_SPEED = 2e12


def layer_parameters(shape: Shape) -> int:
    return 12 * shape.layers * shape.width**2


def expected_tokens(settings: TrainSettings, shape: Shape, hardware: Hardware) -> float:
    if settings.time:
        speed = _SPEED.get((hardware.device.type, hardware.precision), _OTHER_SPEED) * hardware.processors
        head = (1 if settings.causal else MASK_RATE) * shape.vocab_size * shape.width
        return settings.time * speed / (6 * (layer_parameters(shape) + head))  # 6 operations a token and parameter
    steps = settings.steps or 0
    return settings.tokens or steps * (settings.batch_size or _batch_size((1.5 * steps) ** 2, shape)) * shape.length


def choose_shape(settings: TrainSettings, hardware: Hardware, corpus_bytes: int) -> Shape:
    """The named size, or the largest that both the budget and four passes over the corpus can feed."""
    readable = 4 * corpus_bytes / BYTES_PER_TOKEN
    fed = [
        name
        for name, shape in SIZES.items()
        if min(expected_tokens(settings, shape, hardware), readable) >= TOKENS_PER_PARAMETER * layer_parameters(shape)
    ]
    given = settings.model_dump(include={"layers", "width", "vocab_size", "length"}, exclude_none=True)
    implied = {"layers": settings.spec.layers} if settings.spec.layers else {}
    return replace(SIZES[settings.size or (fed[-1] if fed else "tiny")], **implied | given)


def choose(settings: TrainSettings, shape: Shape, hardware: Hardware, corpus_tokens: int) -> Hyperparameters:
    tokens = expected_tokens(settings, shape, hardware)
    batch_size = settings.batch_size or _batch_size(tokens, shape)
    from_scratch = min(1e-3, 1e-3 * 256 / shape.width * (batch_size * shape.length / 2048) ** 0.25)
    factor = 1 / 5 if settings.from_model else settings.spec.rate_factor
    rate = settings.learning_rate or from_scratch * factor
    return Hyperparameters(batch_size, rate, 0.1 if tokens > PASSES_WITHOUT_DROPOUT * corpus_tokens else 0.0)


def _batch_size(tokens: float, shape: Shape) -> int:
    """The batch and the number of updates both grow as the root of the budget."""
    batch_tokens = max(1024, 1.5 * math.sqrt(tokens))
    return 2 ** max(0, round(math.log2(batch_tokens / shape.length)))


def micro_batch(shape: Shape, hardware: Hardware) -> int | None:
    """A GPU says when it is full. A CPU swaps instead, and is fastest on few rows anyway."""
    return None if hardware.device.type == "cuda" else max(1, 4096 // shape.length)
