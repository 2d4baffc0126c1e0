"""The frog, brain included, beside Box2D stepping the same frog with no brain."""

import os
import statistics
import tempfile
import time
import timeit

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
    brains, courses = np.tile(brain.weights, (96, 1)), Split.HOLDOUT.courses(10)
    steps = arena.run(brains, courses)["steps"].sum()

    def a_round() -> tuple[float, ...]:
        peer = box2d_steps_a_second(walker, outputs)
        ours = steps / statistics.median(
            timeit.repeat(lambda: arena.run(brains, courses), number=1)
        )
        one, two = (command("evolve", "frog-e5", "--threads", n, "--json") for n in (1, 2))
        rate, gain = one["steps"] / one["seconds"], one["seconds"] / two["seconds"]
        return peer, ours, ours / peer, one["seconds"], rate / peer, gain, two.megabytes

    # A shared machine's speed drifts, so each ratio is taken within a round.
    medians = np.median([a_round() for _ in range(5)], axis=0)
    peer, ours, episode_ratio, seconds, run_ratio, gain, megabytes = medians
    report("Box2D, bare steps", f"{600e3 / peer:.2f} ms an episode")
    report("full episodes, 1 thread", f"{600e3 / ours:.3f} ms an episode, {episode_ratio:.0f}x")
    report("a frog-e5 run, 1 thread", f"{seconds:.1f} s, {run_ratio:.0f}x")
    report("the same, 2 threads", f"{gain:.2f}x one thread")
    report("its peak memory", f"{megabytes:.0f} MB")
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
