"""Write part of a run in a form that other tools read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from critterlab.errors import CritterlabError, suggestion
from critterlab.lab.experiment import Overrides
from critterlab.lab.report import Report
from critterlab.lab.run import Exporter, Run, Trial, open_run
from critterlab.runs.files import write_bytes
from critterlab.settings import fold


@dataclass(frozen=True, repr=False)
class Exported(Report):
    path: Path

    def as_json(self) -> dict[str, Any]:
        return {"out": str(self.path)}

    def __str__(self) -> str:
        return f"Wrote {self.path}"


def export(
    run: Run | str | Path,
    form: str,
    out: str | Path,
    *,
    course: int = 0,
    settings: Overrides | None = None,
) -> Exported:
    """Write `run` to `out` in one of its formats. What shows an episode shows `course`.

    For "charts", `out` is a folder, and gets each chart as SVG, PDF, PNG and CSV.
    """
    opened, path = open_run(run), Path(out)
    exporters: dict[str, Exporter] = {
        **opened.exporters(),
        "charts": lambda folder, _: _write_charts(opened, folder),
    }
    if (exporter := exporters.get(fold(form))) is None:
        raise CritterlabError(
            f"{opened.path} cannot be exported as '{form}'. {suggestion(form, exporters)}"
        )
    if path.is_file() and opened.path.resolve() in path.resolve().parents:
        raise CritterlabError(
            f"{path} is inside the run, and is left as it is. Choose another --out."
        )
    exporter(path, Trial(None, course, settings or {}))
    return Exported(path)


def _write_charts(run: Run, folder: Path) -> None:
    from critterlab.site.charts import files

    for name, chart in run.charts().items():
        for file, data in files(name, chart).items():
            write_bytes(folder / file, data)
