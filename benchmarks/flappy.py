"""Flappy, rays and brain included, beside flappy-bird-gymnasium stepping with neither.

python benchmarks/flappy.py PEERS_PYTHON, where that Python has benchmarks/peers.txt installed.
"""

import subprocess
import sys
import tempfile

from measuring import command, machine, report

PEER = """
import time, gymnasium, flappy_bird_gymnasium
game = gymnasium.make("FlappyBird-v0", use_lidar=False).unwrapped
game.reset(seed=0)
start = time.perf_counter()
for frame in range(200_000):
    if game.step(int(frame % 19 == 0))[2]:
        game.reset()
print(200_000 / (time.perf_counter() - start))
"""


def main(peers_python: str) -> None:
    machine()
    peer = float(subprocess.check_output([peers_python, "-c", PEER], text=True).split()[-1])
    report("flappy-bird-gymnasium, bare steps", f"{peer:,.0f} frames a second")
    run = command("evolve", "flappy", "--threads", 1, "--json")
    rate = run["steps"] / run["seconds"]
    report("a whole flappy run, 1 thread", f"{rate:,.0f} live frames a second, {rate / peer:.0f}x")
    for seed in range(5):
        with tempfile.TemporaryDirectory() as folder:
            run = command("evolve", "flappy", "--seed", seed, "--out", folder)
            tried = command("evaluate", folder, "--courses", 10_000, "--json")
        crashes = round(10_000 * tried["crashed"])
        report(
            f"seed {seed}, from process start",
            f"{run.seconds:.1f} s; {crashes} crashes in 10,000 courses ({tried.seconds:.1f} s)",
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
