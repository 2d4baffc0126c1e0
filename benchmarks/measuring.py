"""What the benchmarks share. Run each by itself, on a machine that is doing nothing else."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil

from critterlab.kernel.native import host


def best_of(repeats: int, job: Callable[[], object]) -> float:
    """The shortest time, in seconds: the one that other processes disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass(frozen=True)
class Finished:
    seconds: float
    megabytes: float
    output: str

    def __getitem__(self, key: str):
        return json.loads(self.output)[key]


def command(*arguments: object, folder: str | None = None, cache: str | None = None) -> Finished:
    """Run critterlab from process start, in `folder` or an empty one, and watch its memory.

    It compiles all that it needs, unless `cache` is a folder that an earlier command filled.
    """
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as output:
        line = [sys.executable, "-m", "critterlab", *map(str, arguments)]
        environment = os.environ | {"CRITTERLAB_CACHE": cache or f"{empty}/cache"}
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            line, cwd=folder or empty, env=environment, stdout=output, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, line)
        output.seek(0)
        return Finished(seconds, peak / 1e6, output.read())


def report(name: str, figure: str) -> None:
    print(f"{name:<58}{figure}", flush=True)


def machine() -> None:
    report("processor", f"{host().name}, {host().width} lanes, {psutil.cpu_count()} cores")
