"""A model's activations beside the truth, as plain arrays for a user's own analysis."""

import io
from typing import Any

import numpy as np
import torch

from critterlab.probing.reading import SPLITS
from critterlab.probing.subject import Subject


def activations_as_npz(subject: Subject, model: Any, offset: int = 0) -> bytes:
    """Each array has a row for each token of the episodes that `inspect` reads, in order."""
    parts: dict[str, list[torch.Tensor]] = {}
    for split in SPLITS:
        sample = subject.sample(split, offset)
        known = {f"variables/{name}": values for name, values in sample.variables.items()}
        for name, values in {"episode": sample.episodes, "inputs": sample.inputs, **known}.items():
            parts.setdefault(name, []).append(values)
        for activations in sample.activations(model, model.site_names):
            for site, values in activations.items():
                parts.setdefault(f"sites/{site}", []).append(values)
    arrays: dict[str, Any] = {name: torch.cat(each).numpy() for name, each in parts.items()}
    splits = np.repeat([split.name.lower() for split in SPLITS], list(map(len, parts["episode"])))
    np.savez(file := io.BytesIO(), split=splits, **arrays)
    return file.getvalue()
