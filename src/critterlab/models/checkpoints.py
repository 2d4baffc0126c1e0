"""What training leaves in a run's folder: weights at chosen steps, and how each validated."""

from math import inf
from pathlib import Path
from typing import Any

from critterlab.errors import CritterlabError
from critterlab.runs.files import (
    Arrays,
    read_arrays,
    read_json,
    to_csv,
    write_arrays,
    write_json,
    write_text,
)

_INDEX, _HISTORY = "checkpoints/index.json", "history.csv"
START_AGAIN = "Restore it from a copy, or learn again in another folder."


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.folder, index = folder, folder / _INDEX
        self.history: list[dict[str, Any]] = read_json(index, START_AGAIN) if index.exists() else []
        """A row for each: `step`, `training_loss`, and the family's validation figures."""

    @property
    def steps(self) -> list[int]:
        return [row["step"] for row in self.history]

    @property
    def best(self) -> dict[str, Any]:
        """The row with the lowest validation loss."""
        if not self.history:
            raise CritterlabError(f"{self.folder} has no checkpoint yet. Let it learn first.")
        return min(self.history, key=lambda row: inf if row["loss"] is None else row["loss"])

    def weights(self, step: int) -> Arrays:
        if step not in self.steps:
            known = ", ".join(map(str, self.steps))
            raise CritterlabError(f"{self.folder} has no checkpoint at step {step}, only: {known}.")
        return read_arrays(self._path(step), START_AGAIN)

    def add(self, step: int, weights: Arrays, figures: dict[str, float]) -> None:
        write_arrays(self._path(step), weights)
        earlier = [row for row in self.history if row["step"] < step]
        self.history = [*earlier, {"step": step, **figures}]
        write_json(self.folder / _INDEX, self.history)
        write_text(self.folder / _HISTORY, to_csv(self.history))

    def _path(self, step: int) -> Path:
        return self.folder / "checkpoints" / f"step-{step:08}.safetensors"
