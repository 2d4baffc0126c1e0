"""The flock: recording beside NumPy, learning beside the write-up's recipe, and the page's pace.

With --quick, NumPy is timed on a tenth of the ticks, and no default run is trained.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy_flock
import torch
from measuring import best_of, command, machine, report
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

import critterlab
from critterlab.lab.experiment import Experiment
from critterlab.lab.families import family_of
from critterlab.models.checkpoints import Checkpoints
from critterlab.models.devices import torch_threads
from critterlab.models.training import Training
from critterlab.worlds.courses import Split
from critterlab.worlds.flock import Flock
from critterlab.worlds.swarm.sky import Sky

QUICK = "--quick" in sys.argv
CLIPS, TICKS, THREADS = 1000, 500, 2
SHORT_RUN = {"updates": 1200, "checkpoints": 1, "flights": 1}  # enough for R² 0.99
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
PACE = """async ([figure, seconds]) => {
  const root = document.querySelector(figure);
  const tick = () => Number(root.dataset.tick);
  const [before, start] = [tick(), performance.now()];
  let [frames, last] = [0, before];
  while (performance.now() - start < 1000 * seconds) {
    await new Promise(requestAnimationFrame);
    if (tick() !== last) [frames, last] = [frames + 1, tick()];
  }
  return (1000 * frames) / (performance.now() - start);
}"""


def recording() -> None:
    sky = Sky(Flock())
    start, sample = sky.begin(Split.TRAINING.courses(CLIPS)), TICKS // 10 if QUICK else TICKS
    with threadpool_limits(1):
        peer = best_of(2, lambda: numpy_flock.record(sky.world, start, sample)) * TICKS / sample
    ours = best_of(5, lambda: sky.record(start, TICKS))
    report("1,000 clips of 500 ticks, NumPy in float32", f"{peer:.2f} s")
    report("the same on the kernel, 1 thread", f"{ours:.3f} s, {peer / ours:.0f}x")


def classic_seconds(folder: Path) -> float:
    """All of the write-up's steps, at the pace of the quickest of a sample."""
    family = family_of(Experiment.load("flock-classic"), threads=THREADS)
    with torch_threads(THREADS):
        training = Training(family, Checkpoints(folder), torch.device("cpu"))
        training.advance()
        steps = [best_of(1, training.advance) for _ in range(15 if QUICK else 100)]
    return min(steps) * family.recipe.updates


def learning(folder: Path) -> Path:
    peer = classic_seconds(folder / "classic")
    report(f"flock-classic's 40,950 steps, {THREADS} threads", f"{peer / 60:.0f} minutes")
    short = critterlab.learn(
        "flock", out=folder / "short", settings=SHORT_RUN, threads=THREADS, quiet=True
    )
    seconds, r2 = short["seconds"], short["holdout"]["r2"]
    outcome = f"{peer / seconds:.0f}x sooner" if r2 >= 0.99 else "short of 0.99"
    report("flock in 1,200 steps, its data included", f"{seconds:.1f} s, R² {r2:.4f}, {outcome}")
    if not QUICK:
        run = command("learn", "flock", "--threads", THREADS, "--json")
        figures = f"{run.seconds:.0f} s, R² {run['holdout']['r2']:.4f}, {run.megabytes:.0f} MB"
        report("critterlab learn flock, audit included", figures)
    return short.path


def page(run: Path, site: Path) -> None:
    critterlab.publish(run, out=site)
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, BROWSERS)))
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        tab = browser.new_page(viewport={"width": 1280, "height": 720})
        tab.route("**/*", lambda route: route.fulfill(path=_file(site, route.request.url)))
        tab.set_default_timeout(120_000)
        tab.goto("http://127.0.0.1/index.html")
        tab.wait_for_selector("[data-parity]", state="attached")
        tab.locator("#twins").get_by_role("slider", name="Birds").fill("50")
        figures = {
            "critter-flock-twins": "the model flying 50 birds",
            "critter-murmuration": "the large flock",
        }
        for figure, name in figures.items():
            tab.locator(figure).evaluate("root => root.scrollIntoView()")
            time.sleep(1)
            pace = tab.evaluate(PACE, [figure, 3 if QUICK else 10])
            report(f"{name}, in Chromium with no GPU", f"{pace:.0f} frames a second")


def _file(site: Path, url: str) -> Path:
    return site / url.removeprefix("http://127.0.0.1/")


def main() -> None:
    machine()
    recording()
    with tempfile.TemporaryDirectory() as folder:
        page(learning(Path(folder)), Path(folder, "site"))


if __name__ == "__main__":
    main()
