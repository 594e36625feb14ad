"""Faster fp32 matrix products for inference on x86 processors."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.nn import functional as F
from torch.overrides import TorchFunctionMode


class _LinearInOneDnn(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is F.linear and len(args) == 3:
            return torch.ops.mkldnn._linear_pointwise(*args, "none", [], "")
        if func is torch.addmm and len(args) == 3 and args[0].dim() == 1 and not kwargs:  # GPT-2's linear layer
            return torch.ops.mkldnn._linear_pointwise(args[1], args[2].T, args[0], "none", [], "")
        return func(*args, **(kwargs or {}))


def fast_products(device: torch.device) -> AbstractContextManager[Any]:
    """torch gives fp32 products to MKL, which runs at half the speed of its other library, oneDNN, on AMD."""
    has_one_dnn = torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    if device.type == "cpu" and has_one_dnn and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return _LinearInOneDnn()
    return nullcontext()
