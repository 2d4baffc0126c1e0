"""The frog, brain included, beside Box2D stepping the same frog with no brain."""

import os
import statistics
import tempfile
import time

import numpy as np
from box2d_walker import Box2DWalker
from measuring import best_of, command, machine, report

import critterlab
from critterlab.kernel import NativeKernel
from critterlab.worlds.arena import KernelArena
from critterlab.worlds.courses import Split
from critterlab.worlds.walker import Walker


def box2d_steps_a_second(walker: Walker, outputs: np.ndarray) -> float:
    """Only its `Step` calls are timed, while its motors play back a champion's outputs."""
    rates = []
    for course in Split.HOLDOUT.courses(20):
        twin, spent = Box2DWalker(walker, int(course)), 0.0
        for step_outputs in outputs:
            twin.drive(step_outputs)
            start = time.perf_counter()
            twin.step()
            spent += time.perf_counter() - start
        rates.append(len(outputs) / spent)
    return statistics.median(rates)


def main() -> None:
    machine()
    walker = Walker()
    with tempfile.TemporaryDirectory() as folder:
        run = critterlab.evolve("frog-e5", out=folder, quiet=True)
        brain, recording = run.champion.brain, run.recording
    arena = KernelArena(walker, (16, 16))
    outputs = arena.simulation.activations(recording, brain)[:-1, -brain.sizes[-1] :]
    peer = box2d_steps_a_second(walker, outputs)
    report("Box2D, bare steps", f"{600e3 / peer:.2f} ms an episode")

    brains, courses = np.tile(brain.weights, (96, 1)), Split.HOLDOUT.courses(10)
    steps = arena.run(brains, courses)["steps"].sum()
    ours = steps / best_of(10, lambda: arena.run(brains, courses))
    report("full episodes, 1 thread", f"{600e3 / ours:.3f} ms an episode, {ours / peer:.0f}x")

    one, two = (command("evolve", "frog-e5", "--threads", n, "--json") for n in (1, 2))
    rate = one["steps"] / one["seconds"]
    report("a frog-e5 run, 1 thread", f"{one['seconds']:.1f} s, {rate / peer:.0f}x")
    report("the same, 2 threads", f"{one['seconds'] / two['seconds']:.2f}x one thread")
    report("its peak memory", f"{two.megabytes:.0f} MB")
    program = arena.simulation.programs.advance(brain.sizes)
    with tempfile.TemporaryDirectory() as os.environ["CRITTERLAB_CACHE"]:
        for when in ("compiling the frog", "loading it from the cache"):
            report(when, f"{best_of(1, lambda: NativeKernel(program)):.2f} s")
    report("critterlab --help", f"{min(command('--help').seconds for _ in range(5)):.2f} s")

    runs = [command("evolve", "frog-e5", "--seed", seed, "--json") for seed in range(5)]
    metres = [run["holdout"]["distance"] for run in runs]
    report(
        "frog-e5 on holdout, seeds 0-4",
        f"median {np.median(metres):.1f} m of {np.round(metres, 1)}",
    )


if __name__ == "__main__":
    main()
