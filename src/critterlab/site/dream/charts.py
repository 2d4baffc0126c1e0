"""Charts of a dream's training and of its audit."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import altair as alt

from critterlab.site.charts import BLUE, ORANGE, Chart, Records, plot, series, styled
from critterlab.worlds.dreamable import Visible

_SOURCES = {"dream": BLUE, "real game": ORANGE}
_MOST_BARS = 14


def accuracy_curve(history: Records, fields: list[str]) -> Chart:
    rows = [
        {"step": row["step"], "field": name, "exact": row.get(f"{name}_exact")}
        for name in fields
        for row in history
        if row["step"]
    ]
    chart = plot(rows).mark_line(strokeWidth=1.6)
    return styled(
        chart.encode(
            x=alt.X("step:Q", scale=alt.Scale(type="log", nice=False)),
            y=alt.Y("exact:Q", title="exact, a frame ahead", axis=alt.Axis(format="%")),
            color=alt.Color("field:N", title=None, sort=fields),
        )
    )


def drift_curve(audit: Mapping[str, Any], name: str) -> Chart:
    rows = [
        {"frame": frame, "source": source, "drift": drift}
        for source, found in zip(_SOURCES, (audit, audit["control"]), strict=True)
        for curve in [found["drift_curve"]]
        for frame, drift in zip(curve["frames"], curve["fields"][name], strict=True)
    ]
    chart = plot(rows, height=180).mark_line(strokeWidth=2)
    y = alt.Y("drift:Q", title=f"mean error in {name}")
    return styled(chart.encode(x="frame:Q", y=y, color=series("source", _SOURCES)))


def draws_histogram(audit: Mapping[str, Any], name: str, field: Visible) -> Chart:
    group = ceil(field.bins / _MOST_BARS)
    rows = [
        {
            "from": float(f"{field.low + start * field.width:.3g}"),
            "source": source,
            "share": sum(found["draws"][name]["shares"][start : start + group]),
        }
        for source, found in zip(_SOURCES, (audit, audit["control"]), strict=True)
        for start in range(0, field.bins, group)
    ]
    chart = plot(rows, height=180).mark_bar()
    return styled(
        chart.encode(
            x=alt.X(
                "from:O", title=f"new {name}, from", axis=alt.Axis(labelAngle=0, labelOverlap=True)
            ),
            xOffset="source:N",
            y=alt.Y("share:Q", title="share of draws", axis=alt.Axis(format="%")),
            color=series("source", _SOURCES),
        )
    )
