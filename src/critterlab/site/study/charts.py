"""Charts of a study. Every seed is shown, since a summary of so few can mislead."""

import re

import altair as alt

from critterlab.settings import Table
from critterlab.site.charts import BLUE, ORANGE, PALETTE, SKY, Chart, plot, series, styled
from critterlab.studies.table import Results, is_number

_WIDTH, _ROW = 320, 38  # px


def chart_name(measure: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", measure.lower())


def in_words(measure: str) -> str:
    return measure.replace(".", ": ").replace("_", " ")


def of_study(results: Results) -> dict[str, Chart]:
    """One for each measure that has values."""
    charts = {}
    for measure in results.measures:
        samples = {row["name"]: row["measures"][measure] for row in results.rows}
        if any("counts" in sample for sample in samples.values()):
            charts[chart_name(measure)] = _counts(samples)
        elif any(sample["interval"] for sample in samples.values()):
            charts[chart_name(measure)] = _seeds(measure, samples, list(results.seeds))
    return charts


def _seeds(measure: str, samples: dict[str, Table], seeds: list[int]) -> Chart:
    """A dot for each seed, over a bar for the interval and a tick for the interquartile mean."""
    rows = [
        {"condition": name, "seed": seed, "value": value, "iqm": sample["iqm"]}
        | dict(zip(("low", "high"), sample["interval"], strict=True))
        for name, sample in samples.items()
        for seed, value in zip(seeds, sample["values"], strict=True)
        if is_number(value)
    ]
    base = plot(rows, _WIDTH, _ROW * len(samples)).encode(y=_conditions(samples))
    summary = base.transform_aggregate(groupby=["condition", "iqm", "low", "high"])

    def along(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title=in_words(measure)).axis(
            format=".5~s" if _is_large(rows) else ".5~g"
        )

    return styled(
        summary.mark_bar(size=22, color=ORANGE, opacity=0.3).encode(along("low"), x2="high:Q")
        + summary.mark_tick(size=28, thickness=3, color=ORANGE, opacity=1).encode(along("iqm"))
        + base.mark_circle(size=55, color=BLUE, opacity=0.8, stroke=SKY, strokeWidth=1).encode(
            along("value")
        )
    )


def _counts(samples: dict[str, Table]) -> Chart:
    rows = [
        {"condition": name, "value": word, "seeds": count}
        for name, sample in samples.items()
        for word, count in sample.get("counts", {}).items()
    ]
    words = sorted({row["value"] for row in rows})
    colours = dict(zip(words, PALETTE * len(words), strict=False))
    bars = plot(rows, _WIDTH, _ROW * len(samples)).mark_bar(size=22)
    seeds = alt.X("seeds:Q").axis(tickMinStep=1)
    colour = series("value", colours).legend(columns=3)
    return styled(bars.encode(x=seeds, y=_conditions(samples), color=colour))


def _conditions(samples: dict[str, Table]) -> alt.Y:
    return (
        alt.Y("condition:N", title=None)
        .scale(domain=list(samples))
        .axis(ticks=False, labelPadding=8)
    )


def _is_large(rows: list[Table]) -> bool:
    return any(abs(row["value"]) >= 10_000 for row in rows)
