"""The losses of pretraining. A batch with `positions` is masked, and one without is causal."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from hubkit.models.forward import IGNORED, architecture_of, masked_logits
from hubkit.training.loop import Batch

TEACHER_SHARE = 0.8  # of a student's target; the rest is the true token


def batch_logits(model: Any, batch: Batch) -> Tensor:
    """(B, K, V): one row for each label."""
    if "positions" in batch:
        return masked_logits(model, batch["input_ids"], batch["positions"], batch.get("attention_mask"))
    # Padding is on the right, where no scored position sees it, so it needs no mask.
    return model(input_ids=batch["input_ids"], use_cache=False).logits


def summed_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(_widened(logits).flatten(0, -2), labels.flatten(), ignore_index=IGNORED, reduction="sum")


def summed_loss(model: Any, batch: Batch) -> Tensor:
    if (own := architecture_of(model)) and own.pretraining_loss:
        return own.pretraining_loss(model, batch)
    return summed_cross_entropy(batch_logits(model, batch), batch["labels"])


def summed_student_loss(teacher: Any, model: Any, batch: Batch) -> Tensor:
    """The cross-entropy with the teacher's probabilities and the true token, mixed."""
    logits, labels = _widened(batch_logits(model, batch)), batch["labels"][..., None]
    with torch.no_grad():
        # A Hub model's table may have spare rows past its vocabulary.
        taught = _widened(batch_logits(teacher, batch))
        target = F.pad(taught, (0, logits.shape[-1] - taught.shape[-1]), value=-torch.inf).softmax(-1)
        scored = (labels != IGNORED).to(target.dtype)
        target.mul_(TEACHER_SHARE * scored).scatter_add_(-1, labels.clamp(min=0), (1 - TEACHER_SHARE) * scored)
    return -(logits.log_softmax(-1) * target).sum()


def _widened(logits: Tensor) -> Tensor:
    """Autocast would leave the softmax in bf16, which is five times slower on a CPU, and coarser."""
    return logits.to(torch.promote_types(logits.dtype, torch.float32))
