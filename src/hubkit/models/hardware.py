"""The device and the precision to compute in, and the settings of the process that a call borrows."""

import ctypes
import platform
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import torch
from accelerate import PartialState
from torch.nn import functional as F
from torch.overrides import TorchFunctionMode
from transformers.utils import logging

from hubkit.core.errors import HubkitError

_DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4  # from glibc's malloc.h
_OUTERMOST = threading.Lock()


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: str
    name: str
    processors: int  # CPU threads, or GPUs, across all processes

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, _DTYPES.get(self.precision), enabled=self.precision != "fp32")

    def compiled(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Only for a GPU: a CPU would need a C++ compiler, and gains under a tenth."""
        if self.device.type != "cuda" or find_spec("triton") is None:
            return function
        compiled, options = torch.compile(function), getattr(getattr(torch, "_dynamo", None), "config", None)
        if options is None or not hasattr(options, "suppress_errors"):
            return compiled
        return options.patch(suppress_errors=True)(compiled)  # what cannot be compiled runs as it is


def processes() -> PartialState:
    """This process's place among those that `accelerate launch` started."""
    return PartialState(cpu=not torch.accelerator.is_available())


def choose_hardware(precision: str = "auto") -> Hardware:
    group = processes()
    device = group.device
    if precision == "fp16" and device.type != "cuda":
        raise HubkitError("fp16 needs a CUDA GPU: leave the precision at auto.")
    if device.type == "cuda":
        best = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
        name, each = torch.cuda.get_device_name(device), 1
    elif device.type == "cpu":
        features = torch.cpu.get_capabilities()
        # Emulated bf16 is several times slower than fp32.
        best = "bf16" if features.get("avx512_bf16") or features.get("amx_bf16") else "fp32"
        name, each = features.get("cpu_name") or platform.machine(), torch.get_num_threads()
    else:
        best, name, each = "fp32", f"{platform.machine()} ({device.type})", 1
    return Hardware(device, best if precision == "auto" else precision, name, each * group.num_processes)


@contextmanager
def isolated() -> Iterator[None]:
    """Decorates a public function: its seeds, its silence and its allocator's settings end with the call."""
    if not _OUTERMOST.acquire(blocking=False):
        yield
        return
    with ExitStack() as restore:
        restore.callback(_OUTERMOST.release)
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        devices = range(torch.accelerator.device_count() if accelerator else 0)
        restore.enter_context(torch.random.fork_rng(devices, device_type=accelerator.type if accelerator else "cuda"))
        # transformers' reports and bars are written for programmers; what matters in them is checked by hubkit.
        restore.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        restore.callback(logging.set_tqdm_hook, logging.set_tqdm_hook(_hidden_bar))
        if not accelerator and platform.libc_ver()[0] == "glibc":
            restore.enter_context(_keeping_freed_memory())
        yield


def _hidden_bar(make_bar: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    return make_bar(*args, **kwargs | {"disable": True})


@contextmanager
def _keeping_freed_memory() -> Iterator[None]:
    """glibc gives each large tensor back to the kernel, and faulting it in again slows every step."""
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
    try:
        yield
    finally:
        # The old values cannot be read. These are the ones that glibc moves to by itself as large blocks are freed.
        for option, value in {_M_MMAP_MAX: 65536, _M_MMAP_THRESHOLD: 32 << 20, _M_TRIM_THRESHOLD: 64 << 20}.items():
            libc.mallopt(option, value)


class _LinearInOneDnn(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is F.linear and len(args) == 3:
            return torch.ops.mkldnn._linear_pointwise(*args, "none", [], "")
        if func is torch.addmm and len(args) == 3 and args[0].dim() == 1 and not kwargs:  # GPT-2's linear layer
            return torch.ops.mkldnn._linear_pointwise(args[1], args[2].T, args[0], "none", [], "")
        return func(*args, **(kwargs or {}))


def onednn_linear(device: torch.device) -> AbstractContextManager[Any]:
    """torch gives fp32 products to MKL, which runs at half the speed of its other library, oneDNN, on AMD."""
    has_one_dnn = torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    if device.type == "cpu" and has_one_dnn and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return _LinearInOneDnn()
    return nullcontext()
