"""What a search leaves on disk: its history, its leaders, and the state to resume from.

Generations go into volumes of a hundred, so a save costs the same however long the run is. The
checkpoint is written last, and what it does not count is ignored: a kill at any moment is safe.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from critterlab.runs.files import Arrays, damaged, read_arrays, to_csv, write_arrays, write_text
from critterlab.worlds.brain import Weights

CHECKPOINT = "checkpoint.safetensors"
_VOLUME = 100
_FIX = f"Restore it, or delete {CHECKPOINT} and evolve again: the run will be rebuilt exactly."


@dataclass(frozen=True)
class Generation:
    number: int  # from 1
    figures: dict[str, float]  # its row of the history
    leader: Weights
    crowd: Weights | None  # a sample of the population, best first


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.generations: list[Generation] = []
        self.state: Arrays = {}
        if (folder / CHECKPOINT).exists():
            self._load()
        self._saved = len(self.generations)

    @property
    def steps(self) -> int:
        """Live creature-steps in training so far."""
        return int(self.generations[-1].figures["steps"]) if self.generations else 0

    def history(self) -> list[dict[str, float]]:
        return [{"generation": each.number, **each.figures} for each in self.generations]

    def save(self) -> None:
        if (total := len(self.generations)) == self._saved:
            return
        for start in range(self._saved // _VOLUME * _VOLUME, total, _VOLUME):
            write_arrays(self._volume(start), _packed(self.generations[start : start + _VOLUME]))
        state = {f"state.{name}": array for name, array in self.state.items()}
        write_arrays(self.folder / CHECKPOINT, state | {"generations": np.array(total)})
        self._saved = total

    def write_history(self) -> None:
        write_text(self.folder / "history.csv", to_csv(self.history()))

    def _load(self) -> None:
        checkpoint = read_arrays(self.folder / CHECKPOINT, _FIX)
        total = int(checkpoint.pop("generations"))
        self.state = {name.removeprefix("state."): array for name, array in checkpoint.items()}
        for start in range(0, total, _VOLUME):
            self.generations += _unpacked(read_arrays(self._volume(start), _FIX), start)
            if len(self.generations) < min(total, start + _VOLUME):
                raise damaged(self._volume(start), _FIX)
        del self.generations[total:]

    def _volume(self, start: int) -> Path:
        return self.folder / "generations" / f"{start + 1:07}.safetensors"


def _packed(volume: list[Generation]) -> Arrays:
    arrays: Arrays = {"leaders": np.stack([each.leader for each in volume])}
    for place, name in enumerate(volume[0].figures):  # safetensors keeps no order of its own
        arrays[f"history.{place:03}.{name}"] = np.array([each.figures[name] for each in volume])
    return arrays | {
        f"crowd.{each.number}": each.crowd for each in volume if each.crowd is not None
    }


def _unpacked(arrays: Arrays, start: int) -> list[Generation]:
    keys = sorted(key for key in arrays if key.startswith("history."))
    columns = {key.split(".", 2)[2]: arrays[key].tolist() for key in keys}
    return [
        Generation(
            start + row + 1,
            {name: column[row] for name, column in columns.items()},
            leader,
            arrays.get(f"crowd.{start + row + 1}"),
        )
        for row, leader in enumerate(arrays["leaders"])
    ]
