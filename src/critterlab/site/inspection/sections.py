"""The sections that an inspection adds to any model's page. Each family adds its own figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

from critterlab.probing import tables, verdicts
from critterlab.runs.files import to_json
from critterlab.settings import Table
from critterlab.site.charts import Chart, drawing
from critterlab.site.inspection.charts import charts_of
from critterlab.site.learned import Learned
from critterlab.site.page import Asset, Block, Figure, Heading, Page, Rows, Text, Widget

S = TypeVar("S", bound=Learned[Any])
_METHOD = Heading("Method and limits")
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Inside(Generic[S]):
    story: S
    found: Table

    token: ClassVar[str]
    """What one row of activations stands for."""
    carried: ClassVar[dict[str, str]] = {}
    """The inputs of the ONNX step that take an output of the call before."""

    def added_to(self, page: Page) -> Page:
        blocks = list(page.blocks)
        place = blocks.index(_METHOD) if _METHOD in blocks else len(blocks)
        blocks[place:place] = [*self._read(), *self._used(), *self._learned(), *self._verdicts()]
        return replace(page, blocks=blocks)

    def reading(self) -> Iterator[Block]:
        yield from ()

    def changing(self) -> Iterator[Block]:
        yield from ()

    def learning(self) -> Iterator[Block]:
        yield from ()

    @classmethod
    def side_by_side(cls, seeds: Sequence[Self]) -> Iterator[Block]:
        yield from ()

    @property
    def seed(self) -> int:
        return int(self.story.family.recipe.seed)

    def chart(self, name: str, title: str, caption: str) -> Figure:
        return Figure(name, title, "recorded", drawing(name, self.charts[name]), caption)

    @cached_property
    def charts(self) -> dict[str, Chart]:
        return charts_of(self.found)

    def _read(self) -> Iterator[Block]:
        yield Heading("What can be read inside it?")
        yield Text(
            f"For each {self.token}, the model keeps a list of numbers and rewrites it layer by "
            "layer. A probe gets that list at one place, or site, and nothing else. By weighing "
            "and adding, it must say what the simulator knew. It is fitted on some episodes, and "
            "scored on others."
        )
        yield from self.reading()
        yield Text(
            "A good score proves less than it seems to, so each has three controls. If the same "
            "model reads as well before any training, or its raw inputs do, then nothing had to "
            "be learned. If a probe can read shuffled targets, the test itself is broken."
        )
        yield self.chart(
            "probes", "Readable, site by site", "R² is 1 for perfect readings, and 0 for none."
        )
        caption = "Validation episodes chose each site. The untrained model has its own best."
        rows = Rows(tables.probes(self.found))
        yield Figure("controls", "The best site, and its controls", "recorded", rows, caption)

    def _used(self) -> Iterator[Block]:
        if not (rows := tables.interventions(self.found)):
            return
        yield Heading("Does it use what can be read?")
        yield from self.changing()
        yield Text(
            "Every change inside the model is also made in the simulator. An effect of 100% means "
            "that the two answered alike. To steer is to add what a site gains, on average, when "
            "the variable goes from one value to another. To steer the probe is to fool only the "
            "probe, by the least shift that will. Erase removes the variable's own part. "
            "Mean and patch replace the whole site, with its average or from another episode."
        )
        variables = self.found["variables"].items()
        sites = (
            f"{name} at {each['steered_at']}" for name, each in variables if each["steered_at"]
        )
        yield self.chart(
            "interventions",
            "Each intervention, beside a random one of the same size",
            f"Validation episodes chose the sites: {', '.join(sites)}.",
        )
        repeated = [
            {key: text for key, text in row.items() if key not in ("Site", "Control")}
            for row in rows
            if row["Fresh episodes"] != tables.NONE
        ]
        caption = (
            "Fit R² is how much of the model's response the simulator's explains. Where it is low, "
            "or the repeats disagree, distrust the effect."
        )
        if repeated:
            yield Figure("repeats", "How steady is that?", "recorded", Rows(repeated), caption)

    def _learned(self) -> Iterator[Block]:
        yield Heading("When did it learn that?")
        yield Text(
            f"Training saved the model as it went. At {len(self.found['timeline'])} of those "
            "checkpoints we fitted the probes again, and steered again at the same sites."
        )
        yield from self.learning()
        yield self.chart(
            "readable-and-used",
            "Readable, and used",
            "Readable is the probe's R², and used is the effect of steering. Steps are on a log "
            "scale, from the untrained model at 0.",
        )
        variables = self.found["variables"].items()
        if told := [_history(name, each) for name, each in variables if each["steered_at"]]:
            yield Text(" ".join(told))

    def _verdicts(self) -> Iterator[Block]:
        rows = [
            {"Variable": name, "Verdict": each["verdict"], "Why": each["reason"]}
            for name, each in self.found["variables"].items()
        ]
        low, high = verdicts.USED
        yield Heading("So what does it hold?")
        yield Figure(
            "verdicts",
            "A verdict for each variable",
            "recorded",
            Rows(rows),
            f"Readable is an R² of {verdicts.READABLE} or more, and better than a control is "
            f"better by {verdicts.CLEAR_LEAD}. Used is a steering effect from {low:.0%} to "
            f"{high:.0%}, at least {100 * verdicts.CLEAR_EFFECT:.0f} points above the control's.",
        )
        yield Text(
            "Probes see only what is laid out in straight lines, and a change that does nothing "
            "may just have been the wrong change, so no verdict says “unused”. The method follows "
            "Murmuration (github.com/kreptiliri/murmuration), and erasing is LEACE (Belrose and "
            "others, 2023). To repeat it, run `critterlab inspect RUN` before you publish."
        )
        if calls := self.found["exhibit"].get("calls"):
            check = {
                "network": self.story.network,
                "calls": json_asset("calls", calls),
                "carried": self.carried,
                "tolerance": _TOLERANCE,
            }
            title = "Interventions in this browser, against PyTorch's"
            yield Figure("inside-check", title, "live", Widget("inside-check", check))


def json_asset(name: str, value: Any) -> Asset:
    return Asset(f"{name}.json", to_json(value, indent=None).encode())


def _history(name: str, figures: Table) -> str:
    half, mostly = figures["half_used_from"], figures["mostly_used_from"]
    if half is None:
        return f"Steering `{name}` never settles above half of the true effect."
    rest = "but never above 80%" if mostly is None else f"and above 80% from step {mostly:,}"
    return f"The use of `{name}` stays above half from step {half:,}, {rest}."
