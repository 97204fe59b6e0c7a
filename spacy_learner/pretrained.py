"""Loading and speeding up pretrained torch models, for every capability that has one."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from transformers.utils import logging


@contextmanager
def quiet() -> Iterator[None]:
    """Without the library's loading report and bars; what matters in them is checked here."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    earlier = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(earlier)


def has_bfloat16(device: str) -> bool:
    """In hardware; emulated, it is slower than full precision."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def mixed_precision_on_cpu(encoder: torch.nn.Module) -> Iterator[None]:
    """spacy-transformers has this for GPUs only. The outputs are widened again, since numpy has no bfloat16."""

    def widen(module: torch.nn.Module, inputs: tuple, outputs: dict) -> None:
        for name, output in list(outputs.items()):
            if isinstance(output, torch.Tensor):
                outputs[name] = output.float()

    with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16("cpu")), encoder.register_forward_hook(widen):
        yield


class PackedLinear(torch.nn.Module):
    """A linear layer in bfloat16, laid out once as the processor wants it instead of at every call."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach().bfloat16(), 256)
        self.bias = None if layer.bias is None else layer.bias.detach().bfloat16()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(states.bfloat16(), self.weight, self.bias, "none", [], "")


def pack_linear_layers(encoder: torch.nn.Module) -> None:
    for parent in list(encoder.modules()):
        for name, layer in parent.named_children():
            if type(layer) is torch.nn.Linear:
                setattr(parent, name, PackedLinear(layer))
