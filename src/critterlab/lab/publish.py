"""Write runs as a static site."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from critterlab.errors import CritterlabError
from critterlab.lab.report import Report
from critterlab.lab.run import Run, open_run
from critterlab.lab.side_by_side import seed_pages
from critterlab.settings import flattened, read_text
from critterlab.site.build import Files, build_site, slug
from critterlab.site.install import install
from critterlab.site.markdown import Article
from critterlab.site.page import Page

_CHECK = "parity"


@dataclass(frozen=True, repr=False)
class Site(Report):
    path: Path
    figures: Sequence[str] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "site": str(self.path),
            "index": str(self.path / "index.html"),
            "figures": self.figures,
        }

    def __str__(self) -> str:
        names = f"\nFigures for --text: {', '.join(self.figures)}" if self.figures else ""
        return f"The site is in {self.path}. Any static host can serve it.{names}"


def publish(
    *runs: Run | str | Path, out: str | Path = "site", text: str | Path | None = None
) -> Site:
    """One run's page is `index.html`. Several get a page each, and an index.

    With `text`, the index is that Markdown file, around the figures that it names.
    """
    if not runs:
        raise CritterlabError("Name at least one run to publish.")
    opened, alone = [open_run(run) for run in runs], len(runs) == 1
    if text is not None:
        read_text(Path(text))  # before the slow part
    pages = _pages_of(opened)
    prefixes = [""] if alone else [f"{slug(page.name)}." for page in pages]
    figures = {
        prefix + name: replace(figure, name=slug(prefix + name))
        for prefix, page in zip(prefixes, pages, strict=True)
        for name, figure in page.figures.items()
    }
    front = None
    if text is not None:
        results = (
            flattened(run.as_json(), prefix) for run, prefix in zip(opened, prefixes, strict=True)
        )
        values = {
            k: v for each in results for k, v in each.items() if isinstance(v, int | float | str)
        }
        front = Article(Path(text), figures, values).page()
        if alone and _CHECK in figures and _CHECK not in front.figures:
            front = replace(front, blocks=[*front.blocks, figures[_CHECK]])
    install(build_site([] if front and alone else [*pages, *seed_pages(opened)], front), Path(out))
    return Site(Path(out), list(figures))


def site_of(runs: Sequence[Run]) -> Files:
    return build_site([*_pages_of(runs), *seed_pages(runs)])


def _pages_of(runs: Sequence[Run]) -> list[Page]:
    """Runs of one experiment are told apart by their folders, or failing that by a number."""
    names = [run.name for run in runs]
    if len(set(names)) < len(runs):
        names = [run.path.resolve().name for run in runs]
    if len(set(map(slug, names))) < len(runs):
        names = [f"{name} {place}" for place, name in enumerate(names, start=1)]
    pages = [run.page() for run in runs]
    return [
        replace(page, name=name, title=page.title.replace(run.name, name))
        for run, page, name in zip(runs, pages, names, strict=True)
    ]
