"""A module as one ONNX file."""

import logging
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

import torch
from onnxscript import ir
from onnxscript.ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn


def to_onnx(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    any_length: Collection[str] = (),
) -> bytes:
    """`inputs` are examples of its arguments, in order. No output may share their names.

    Shapes are fixed, but for the first axis of the inputs named in `any_length`.
    """
    free = [{0: name} if name in any_length else None for name in inputs]
    with _hushed():
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=free if any_length else None,
            verbose=False,
        )
    assert program is not None
    ClearMetadataAndDocStringPass()(program.model)  # they hold the paths of this machine's files
    return bytes(ir.to_proto(program.model).SerializeToString())


@contextmanager
def _hushed() -> Iterator[None]:
    """The exporter reports on its own internals, and on packages that it could also have used."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
