"""All that the page of a model is made from. Each family tells its own story with it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import altair as alt
import tomli_w

from critterlab.models.family import AnyFamily
from critterlab.settings import Table
from critterlab.site.charts import BLUE, ORANGE, Chart, Records, drawing, plot, series, styled
from critterlab.site.live import Config
from critterlab.site.page import Asset, Block, Code, Figure, Page, Text

F = TypeVar("F", bound=AnyFamily)


@dataclass(frozen=True)
class Learned(ABC, Generic[F]):
    name: str
    family: F
    model: Any
    settings: Table
    history: Records
    result: Mapping[str, Any]
    finished: bool

    @abstractmethod
    def page(self) -> Page: ...

    def own_charts(self) -> Mapping[str, Chart]:
        return {}

    @cached_property
    def charts(self) -> Mapping[str, Chart]:
        return {"learning": loss_curve(self.history), **self.own_charts()}

    @cached_property
    def network(self) -> Config:
        """What `Network.load` in web/src/network.ts takes."""
        model = Asset("model.onnx", self.family.onnx(self.model))
        return {"model": model, "runtime": Asset.built("ort.wasm")}

    def chart(self, name: str, title: str, caption: str) -> Figure:
        return Figure(name, title, "recorded", drawing(name, self.charts[name]), caption)

    def reproduction(self) -> Iterator[Block]:
        yield Text(
            "This is one seed, and another would give other figures. To repeat it, save these "
            "settings as `run.toml`, and run `critterlab learn run.toml --out again`, then "
            "`critterlab evaluate again` and `critterlab publish again`."
        )
        yield Code(
            tomli_w.dumps(self.settings, multiline_strings=True), folded_under="All settings"
        )


def loss_curve(history: Records) -> Chart:
    names = {"training_loss": "training", "loss": "validation"}
    rows = [
        {"step": row["step"], "series": name, "loss": row[column]}
        for column, name in names.items()
        for row in history
        if row["step"] and row[column]
    ]
    chart = plot(rows).mark_line(strokeWidth=1.6)
    return styled(
        chart.encode(
            x=alt.X("step:Q", scale=alt.Scale(type="log", nice=False)),
            y=alt.Y("loss:Q", scale=alt.Scale(type="log", nice=False)),
            color=series("series", {"training": BLUE, "validation": ORANGE}),
        )
    )
