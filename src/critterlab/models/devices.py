"""Where a model trains, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from critterlab.errors import CritterlabError, suggestion


def choose_device(name: str) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    if (name := name.lower()) == "auto":
        name = next(kind for kind, here in present.items() if here)
    if name not in present:
        raise CritterlabError(
            f"There is no device '{name}'. {suggestion(name, ['auto', *present])}"
        )
    if not present[name]:
        raise CritterlabError(
            f"torch {torch.__version__} finds no {name} device on this machine. Use --device cpu."
        )
    return torch.device(name)


def has_fast_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, bfloat16 is several times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(map(features.get, ("avx512_bf16", "amx_bf16")))


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
