"""From nothing to a site."""

from pathlib import Path

from critterlab.errors import CritterlabError, suggestion
from critterlab.lab.evolve import evolve
from critterlab.lab.publish import Site, publish
from critterlab.lab.show import show as serve

CHAPTERS = ("frog",)


def demo(
    chapter: str | None = None, *, out: str | Path = "critterlab-demo", show: bool = True
) -> Site:
    """Train each chapter from nothing, publish them all under `out`, and open the site."""
    if chapter is not None and chapter not in CHAPTERS:
        raise CritterlabError(f"There is no chapter '{chapter}'. {suggestion(chapter, CHAPTERS)}")
    folder = Path(out)
    runs = [
        evolve(name, out=folder / "runs" / name) for name in ([chapter] if chapter else CHAPTERS)
    ]
    site = publish(*runs, out=folder / "site")
    if show:
        serve(site.path, wait=True)
    return site
