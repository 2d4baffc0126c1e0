"""All that the page of an evolution run is made from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from critterlab.evolution.behaviour import Trace
from critterlab.evolution.journal import Generation
from critterlab.evolution.plan import Plan
from critterlab.evolution.selection import Champion
from critterlab.kernel import Words
from critterlab.settings import Table
from critterlab.site.charts import Chart, drawing
from critterlab.site.live import Config, live_world
from critterlab.site.page import Figure
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.world import AnyControlled


@dataclass(frozen=True)
class Evolved:
    name: str
    world: AnyControlled
    plan: Plan
    settings: Table
    generations: list[Generation]
    champion: Champion
    recording: Words
    result: Mapping[str, Any]
    finished: bool
    charts: Mapping[str, Chart]
    traces: list[Trace]

    @cached_property
    def simulation(self) -> Simulation:
        return Simulation(self.world)

    @cached_property
    def live(self) -> Config:
        return live_world(self.world, self.champion.brain.sizes)

    def chart(self, name: str, title: str, caption: str) -> Figure:
        return Figure(name, title, "recorded", drawing(name, self.charts[name]), caption)
