"""Fully connected tanh networks: one flat list of weights to evolution, and JSON on disk."""

import hashlib
import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from critterlab.errors import CritterlabError
from critterlab.kernel import FLOAT, Lanes, Memory, tabulate, tanh
from critterlab.settings import Settings, check, fold, read_text

MAX_LAYERS = 8
MAX_NEURONS = 512

Weights = NDArray[np.float32]
Sizes = tuple[int, ...]  # inputs, each hidden layer, outputs


def weight_count(sizes: Sizes) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


def think(sizes: Sizes, weights: Memory, senses: list[Lanes]) -> list[list[Lanes]]:
    """The activations of each layer after the senses. The last are the outputs."""
    layers = [senses]
    for depth, outputs in enumerate(sizes[1:]):
        layers.append(_layer(weights, weight_count(sizes[: depth + 1]), layers[-1], outputs))
    return layers[1:]


def _layer(weights: Memory, start: int, inputs: list[Lanes], outputs: int) -> list[Lanes]:
    def neuron(index: Lanes) -> Lanes:
        stride = len(inputs) + 1
        *row, total = weights.window(index * stride + start, [FLOAT] * stride)
        for weight, value in zip(row, inputs, strict=True):
            total += weight * value
        return total

    return [tanh(total) for total in tabulate(outputs, neuron)]


class _Layer(Settings):
    weights: list[list[float]] = Field(min_length=1, max_length=MAX_NEURONS)
    bias: list[float]


class _BrainFile(Settings):
    activation: Literal["tanh"] = "tanh"
    layers: list[_Layer] = Field(min_length=1, max_length=MAX_LAYERS + 1)


@dataclass(frozen=True, eq=False)
class Brain:
    """`weights` runs layer by layer and neuron by neuron: a weight for each input, then a bias."""

    sizes: Sizes
    weights: Weights

    def __str__(self) -> str:
        return "-".join(map(str, self.sizes))

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.weights.astype("<f4").tobytes()).hexdigest()

    def layers(self) -> list[tuple[Weights, Weights]]:
        """Each layer's matrix, with one row an output, and its biases."""
        ends = [weight_count(self.sizes[:depth]) for depth in range(2, len(self.sizes))]
        parts = zip(np.split(self.weights, ends), self.sizes[1:], strict=True)
        rows = [part.reshape(outputs, -1) for part, outputs in parts]
        return [(layer[:, :-1], layer[:, -1]) for layer in rows]

    def as_json(self) -> dict[str, Any]:
        layers = [{"weights": w.tolist(), "bias": bias.tolist()} for w, bias in self.layers()]
        return {"activation": "tanh", "layers": layers}

    def require_fit(self, inputs: int, outputs: int, source: object) -> None:
        if (self.sizes[0], self.sizes[-1]) != (inputs, outputs):
            raise CritterlabError(
                f"{source}: the brain has {self.sizes[0]} inputs and {self.sizes[-1]} outputs, but "
                f"this world needs {inputs} and {outputs}. Use the world that it was evolved in."
            )

    @staticmethod
    def read(path: Path) -> "Brain":
        try:
            data = json.loads(read_text(path), object_hook=lambda o: {fold(k): o[k] for k in o})
        except (json.JSONDecodeError, RecursionError) as error:
            raise CritterlabError(f"{path} is not valid JSON: {error}.") from None
        if isinstance(data, dict):  # other keys, such as a credit line, are the user's own
            data = {key: data[key] for key in _BrainFile.model_fields if key in data}
        layers = check(_BrainFile, data, path).layers
        sizes = (len(layers[0].weights[0]), *(len(layer.weights) for layer in layers))
        for depth, layer in enumerate(layers):
            lengths = [(f"weights.{i}", row, sizes[depth]) for i, row in enumerate(layer.weights)]
            for field, numbers, expected in (*lengths, ("bias", layer.bias, sizes[depth + 1])):
                if len(numbers) != expected:
                    raise CritterlabError(
                        f"{path}: layers.{depth}.{field} has {len(numbers)} numbers, "
                        f"but must have {expected}."
                    )
        flat = np.concatenate([np.c_[layer.weights, layer.bias].ravel() for layer in layers])
        if np.abs(flat).max() > np.finfo(np.float32).max:
            raise CritterlabError(f"{path}: a weight is too large for a 32-bit float.")
        return Brain(sizes, flat.astype(np.float32))
