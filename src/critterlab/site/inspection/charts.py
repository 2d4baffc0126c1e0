"""The charts of an inspection."""

import altair as alt

from critterlab.probing.tables import change
from critterlab.probing.verdicts import HOLD, STEER
from critterlab.settings import Table
from critterlab.site.charts import BLUE, GREY, ORANGE, PINK, Chart, Records, data, series, styled

_COLOURS = {"readable": BLUE, "used": PINK, "random steering": GREY, "used, if held": ORANGE}
_SHARE = alt.Axis(format="%", tickCount=4)


def charts_of(found: Table) -> dict[str, Chart]:
    charts = {"probes": probes_by_site(found), "readable-and-used": through_training(found)}
    if found["interventions"]:
        charts["interventions"] = effects(found)
    if by_step := followed_frames(found):
        charts["steered-frames"] = steered_frames(by_step)
    return charts


def of_interest(found: Table) -> list[str]:
    """The variables that could be steered, or failing that all of them."""
    variables = found["variables"]
    return [name for name, each in variables.items() if each["steered_at"]] or list(variables)


def probes_by_site(found: Table) -> Chart:
    names = {"r2": "trained", "untrained_r2": "untrained", "inputs_r2": "raw inputs"}
    variables = of_interest(found)
    rows = [
        {"variable": row["variable"], "site": row["site"], "from": name, "r2": row[key]}
        for key, name in reversed(names.items())
        for row in found["probes"]
        if row["variable"] in variables
    ]
    colours = dict(zip(names.values(), (BLUE, ORANGE, GREY), strict=True))
    unit = alt.Scale(domain=[0, 1], clamp=True, padding=6, nice=False)
    dots = alt.Chart(data(rows), width=400 // min(3, len(variables)), height=alt.Step(20)).encode(
        x=alt.X("r2:Q", title="R²", scale=unit, axis=alt.Axis(values=[0, 0.5, 1], format=".1~f")),
        y=alt.Y("site:N", title=None, sort=None, axis=alt.Axis(grid=True)),
        color=series("from", colours),
    )
    facet = alt.Facet("variable:N", title=None, sort=variables)
    return styled(dots.mark_circle(size=70, opacity=0.9).facet(facet, columns=3))


def effects(found: Table) -> Chart:
    names, variables = {"control_effect": "random", "effect": "intervention"}, of_interest(found)
    chosen = [row for row in found["interventions"] if row["chosen"]]
    rows = [
        {key: row[key] for key in ("variable", "site", "fit_r2")}
        | {"change": change(row), "by": name, "effect": row[column]}
        for column, name in names.items()
        for row in chosen
    ]
    scale = alt.Scale(domain={"unionWith": [0, 1]}, padding=8, nice=False)
    dots = alt.Chart(data(rows), width=400 // min(3, len(variables)), height=alt.Step(22)).encode(
        x=alt.X("effect:Q", scale=scale, axis=alt.Axis(format="%", values=[-1, 0, 1, 2])),
        y=alt.Y("change:N", title=None, sort=None, axis=alt.Axis(grid=True)),
        color=series("by", {"intervention": PINK, "random": GREY}),
    )
    facet = alt.Facet("variable:N", title=None, sort=variables)
    return styled(dots.mark_circle(size=80, opacity=0.9).facet(facet, columns=3))


def through_training(found: Table) -> Chart:
    variables = of_interest(found)
    rows = [
        {"variable": name, "step": each["step"], "series": series, "share": share}
        for each in found["timeline"]
        for name in variables
        for series, share in shares_at(each, name).items()
    ]
    shown = dict.fromkeys(str(row["series"]) for row in rows)
    last = found["timeline"][-1]["step"]
    ticks = [0, *(10**power for power in range(1, len(str(last))))]
    lines = alt.Chart(data(rows), width=510 // min(3, len(variables)), height=190).encode(
        x=alt.X(
            "step:Q",
            scale=alt.Scale(type="symlog", nice=False),
            axis=alt.Axis(values=ticks, labelExpr="format(datum.value, '~s')"),
        ),
        y=alt.Y("share:Q", title=None, axis=_SHARE),
        color=series("series", {name: _COLOURS[name] for name in shown}),
    )
    facet = alt.Facet("variable:N", title=None, sort=variables)
    marked = lines.mark_line(strokeWidth=2, point=alt.OverlayMarkDef(size=14))
    return styled(marked.facet(facet, columns=3, spacing=14))


def shares_at(checkpoint: Table, variable: str) -> dict[str, float | None]:
    shares = {"readable": checkpoint["r2"][variable]}
    for row in checkpoint["interventions"]:
        if (row["name"], row["variable"]) == (STEER, variable):
            shares |= {"used": row["effect"], "random steering": row["control_effect"]}
        elif (row["name"], row["variable"]) == (HOLD, variable):
            shares["used, if held"] = row["effect"]
    return shares


def followed_frames(found: Table) -> Records:
    """Each intervention's effect frame by frame, for the variable that the page steers."""
    return [
        {"change": row["name"], "frame": frame, "effect": effect}
        for row in found["interventions"]
        if row["chosen"] and row["variable"] == found["exhibit"].get("variable")
        for frame, effect in enumerate(row.get("effect_by_step", ()), 1)
    ]


def steered_frames(rows: Records) -> Chart:
    lines = alt.Chart(data(rows), width=540, height=220).encode(
        x=alt.X("frame:Q", title="frames after the change", scale=alt.Scale(zero=False)),
        y=alt.Y("effect:Q", title="of the true effect", axis=_SHARE),
        color=alt.Color("change:N", title=None, sort=None),
    )
    truth = alt.Chart(data([{"effect": 1}])).mark_rule(color=GREY, strokeDash=[4, 4])
    return styled(lines.mark_line(strokeWidth=2) + truth.encode(y="effect:Q"))
