"""Play a world in the browser."""

from pathlib import Path

from critterlab.lab.evolution_run import EvolutionRun
from critterlab.lab.evolve import evolve
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.run import Run, open_run
from critterlab.lab.targets import Target
from critterlab.site.build import build_site
from critterlab.site.evolution.play import play_page
from critterlab.site.page import Page
from critterlab.site.server import Server


def play(
    target: Run | Target,
    *,
    settings: Overrides | None = None,
    port: int = 0,
    browser: bool = True,
    wait: bool = False,
) -> Server:
    """Serve a page on which a person plays beside the champion, on the same course.

    A shipped target's champion is evolved first, unless its run exists. A file of your own is
    previewed untrained; name its run to have the champion too. A model's run shows its page.
    """
    site = build_site([_page(target, settings)])
    return Server(lambda: site, lambda: "", port).present(browser=browser, wait=wait)


def _page(target: Run | Target, settings: Overrides | None) -> Page:
    if isinstance(target, Run) or (isinstance(target, str | Path) and Path(target).is_dir()):
        run = open_run(target)
    else:
        experiment = Experiment.load(target).for_evolution(settings)
        world = experiment.controlled_world
        if not isinstance(target, str) or Path(target).suffix:
            return play_page(experiment.name, world, None)
        run, settings = evolve(experiment), None
    if not isinstance(run, EvolutionRun):
        return run.page()
    return play_page(
        run.name, run.experiment.changed(settings).controlled_world, run.champion.brain
    )
