"""Time spent on a run, kept in a file of its own so that all the others are reproducible."""

import time
from pathlib import Path

from critterlab.runs.files import read_json, write_json

TIMING = "timing.json"


def seconds_spent(folder: Path) -> float:
    path = folder / TIMING
    fix = "Delete it: it holds only the time spent."
    return float(read_json(path, fix)["seconds"]) if path.exists() else 0.0


class Stopwatch:
    """Carries on from the time that the folder already records."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._zero = folder, time.perf_counter() - seconds_spent(folder)

    def save(self) -> None:
        write_json(self._folder / TIMING, {"seconds": round(time.perf_counter() - self._zero, 3)})
