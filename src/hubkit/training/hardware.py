"""The device and the precision to compute in."""

import ctypes
import platform
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import torch
from accelerate import PartialState

from hubkit.errors import HubkitError

_DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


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
        torch._dynamo.config.suppress_errors = True  # what cannot be compiled runs as it is
        return torch.compile(function)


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
        _keep_freed_memory()
        features = torch.cpu.get_capabilities()
        # Emulated bf16 is several times slower than fp32.
        best = "bf16" if features.get("avx512_bf16") or features.get("amx_bf16") else "fp32"
        name, each = features.get("cpu_name") or platform.machine(), torch.get_num_threads()
    else:
        best, name, each = "fp32", f"{platform.machine()} ({device.type})", 1
    return Hardware(device, best if precision == "auto" else precision, name, each * group.num_processes)


def _keep_freed_memory() -> None:
    """glibc gives each large tensor back to the kernel, and faulting it in again slows every step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
