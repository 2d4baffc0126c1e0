"""Write runs as a static site."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from critterlab.errors import CritterlabError
from critterlab.lab.report import Report
from critterlab.lab.run import Run, open_run
from critterlab.site.build import build_site
from critterlab.site.install import install


@dataclass(frozen=True, repr=False)
class Site(Report):
    path: Path

    def as_json(self) -> dict[str, Any]:
        return {"site": str(self.path), "index": str(self.path / "index.html")}

    def __str__(self) -> str:
        return f"The site is in {self.path}. Any static host can serve it."


def publish(*runs: Run | str | Path, out: str | Path = "site") -> Site:
    """One run's page is `index.html`. Several get a page each, and an index."""
    if not runs:
        raise CritterlabError("Name at least one run to publish.")
    opened, folder = [open_run(run) for run in runs], Path(out)
    install(build_site([run.page() for run in opened]), folder)
    return Site(folder)
