"""Charts of a search."""

from math import isfinite

import altair as alt

from critterlab.evolution.selection import Champion
from critterlab.site.charts import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    Chart,
    Records,
    plot,
    series,
    styled,
    thinned,
)


def learning_curve(history: Records, champion: Champion) -> Chart:
    names = {"best": "best in training", "median": "median in training", "validation": "validation"}
    rows = [
        {"generation": row["generation"], "series": name, "score": row[column]}
        for column, name in names.items()
        for row in thinned([row for row in history if isfinite(row[column])])
    ]
    rows.append(
        {"generation": champion.generation, "series": "champion", "score": champion.validation}
    )
    colours = dict(zip((*names.values(), "champion"), (BLUE, GREY, ORANGE, RED), strict=True))
    base = plot(rows).encode(x="generation:Q", y="score:Q", color=series("series", colours))
    lines = base.transform_filter(alt.datum.series != "champion").mark_line(strokeWidth=1.6)
    chosen = base.transform_filter(alt.datum.series == "champion").mark_circle(size=110, opacity=1)
    return styled(lines + chosen)
