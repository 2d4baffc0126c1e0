"""What `inspect` found, and where a run keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from critterlab.lab.report import Report, text_table
from critterlab.probing import tables
from critterlab.runs.files import damaged, read_json, to_json, write_text
from critterlab.settings import Table

_FOR_PAGES = ("exhibit", "snapshots")
_REDO = "Delete it, and inspect the run again."


@dataclass(frozen=True, repr=False)
class Inspection(Report):
    run: Path
    found: Table

    def as_json(self) -> dict[str, Any]:
        kept = {key: value for key, value in self.found.items() if key not in _FOR_PAGES}
        return {"run": str(self.run), **kept}

    def __str__(self) -> str:
        found = self.found
        titled = {
            "What a probe reads, and its controls": tables.probes(found),
            "Interventions: 100% is the simulator's own answer": tables.interventions(found),
            "With a round deaf: each rule's push, and free flight": tables.deafenings(found),
            f"Over {len(found['timeline'])} checkpoints": tables.milestones(found),
        }
        verdicts = (
            f"{name}: {each['verdict']}. {each['reason']}"
            for name, each in found["variables"].items()
        )
        return "\n\n".join([
            f"{self.run}, at step {found['step']:,}. Sites were chosen on validation episodes, "
            "and figures are from holdout ones.",
            *(f"{title}\n{text_table(rows)}" for title, rows in titled.items() if rows),
            "\n".join([*verdicts, "1 seed, so run a study before generalising"]),
        ])  # fmt: skip

    def _repr_html_(self) -> str:
        from critterlab.site.charts import svg
        from critterlab.site.inspection.charts import charts_of

        return super()._repr_html_() + "".join(map(svg, charts_of(self.found).values()))


class Shelf:
    """The file of one question about a run. The whole inspection, with none, is the page's."""

    def __init__(self, run: Path, steps: Sequence[int], question: Table | None = None) -> None:
        mark = f"-{sha256(to_json(question).encode()).hexdigest()[:8]}" if question else ""
        self.run, self.path = run, run / f"inspection{mark}.json"
        self._about = {"checkpoints": list(steps), "question": question or {}}

    def take(self) -> Inspection | None:
        """Nothing, if the run has trained on since."""
        if not self.path.exists():
            return None
        match read_json(self.path, _REDO):
            case {"about": about, "found": dict(found)}:
                return Inspection(self.run, found) if about == self._about else None
        raise damaged(self.path, _REDO)

    def put(self, found: Table) -> Inspection:
        write_text(self.path, to_json({"about": self._about, "found": found}, indent=None))
        return Inspection(self.run, read_json(self.path, _REDO)["found"])
