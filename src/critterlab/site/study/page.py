"""The page of a study: its question, every seed, and what can be concluded."""

from collections.abc import Iterator, Mapping, Sequence

import tomli_w

from critterlab.site.charts import Chart, drawing
from critterlab.site.page import Block, Code, Figure, Heading, Page, Rows, Text
from critterlab.site.study.charts import chart_name, in_words
from critterlab.studies.design import Design
from critterlab.studies.statistics import FEWEST_SEEDS
from critterlab.studies.table import BETTER, UNCLEAR, WORSE, Results, figure

_MOST_IN_A_MATRIX = 8


def study_page(
    name: str,
    design: Design,
    results: Results,
    charts: Mapping[str, Chart],
    notes: Sequence[str],
    finished: bool,
    inside: Sequence[Block] = (),
) -> Page:
    figures = {
        measure: Figure(key, in_words(measure).capitalize(), "recorded", drawing(key, charts[key]))
        for measure in results.measures
        if (key := chart_name(measure)) in charts
    }
    compared = figures.pop(results.measures[0], None)
    blocks: list[Block] = [
        *_answer(results, compared),
        *map(Text, notes),
        *_chances(results),
        *inside,
        *([Heading("What else differs?")] if figures else []),
        *figures.values(),
        *_method(design, results),
    ]
    lede = design.description or f"What does {name} do when only its seed changes?"
    return Page(name, name, lede, blocks, finished)


def _answer(results: Results, chart: Figure | None) -> Iterator[Block]:
    seeds, direction = len(results.seeds), "Lower" if results.lower_is_better else "Higher"
    yield Text(
        f"One run can be luck, so each condition was run with {seeds} seed{'s' * (seeds > 1)}. "
        "Each dot is one whole run. The tick is their interquartile mean (IQM), which leaves out "
        "the best and the worst quarter, and the band is its 95% interval. "
        f"{direction} is better."
    )
    if chart:
        yield chart
    yield Text(" ".join(_conclusions(results)))
    yield Figure("table", "The comparison", "recorded", Rows(results.comparison()))


def _conclusions(results: Results) -> Iterator[str]:
    baseline, *others = results.rows
    if values := [value for value in baseline["values"] if value is not None]:
        yield (
            f"The runs of “{baseline['name']}” gave from {figure(min(values))} to "
            f"{figure(max(values))}, with an IQM of {figure(baseline['iqm'])}."
        )
    leads = {BETTER: "Better than that", WORSE: "Worse", UNCLEAR: "Not told apart from it"}
    for verdict, lead in leads.items():
        rows = [row for row in others if row["verdict"] == verdict]
        if named := [f"“{row['name']}” ({figure(row['iqm'])})" for row in rows]:
            yield f"{lead}: {', '.join(named)}."


def _chances(results: Results) -> Iterator[Block]:
    if not 2 < len(results.rows) <= _MOST_IN_A_MATRIX:
        return
    names = [row["name"] for row in results.rows]
    matrix = [
        {"this one beats": f"{place}. {row['name']}"}
        | {
            str(column): f"{row['beats'][name]:.0%}" if name in row["beats"] else ""
            for column, name in enumerate(names, start=1)
        }
        for place, row in enumerate(results.rows, start=1)
    ]
    yield Heading("What if you had run each just once?")
    caption = "The chance that one run of the row beats one run of the column. 50% is a coin toss."
    yield Figure("chances", "One run against one run", "recorded", Rows(matrix), caption)


def _method(design: Design, results: Results) -> Iterator[Block]:
    first = f" --seed {results.seeds[0]}" if results.seeds[0] else ""
    yield Heading("How far can you trust this?")
    yield Text(
        "The summaries follow “Deep Reinforcement Learning at the Edge of the Statistical "
        "Precipice” (Agarwal and others, 2021). The intervals come from resampling whole runs. A "
        "verdict is a Mann-Whitney test against the first condition at the 5% level, corrected by "
        f"Holm's method for the number of conditions, and it needs {FEWEST_SEEDS} seeds. Finding "
        "no clear difference does not show that there is none: a small one needs many more seeds."
    )
    yield Text(
        f"To repeat it, save this as `study.toml`, and run `critterlab study study.toml{first}`."
    )
    written = design.model_dump(mode="json", exclude_defaults=True)
    yield Code(tomli_w.dumps(written), folded_under="The study file")
