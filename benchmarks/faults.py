"""Kills evolve, learn, study and publish at random moments, and checks what they leave.

Each job is started again after each kill, and must end with the very files of one never stopped.
Name jobs to try only those.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from measuring import report

KILLS_EACH = 25
JOBS = {
    "evolve": "evolve flappy --set generations=150 --set validation_courses=50",
    "learn": "learn flock --threads 1 --set updates=300 --set clips=32 --set flights=1",
    "study": "study frog-energy --seeds 2 --set generations=25 --set finalists=2",
    "publish": "publish bird",
}
TIMED = ("timing.json", ".lock")


def run(line: str, out: Path, kill_after: float | None = None) -> bool:
    """Whether it finished. A kill takes its workers too, as a power cut would."""
    command = [sys.executable, "-m", "critterlab", *line.split(), "--out", out.name]
    process = psutil.Popen(
        command, cwd=out.parent, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    try:
        errors = process.communicate(timeout=kill_after)[1]
    except subprocess.TimeoutExpired:
        victims = [process, *process.children(recursive=True)]
        for victim in victims:
            if victim.is_running():
                victim.kill()
        psutil.wait_procs(victims, timeout=1)
        return False
    if process.returncode:
        sys.exit(f"{line} failed after a kill: {errors.decode()}")
    return True


def contents(folder: Path) -> dict[Path, bytes]:
    return {
        path.relative_to(folder): b"".join(
            line
            for line in path.read_bytes().splitlines()
            if b'"seconds"' not in line and b'"run"' not in line
        )
        for path in folder.rglob("*")
        if path.is_file() and path.name not in TIMED
    }


def main(scratch: Path) -> None:
    chance = random.Random(0)
    run("evolve flappy --set generations=20", scratch / "bird")
    for name in sys.argv[1:] or JOBS:
        line = JOBS[name]
        start = time.perf_counter()
        run(line, whole := scratch / f"{name}-whole")
        seconds, kills, finished = time.perf_counter() - start, 0, 0
        while kills < KILLS_EACH:
            out = scratch / f"{name}-{finished}"
            while not run(
                line, out, chance.uniform(0.05, 0.8) * seconds if kills < KILLS_EACH else None
            ):
                kills += 1
            finished += 1
            if differing := {path for path, _ in contents(out).items() ^ contents(whole).items()}:
                sys.exit(
                    f"{name}: after {kills} kills, these differ: {sorted(map(str, differing))}"
                )
        report(name, f"{kills} kills; all {finished} folders equal one never stopped")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
