"""The one training loop. A batch depends only on the seed and the step, so resuming is exact."""

from collections.abc import Mapping
from math import isfinite, nan
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from critterlab.errors import CritterlabError
from critterlab.models.checkpoints import START_AGAIN, Checkpoints
from critterlab.models.devices import has_fast_bfloat16
from critterlab.models.family import AnyFamily
from critterlab.models.optimisers import Optimiser
from critterlab.runs.files import Arrays, read_arrays, write_arrays

RESUME = "resume.safetensors"
_LONGEST_GRADIENT = 1.0


class Training:
    def __init__(self, family: AnyFamily, checkpoints: Checkpoints, device: torch.device) -> None:
        self.family, self.recipe, self.checkpoints = family, family.recipe, checkpoints
        self.device, self.model = device, family.untrained().to(device)
        self.optimiser = Optimiser(self.model, self.recipe)
        precision = self.recipe.precision
        self.bfloat16 = has_fast_bfloat16(device) if precision == "auto" else precision != "float32"
        self.step = 0
        self._losses: list[float] = []  # since the last checkpoint
        self._stops = set(self.recipe.checkpoint_steps())
        if (path := checkpoints.folder / RESUME).exists():
            self._restore(read_arrays(path, START_AGAIN))
        else:
            self._checkpoint()

    @property
    def progress(self) -> float:
        return float(self.step / self.recipe.updates)

    def advance(self) -> float:
        """Make one update, and give its loss."""
        self.family.gather(self.model, self.step)
        arrays = self.family.batch(self.step, np.random.default_rng([self.recipe.seed, self.step]))
        batch = {name: torch.as_tensor(each, device=self.device) for name, each in arrays.items()}
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            loss = self.family.loss(self.model, batch)
        weights = self.optimiser.weights
        gradients = torch.autograd.grad(loss, list(weights.values()), materialize_grads=True)
        length = nn.utils.get_total_norm(gradients).item()
        self._require_finite(loss.item() + length)
        if length > _LONGEST_GRADIENT:
            gradients = tuple(each * (_LONGEST_GRADIENT / length) for each in gradients)
        self.optimiser.update(self.step, dict(zip(weights, gradients, strict=True)))
        self.step += 1
        self._losses.append(loss.item())
        if self.step in self._stops:
            self._checkpoint()
        return loss.item()

    def save(self) -> None:
        """All that the next update depends on, in one file."""
        parts = {
            "model": _arrays(self.model.state_dict()),
            "optimiser": _arrays(self.optimiser.state),
            "gathered": self.family.gathered,
            "loop": {"step": np.array(self.step), "losses": np.array(self._losses)},
        }
        flat = {f"{part}/{name}": each for part in parts for name, each in parts[part].items()}
        write_arrays(self.checkpoints.folder / RESUME, flat)

    def _restore(self, saved: Arrays) -> None:
        def part(title: str) -> Arrays:
            split = {tuple(name.split("/", 1)): each for name, each in saved.items()}
            return {name: each for (owner, name), each in split.items() if owner == title}

        _load(self.model, part("model"))
        for name, array in part("optimiser").items():
            self.optimiser.state[name].copy_(torch.tensor(array))
        self.family.gathered = part("gathered")
        self.step, self._losses = int(saved["loop/step"]), saved["loop/losses"].tolist()

    def _checkpoint(self) -> None:
        with torch.no_grad():
            figures = self.family.validate(self.model)
        self._require_finite(figures["loss"])
        mean = float(np.mean(self._losses)) if self._losses else nan
        weights = _arrays(self.model.state_dict())
        self.checkpoints.add(self.step, weights, {"training_loss": mean, **figures})
        self._losses = []
        self.save()

    def _require_finite(self, loss: float) -> None:
        if not isfinite(loss):
            steps = self.checkpoints.steps
            kept = f" The checkpoint of step {steps[-1]:,} is kept." if steps else ""
            raise CritterlabError(
                f"{self.checkpoints.folder}: the loss is no longer finite, at step {self.step:,}."
                f"{kept} Lower learn.rate and learn.muon_rate, and learn again."
            )


def with_weights(family: AnyFamily, weights: Arrays) -> Any:
    """A model to use: on the CPU, and with gradients off."""
    model = family.untrained()
    _load(model, weights)
    return model.requires_grad_(False).eval()


def trained(family: AnyFamily, checkpoints: Checkpoints, step: int | None = None) -> Any:
    """The model at one checkpoint, or at the best."""
    chosen = checkpoints.best["step"] if step is None else step
    return with_weights(family, checkpoints.weights(chosen))


def _load(model: nn.Module, weights: Arrays) -> None:
    try:
        model.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})
    except RuntimeError:
        raise CritterlabError(
            "The saved weights do not fit the model that the run's settings describe. "
            f"{START_AGAIN}"
        ) from None


def _arrays(tensors: Mapping[str, Tensor]) -> Arrays:
    return {name: each.detach().cpu().numpy() for name, each in tensors.items()}
