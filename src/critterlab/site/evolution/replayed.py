"""The page of a run in a Gymnasium environment, which no browser can run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import tomli_w
from numpy.typing import NDArray

from critterlab.errors import CritterlabError
from critterlab.evolution.plan import Plan
from critterlab.evolution.selection import Champion
from critterlab.settings import Table
from critterlab.site.charts import Chart, drawing, plot, styled, thinned
from critterlab.site.page import Asset, Block, Code, Facts, Figure, Heading, Page, Text, Widget
from critterlab.site.pictures import png
from critterlab.worlds.gym import filming
from critterlab.worlds.gym.arena import GymArena

_COURSES = range(3)  # of the showcase
_MOST_LINES = 7


@dataclass(frozen=True)
class Replayed:
    name: str
    arena: GymArena
    plan: Plan
    settings: Table
    champion: Champion
    recording: NDArray[Any]
    result: Mapping[str, Any]
    finished: bool
    charts: Mapping[str, Chart]

    def page(self) -> Page:
        lede = (
            f"A brain of {len(self.champion.brain.weights):,} numbers, evolved for Gymnasium's "
            f"{self.arena.environment.id}. That environment runs only in Python, so nothing here "
            "is live: this page replays recordings."
        )
        blocks = [*self._films(), *self._verdict(), *self._search(), *self._method()]
        return Page(self.name, self.name, lede, blocks, self.finished)

    def _films(self) -> Iterator[Block]:
        try:
            films = [_reel(filming.film(self.arena, self.champion.brain, n)) for n in _COURSES]
        except CritterlabError as reason:
            yield Text(f"There are no pictures. {reason}")
            return
        caption = "The first three showcase courses, however they went, as Gymnasium drew them."
        yield Figure(
            "champion", "The champion", "recorded", Widget("replay", {"films": films}), caption
        )

    def _verdict(self) -> Iterator[Block]:
        holdout, threshold = self.result["holdout"], self.arena.threshold
        reward = holdout["reward"]
        yield Facts({
            f"mean reward on {holdout['courses']:,} unseen courses": f"{reward or 0:,.2f}",
            "Gymnasium's threshold": "none" if threshold is None else f"{threshold:,g}",
            "the champion's generation": f"{self.champion.generation:,}",
            "steps lived in training": f"{self.result['steps']:,}",
        })  # fmt: skip
        yield Heading("What does it do?")
        yield Text(
            f"The brain is {self.champion.brain}, and remembers nothing from step to step. Each "
            "observed quantity is first scaled by its mean and its spread in random play. Among "
            "choices the largest output wins, and otherwise each output spans its action's range."
        )
        chart = drawing("outputs", self._outputs())
        yield Figure("outputs", "Its outputs on course 0", "recorded", chart)

    def _outputs(self) -> Chart:
        outputs = self.recording[:-1, self.arena.sizes[0] : -1].T[:_MOST_LINES].tolist()
        rows = [
            row
            for place, values in enumerate(outputs)
            for row in thinned(
                [{"step": n, "output": str(place), "value": each} for n, each in enumerate(values)]
            )
        ]
        lines = plot(rows, height=160).mark_line(strokeWidth=1, point=len(outputs[0]) < 30)
        return styled(lines.encode(x="step:Q", y="value:Q", color="output:N"))

    def _search(self) -> Iterator[Block]:
        plan = self.plan
        yield Heading("How did it learn?")
        yield Text(
            f"For {self.result['generations']:,} generations, {plan.population:,} brains each "
            f"tried {plan.courses:,} new courses. The champion is the leader that did best on "
            f"{plan.validation_courses:,} validation courses. The holdout courses chose nothing."
        )
        chart = drawing("learning", self.charts["learning"])
        yield Figure("learning", "Reward by generation", "recorded", chart)

    def _method(self) -> Iterator[Block]:
        yield Heading("Method and limits")
        yield Text(
            "A course is the seed of a newly made environment. This is one seed of one search, and "
            "another would give another brain. To repeat it, with the same version of Gymnasium, "
            "save these settings as `run.toml`, and run `critterlab evolve run.toml`."
        )
        yield Code(tomli_w.dumps(self.settings, multiline_strings=True), "All settings")


def _reel(film: filming.Film) -> dict[str, Any]:
    """What web/src/figures/replay.ts takes: PNG files end to end, and where each starts."""
    files = [png(picture) for picture in film.pictures]
    return {
        "course": film.course,
        "fps": film.fps,
        "steps": film.steps,
        "rewards": [round(reward, 1) for reward in film.rewards],
        "pictures": Asset(f"film-{film.course}.bin", b"".join(files)),
        "starts": [0, *accumulate(map(len, files))],
    }
