"""From nothing to a site, which opens early and fills in as each chapter is trained."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

import critterlab
from critterlab.errors import CritterlabError, suggestion
from critterlab.lab.chapters import CHAPTERS, READING_ORDER
from critterlab.lab.experiment import Experiment
from critterlab.lab.publish import Site
from critterlab.lab.run import Run, open_run
from critterlab.runs.folder import MANIFEST
from critterlab.settings import fold
from critterlab.site import essays
from critterlab.site.build import build_site
from critterlab.site.essays import Told
from critterlab.site.install import install
from critterlab.site.page import Page

_FIRST_LOOK = 250  # generations of the frog: it hops by then, and the site can open


def demo(
    chapter: str | None = None,
    *,
    out: str | Path = "critterlab-demo",
    seed: int = 0,
    show: bool = True,
    full: bool = False,
    quiet: bool = False,
) -> Site:
    """Train every chapter, or one, under `out`. The same call again resumes.

    With `show`, the site is served until Ctrl-C. `full` adds studies over many seeds.
    """
    workshop = _Workshop(Path(out), seed, _chosen(chapter), quiet)
    with ExitStack() as stack:
        server = None
        for _ in workshop.stages(full=full):
            workshop.publish(finished=False)
            if show and server is None:
                server = stack.enter_context(critterlab.show(workshop.site.path))
        workshop.publish(finished=True)
        if server:
            print(f"Finished. {workshop.site}", file=sys.stderr)
            server.wait()
    return workshop.site


def _chosen(chapter: str | None) -> list[str]:
    name = {"dream": "arcade"}.get(fold(chapter), fold(chapter))
    if name and name not in CHAPTERS:
        hint = suggestion(name, [*CHAPTERS, "dream"])
        raise CritterlabError(f"There is no chapter '{chapter}'. {hint}")
    if name or find_spec("torch"):
        return [name] if name else list(CHAPTERS)
    print("The dream and the flock are left out: they need critterlab[learn].", file=sys.stderr)
    return [name for name, each in CHAPTERS.items() if each.command == "evolve"]


@dataclass
class _Workshop:
    folder: Path
    seed: int
    names: list[str]
    quiet: bool
    chapters: dict[str, Page] = field(default_factory=dict)
    studies: dict[str, list[Page]] = field(default_factory=dict)

    @property
    def site(self) -> Site:
        return Site(self.folder / "site")

    def stages(self, *, full: bool) -> Iterator[None]:
        """Trains, and yields each time that there is more to show."""
        if "frog" in self.names and (early := self._first_look()):
            self.chapters["frog"] = replace(essays.frog(_told(early), {}), finished=False)
            yield
        for name in self.names:
            chapter = CHAPTERS[name]
            best = _told(self._train(chapter.command, name))
            earlier = {each: _told(self._train("evolve", each)) for each in chapter.earlier}
            self.chapters[name] = chapter.essay(best, earlier)
            yield
        for name in self.names if full else []:
            for study in CHAPTERS[name].studies:
                page = replace(self._train("study", study).page(), listed=False)
                self.studies.setdefault(name, []).append(page)
                yield

    def publish(self, *, finished: bool) -> None:
        pages = {name: self._page(name) for name in READING_ORDER if name in self.names}
        studies = [page for pages in self.studies.values() for page in pages]
        front = essays.front(pages.get("frog"), finished=finished)
        if len(pages) == 1:
            [front], pages = pages.values(), {}
        install(build_site([*pages.values(), *studies], front), self.site.path)

    def _page(self, name: str) -> Page:
        chapter, studies = CHAPTERS[name], self.studies.get(name, [])
        if name not in self.chapters:
            return essays.waiting(chapter.title)
        runs = [(chapter.command, name), *(("evolve", each) for each in chapter.earlier)]
        runs += [("study", study.name) for study in studies]
        commands = [
            f"critterlab {verb} {what} --seed {self.seed} --out {what}" for verb, what in runs
        ]
        commands += [f"critterlab inspect {name}"] * (chapter.command == "learn")
        page = essays.with_commands(essays.with_studies(self.chapters[name], studies), commands)
        return replace(page, name=chapter.title)

    def _first_look(self) -> Run | None:
        """A young frog, from a run that is then extended. None if that was done before."""
        path = self._path("frog")
        planned = Experiment.load("frog").plan.generations
        begun = (path / MANIFEST).exists() and open_run(path).experiment.plan.generations == planned
        if begun or planned <= _FIRST_LOOK:
            return None
        young = {"generations": _FIRST_LOOK}
        return critterlab.evolve("frog", out=path, seed=self.seed, settings=young, quiet=self.quiet)

    def _train(self, command: str, target: str) -> Run:
        path = self._path(target)
        run: Run = getattr(critterlab, command)(target, out=path, seed=self.seed, quiet=self.quiet)
        if command == "learn":
            critterlab.inspect(run, quiet=self.quiet)
        return open_run(path)

    def _path(self, target: str) -> Path:
        return self.folder / "runs" / target


def _told(run: Run) -> Told:
    return Told(run.page(), run.as_json())
