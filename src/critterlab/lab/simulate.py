"""Record clips of a world, with their ground truth."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from critterlab.errors import CritterlabError
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.progress import thread_count
from critterlab.lab.report import Report
from critterlab.runs.files import write_bytes
from critterlab.worlds.clips import Clips, Recorder
from critterlab.worlds.courses import SPLIT_SIZE, Split
from critterlab.worlds.random_play import random_play
from critterlab.worlds.swarm import Swarm
from critterlab.worlds.swarm.sky import POSITION, VELOCITY, Sky
from critterlab.worlds.swarm.starts import read_start
from critterlab.worlds.world import MAX_STEPS, AnyWorld

_FORMATS = {".npz": Clips.as_npz, ".csv": Clips.as_csv}
_MOST_CLIPS = 1_000_000


@dataclass(frozen=True, repr=False)
class Recording(Report):
    """Its JSON tells how the first clip ends. `clips.variables` has every frame of them all."""

    world: AnyWorld
    clips: Clips
    path: Path | None

    def as_json(self) -> dict[str, Any]:
        final = {name: self.clips.last_frame(name)[0] for name in self.clips.variables}
        about = {
            "out": self.path and str(self.path),
            "clips": len(self.clips.courses),
            "ticks": int(self.clips.lengths.max()) - 1,
            "variables": list(final),
        }
        if not isinstance(self.world, Swarm):
            return about | {"final": {name: value.item() for name, value in final.items()}}
        flock = np.stack(list(final.values()), axis=-1)
        formation = Sky(self.world).formation(flock[None])._asdict()
        return about | {
            "final": {name: value.item() for name, value in formation.items()},
            "final_positions": flock[:, POSITION].tolist(),
            "final_velocities": flock[:, VELOCITY].tolist(),
        }

    def __str__(self) -> str:
        about = self.as_json()
        final = (
            f"{name} {value:.4g}" for name, value in about["final"].items() if np.isfinite(value)
        )
        many = about["clips"] > 1
        return (
            f"{about['clips']:,} clip{'s of up to' if many else ' of'} {about['ticks']:,} ticks: "
            f"{', '.join(about['variables'])}\n"
            f"{'the first' if many else 'it'} ends with {', '.join(final) or 'no variables'}\n"
            + (
                f"written to {self.path}"
                if self.path
                else "to keep it, add --out clips.npz or .csv"
            )
        )


def simulate(
    target: str | Path = "flock",
    *,
    ticks: int | None = None,
    clips: int = 1,
    seed: int | None = None,
    start: str | Path | None = None,
    out: str | Path | None = None,
    settings: Overrides | None = None,
    threads: int | None = None,
) -> Recording:
    """Record courses `seed`, `seed` + 1 and so on, or one flock from the CSV file `start`."""
    path = Path(out) if out else None
    if path and path.suffix.lower() not in _FORMATS:
        raise CritterlabError(f"{path} must end in {' or '.join(_FORMATS)}.")
    limits = {"ticks": (ticks, 0, MAX_STEPS), "clips": (clips, 1, _MOST_CLIPS)}
    for name, (value, low, high) in (limits | {"seed": (seed, 0, SPLIT_SIZE - clips)}).items():
        if value is not None and not low <= value <= high:
            raise CritterlabError(f"{name} is {value:,}, but must be from {low} to {high:,}.")
    experiment = Experiment.load(target).changed(settings)
    ticks = experiment.world.steps if ticks is None else ticks
    experiment = experiment.changed({"steps": max(ticks, experiment.world.steps)})
    world, courses = experiment.world, Split.SHOWCASE.courses(clips, seed or 0)
    if start is not None:
        recorded = _from_start(world, Path(start), clips, ticks, path)
    elif isinstance(world, Recorder):
        recorded = world.record(courses, ticks, thread_count(threads))
    else:
        recorded = random_play(experiment.controlled_world, courses, ticks, thread_count(threads))
    if path:
        write_bytes(path, _FORMATS[path.suffix.lower()](recorded))
    return Recording(world, recorded, path)


def _from_start(world: AnyWorld, start: Path, clips: int, ticks: int, out: Path | None) -> Clips:
    if not isinstance(world, Swarm):
        raise CritterlabError("--start places the birds of a flock. This world starts from --seed.")
    if clips != 1:
        raise CritterlabError(f"--start gives one clip, not {clips:,}. Leave out --clips.")
    if out and out.resolve() == start.resolve():
        raise CritterlabError(f"{out} is the start, and would be lost. Choose another --out.")
    sky = Sky(world)
    frames = sky.record(sky.place(read_start(start)[None]), ticks)
    return sky.clips(np.zeros(1, np.uint32), frames)
