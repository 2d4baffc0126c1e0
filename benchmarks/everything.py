"""Every feature, through each way of calling it, on small and large inputs.

    python benchmarks/everything.py [commands] [python] [gymnasium] [browser]

Commands are timed from process start, with their peak memory. Python calls are timed warm.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import gymnasium
import numpy as np
import tomli_w
from measuring import best_of, command, machine, report

import critterlab
import critterlab.gym

BRIEF = "--set generations=10 --set finalists=1"
DREAM = "--set updates=100 --set checkpoints=4 --set holdout_episodes=100"
COMMANDS = {
    "list": "list",
    "new": "new hover",
    "evolve, 8 brains": f"evolve frog-e5 {BRIEF} --set population=8",
    "evolve, 2,000 brains": f"evolve frog-e5 {BRIEF} --set population=2000",
    "evolve, 20,000 brains": f"evolve frog-e5 {BRIEF} --set population=20000",
    "evolve, 3 parts": f"evolve worm-3.toml {BRIEF}",
    "evolve, 30 parts": f"evolve worm-30.toml {BRIEF}",
    "evolve, 5,000 weights": f"evolve frog-e5 {BRIEF} --set hidden=[58,58]",
    "evolve, 10 generations": "evolve hover.py --set population=16 --set generations=10",
    "evolve, 1,000 generations": "evolve hover.py --set population=16 --set generations=1000",
    "evolve, 10,000 generations": "evolve hover.py --set population=16 --set generations=10000 "
    "--out long",
    "evolve, frog-e5": "evolve frog-e5 --out frog",
    "evolve, gym, 1 thread": "evolve gym:CartPole-v1 --threads 1 --out pole-1",
    "evolve, gym": "evolve gym:CartPole-v1 --out pole",
    "evaluate, 30 parts": "evaluate runs/worm-30-1",
    "evaluate, 1 course": "evaluate frog --courses 1",
    "evaluate, 10,000 courses": "evaluate frog --courses 10000",
    "evaluate, 100,000 courses": "evaluate frog --courses 100000",
    "simulate, 2 birds": "simulate flock --set birds=2",
    "simulate, 50 birds": "simulate flock --set birds=50",
    "simulate, 500 birds": "simulate flock --set birds=500",
    "study, 4 short runs": f"study frog-e5 --seeds 4 {BRIEF}",
    "learn, 100 updates": f"learn arcade {DREAM} --out dream",
    "evaluate a dream, 100 episodes": "evaluate dream",
    "inspect a dream": "inspect dream",
    "export, formula": "export frog --as python --out frog.py",
    "export, csv": "export frog --as csv --out frog.csv",
    "export, gif": "export frog --as gif --out frog.gif",
    "export, charts": "export frog --as charts --out charts",
    "export, onnx": "export dream --as onnx --out dream.onnx",
    "publish, frog": "publish frog",
    "publish, 10,000 generations": "publish long",
    "publish, dream": "publish dream",
}
AGAIN = ("evaluate, 1 course", "evaluate, 30 parts")
FRAME_RATE = """async () => {
    const start = await new Promise(requestAnimationFrame);
    let [now, frames] = [start, 0];
    for (; now - start < 2000; frames++) now = await new Promise(requestAnimationFrame);
    return (1000 * frames) / (now - start);
}"""


def worm(parts: int) -> str:
    """A body file: a chain of like parts."""

    def part(x: float) -> dict:
        foot = {"at": [x, 0.05], "radius": 0.05}
        return {"mass": 1, "inertia": 0.01, "centre": [x, 0.1], "circles": {"foot": foot}}

    def joint(i: int) -> dict:
        ends = {"parent": f"p{i - 1}", "child": f"p{i}"}
        return ends | {"at": [0.1 - 0.2 * i, 0.1], "range": [-1, 1], "torque": 10}

    bones = {f"p{i}": part(-0.2 * i) for i in range(parts)}
    return tomli_w.dumps({"parts": bones, "joints": {f"j{i}": joint(i) for i in range(1, parts)}})


def commands() -> Iterator[tuple[str, str]]:
    for parts in (3, 30):
        Path(f"worm-{parts}.toml").write_text(worm(parts), encoding="utf-8")
    for name, line in COMMANDS.items():
        done = command(*line.split(), folder=".")
        yield name, f"{done.seconds:6.2f} s {done.megabytes:6.0f} MB"
    for name in AGAIN:
        line = COMMANDS[name].split()
        seconds = [command(*line, folder=".", cache="kernels").seconds for _ in range(2)]
        yield f"{name}, with cached kernels", f"{seconds[1]:6.2f} s"


def python() -> Iterator[tuple[str, str]]:
    numbers = count()

    def evolve(**settings: int):
        out = f"python-{next(numbers)}"
        return critterlab.evolve(
            "frog-e5", out=out, settings={"finalists": 1} | settings, quiet=True
        )

    frog = evolve(generations=100)
    calls = {
        "evolve, 8 brains": partial(evolve, generations=10, population=8),
        "evolve, 2,000 brains": partial(evolve, generations=10, population=2000),
        "evaluate, 1 course": partial(critterlab.evaluate, frog, courses=1),
        "evaluate, 10,000 courses": partial(critterlab.evaluate, frog, courses=10_000),
        "publish": partial(critterlab.publish, frog, out="python-site"),
    }
    for name, call in calls.items():
        yield name, f"{best_of(3, call):6.3f} s"


def gymnasium_steps() -> Iterator[tuple[str, str]]:
    for size in (1, 16, 1024):
        herd = gymnasium.make_vec("critterlab/Frog-v0", size)
        herd.reset(seed=0)
        actions = np.zeros(herd.action_space.shape, np.float32)
        seconds = best_of(3, lambda h=herd, a=actions: [h.step(a) for _ in range(300)])
        yield f"frog, a vector of {size:,}", f"{300 * size / seconds:12,.0f} steps a second"
    for name in ("critterlab/Frog-v0", "BipedalWalker-v3"):
        one = gymnasium.make(name)
        action = np.zeros(one.action_space.shape, np.float32)

        def episode(one=one, action=action) -> None:
            one.reset(seed=0)
            for _ in range(50):
                one.step(action)

        yield name, f"{50 / best_of(20, episode):12,.0f} steps a second"


def browser() -> Iterator[tuple[str, str]]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-component-update"],
        )
        for target in ("frog-e5", "flappy"):
            run = critterlab.evolve(target, settings={"generations": 60}, quiet=True)
            with critterlab.show(run, browser=False) as server, chromium.new_page() as page:
                page.goto(server.url)
                page.wait_for_function("document.querySelector('#champion progress')?.value > 0")
                yield f"{target}, moving after", f"{page.evaluate('performance.now()'):6.0f} ms"
                for figure in ("champion", "brain", "race", "crowd"):
                    page.locator(f"#{figure} canvas").first.scroll_into_view_if_needed()
                    yield f"{target}, {figure}", f"{page.evaluate(FRAME_RATE):6.0f} frames a second"


WAYS = {"commands": commands, "python": python, "gymnasium": gymnasium_steps, "browser": browser}

if __name__ == "__main__":
    machine()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        for way in sys.argv[1:] or WAYS:
            for name, figure in WAYS[way]():
                report(f"{way}: {name}", figure)
