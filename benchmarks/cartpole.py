"""A cart-pole evolved to Gymnasium's threshold: ours, evosax on JAX, and neat-python.

    python benchmarks/cartpole.py PEERS_PYTHON [--quick]      (for the peers, see peers.txt)

Each stops when a leader averages 495 steps on 100 new episodes, and is then scored on 100 more.
"Warm" is a second seed in a process that has already imported and compiled everything.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import gymnasium
import numpy as np
from measuring import command, machine, report

import critterlab
import critterlab.gym

HERE = Path(__file__).resolve().parent
WORLD = HERE.parent / "examples" / "cartpole.py"


def disagreement(courses: int) -> tuple[float, int, int]:
    """The largest difference after one step from the same state; endings that differ; steps."""
    ours = gymnasium.make("critterlab/World-v0", target=WORLD)
    theirs = gymnasium.make("CartPole-v1")
    random, largest, unlike, steps = np.random.default_rng(0), 0.0, 0, 0
    for course in range(courses):
        state, over = ours.reset(seed=course)[0], False
        theirs.reset(seed=course)
        while not over:
            balancing = course % 2 and random.random() < 0.9
            right = bool(state @ (0.1, 0.3, 3, 1) > 0 if balancing else random.integers(2))
            theirs.unwrapped.state = state.astype(np.float64)
            expected, *their_outcome, _ = theirs.step(int(right))
            state, reward, terminated, truncated, _ = ours.step([1.0 if right else -1.0])
            largest = max(largest, float(abs(state - expected).max()))
            unlike += [reward, terminated, truncated] != their_outcome
            over, steps = terminated or truncated, steps + 1
    return largest, unlike, steps


def ours_warm(seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        critterlab.evolve(WORLD, out=folder, seed=seed, quiet=True)
        return time.perf_counter() - start


def peer(python: str, name: str, *seeds: int) -> tuple[float, list[dict[str, float]]]:
    """Seconds from process start, and each seed's own seconds and holdout."""
    start = time.perf_counter()
    line = [python, HERE / f"cartpole_{name}.py", *map(str, seeds)]
    output = subprocess.run(line, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - start, [json.loads(row) for row in output.splitlines()]


def main() -> None:
    machine()
    [python] = [each for each in sys.argv[1:] if each != "--quick"]
    seeds = range(3 if "--quick" in sys.argv else 9)
    largest, unlike, steps = disagreement(100)
    report(f"beside CartPole-v1, {steps:,} steps", f"within {largest:.1e}, {unlike} endings differ")

    runs = [command("evolve", WORLD, "--seed", seed, "--json") for seed in seeds]
    cold = median(run.seconds for run in runs)
    warm = median([ours_warm(seed) for seed in (99, *seeds)][1:])
    holdout = min(run["holdout"]["steps"] for run in runs)
    report("critterlab, from process start", f"{cold:.2f} s (worst holdout {holdout:.0f})")
    report("critterlab, warm", f"{warm:.3f} s")
    for name in ("evosax", "neat"):
        their_cold = median(peer(python, name, seed)[0] for seed in seeds)
        results = peer(python, name, 99, *seeds)[1][1:]
        their_warm = median(each["seconds"] for each in results)
        worst = f"(worst holdout {min(each['holdout'] for each in results):.0f})"
        report(
            f"{name}, from process start", f"{their_cold:.2f} s, {their_cold / cold:.1f}x {worst}"
        )
        report(f"{name}, warm", f"{their_warm:.3f} s, {their_warm / warm:.1f}x")


if __name__ == "__main__":
    main()
