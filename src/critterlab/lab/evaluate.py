"""Score brains on holdout courses, or audit a model."""

from collections.abc import Sequence
from pathlib import Path

from critterlab.errors import CritterlabError
from critterlab.lab.evolution_run import EvolutionRun
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.ranking import Ranking, rank
from critterlab.lab.report import Report
from critterlab.lab.run import Run, Trial, open_run
from critterlab.worlds.brain import Brain


def evaluate(
    *subjects: Run | str | Path,
    world: str | Path | None = None,
    courses: int | None = None,
    course_seed: int = 0,
    settings: Overrides | None = None,
    chart: str | Path | None = None,
    threads: int | None = None,
) -> Report:
    """Evaluate a run, or rank several runs and brain files on the same courses.

    They are tried in `world`, or else in the first run's. `settings` changes its rules.
    `chart` names an SVG, PDF or PNG file for a chart of where the brains fail.
    """
    trial = Trial(courses, course_seed, settings or {}, threads)
    report = _report(subjects, world, trial)
    if chart is not None:
        if not isinstance(report, Ranking):
            raise CritterlabError("--chart is for brains. For a model, use: export --as charts")
        report.save_chart(Path(chart))
    return report


def _report(subjects: Sequence[Run | str | Path], world: str | Path | None, trial: Trial) -> Report:
    opened = [each if _is_brain_file(each) else open_run(each) for each in subjects]
    runs = [each for each in opened if isinstance(each, Run)]
    if world is None and len(opened) == len(runs) == 1:
        return runs[0].evaluate(trial)
    if not opened or (world is None and not runs):
        raise CritterlabError("Name a run, or a brain file and its world, as in --world frog.")
    experiment = runs[0].experiment if world is None else Experiment.load(world)
    return rank(experiment, dict(map(_named_brain, opened)), trial)


def _is_brain_file(subject: Run | str | Path) -> bool:
    if isinstance(subject, Run):
        return False
    return Path(subject).is_file() or Path(subject).suffix.lower() == ".json"


def _named_brain(subject: Run | str | Path) -> tuple[str, Brain]:
    if isinstance(subject, EvolutionRun):
        return str(subject.path), subject.champion.brain
    if isinstance(subject, Run):
        raise CritterlabError(f"{subject.path} holds no brain. Evaluate it by itself.")
    return str(subject), Brain.read(Path(subject))
