"""One look for every chart, and one way to turn it into a figure or a file."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from json import loads
from typing import Any

import altair as alt
import vl_convert

from critterlab.runs.files import to_csv, to_json
from critterlab.site.page import Asset, Drawing

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart
Records = Sequence[Mapping[str, Any]]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY = PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a9499",
)  # fmt: skip
WIDTH, HEIGHT = 560, 240
PICTURE_KINDS = ("svg", "pdf", "png")
_INK, _RULE = "#3b4a45", "#dfe5e1"  # style.css swaps these two in the dark
_MOST_POINTS = 400
_NARROW = 280


def plot(records: Records, width: int = WIDTH, height: int = HEIGHT) -> alt.Chart:
    """A chart of plain rows. Fields need their type, as in "generation:Q"."""
    return alt.Chart(data(records), width=width, height=height)


def data(records: Records) -> alt.InlineData:
    return alt.InlineData(loads(to_json(records, indent=None)))


def series(field: str, colours: Mapping[str, str]) -> alt.Color:
    scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    return alt.Color(f"{field}:N", scale=scale, title=None)


def thinned(records: Records) -> Records:
    """Evenly spaced rows, the last among them: no more than a chart can show."""
    stride = max(1, len(records) // _MOST_POINTS)
    return records[(len(records) - 1) % stride :: stride]


def styled(chart: Chart) -> Chart:
    text = {"labelColor": _INK, "titleColor": _INK, "labelFontSize": 13, "titleFontSize": 13}
    configured: Chart = chart.configure(
        font="sans-serif",
        axis={**text, "titleFontWeight": "normal", "gridColor": _RULE, "tickColor": _RULE,
              "domainColor": _RULE, "tickCount": 6, "labelLimit": 240},
        legend={**text, "orient": "top", "labelLimit": 240},
        header=text,
        title={"color": _INK, "fontSize": 14},
        range={"category": list(PALETTE)},
        view={"stroke": None},
    )  # fmt: skip
    return configured


def svg(chart: Chart) -> str:
    return _svg_of(_spec(chart))


def drawing(name: str, chart: Chart) -> Drawing:
    spec = _spec(chart)
    narrow = _narrowed(spec)
    narrow["config"]["axis"] |= {"labelLimit": 130, "tickCount": 4}
    narrow["config"]["legend"] |= {"columns": 2, "labelLimit": 150}
    return Drawing(
        _with_own_ids(name, _svg_of(spec)),
        _with_own_ids(f"{name}-narrow", _svg_of(narrow)),
        Asset(f"{name}.csv", _csv_of(spec).encode()),
    )


def csv(chart: Chart) -> str:
    return _csv_of(_spec(chart))


def picture(chart: Chart, kind: str) -> bytes:
    """The chart as one of PICTURE_KINDS."""
    if kind == "svg":
        return svg(chart).encode()
    return (
        vl_convert.svg_to_pdf(svg(chart)) if kind == "pdf" else vl_convert.svg_to_png(svg(chart), 2)
    )


def files(name: str, chart: Chart) -> dict[str, bytes]:
    """The chart in each kind of picture, and its data."""
    pictures = {f"{name}.{kind}": picture(chart, kind) for kind in PICTURE_KINDS}
    return pictures | {f"{name}.csv": csv(chart).encode()}


def _spec(chart: Chart) -> dict[str, Any]:
    return chart.to_dict(validate=False)


def _svg_of(spec: Mapping[str, Any]) -> str:
    return _rendered(to_json(spec, indent=None))


def _csv_of(spec: Mapping[str, Any]) -> str:
    return to_csv(row for rows in spec.get("datasets", {}).values() for row in rows)


def _narrowed(spec: Any) -> Any:
    """Each panel at most as wide as a phone, and panels one above another."""
    if isinstance(spec, list):
        return [_narrowed(each) for each in spec]
    if not isinstance(spec, dict):
        return spec
    narrow = {key: it if key == "datasets" else _narrowed(it) for key, it in spec.items()}
    if isinstance(narrow.get("width"), int):
        narrow["width"] = min(narrow["width"], _NARROW)
    return narrow | {"columns": 1} if "facet" in narrow and "columns" in narrow else narrow


def _with_own_ids(name: str, picture: str) -> str:
    """Vega numbers its clips and gradients from 1 in each chart, and a page holds several."""
    return re.sub(r'( id="|url\(#)', rf"\1{name}-", picture)


@lru_cache(64)
def _rendered(spec: str) -> str:
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
