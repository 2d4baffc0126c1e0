"""Where along the course a brain's episodes end early."""

from collections.abc import Iterator, Mapping

import altair as alt

from critterlab.evolution.evaluation import Stretch, failures
from critterlab.site import pictures
from critterlab.site.charts import Chart, drawing, plot, styled
from critterlab.site.evolution.evolved import Evolved
from critterlab.site.page import Asset, Block, Figure, Heading, Picture, Text
from critterlab.worlds.arena import KernelArena
from critterlab.worlds.courses import Split

_MOST_COURSES = 2000


def failure_chart(stretches_by_brain: Mapping[str, list[Stretch]]) -> Chart:
    rows = [
        {"brain": name, **stretch._asdict()}
        for name, stretches in stretches_by_brain.items()
        for stretch in stretches
    ]
    bars = (
        plot(rows, height=160 if len(stretches_by_brain) == 1 else 90)
        .mark_bar()
        .encode(
            x=alt.X("start:Q", title="step at which the episode ended", bin="binned"),
            x2="stop:Q",
            y=alt.Y("failures:Q", axis=alt.Axis(tickMinStep=1)),
            color=alt.Color("brain:N", legend=None),
        )
    )
    if len(stretches_by_brain) == 1:
        return styled(bars)
    return styled(bars.facet(row=alt.Row("brain:N", title=None, sort=None)))


def where_it_fails(run: Evolved) -> Iterator[Block]:
    brain, courses = (
        run.champion.brain,
        Split.HOLDOUT.courses(min(run.plan.holdout_courses, _MOST_COURSES)),
    )
    measures = KernelArena(run.world, brain.sizes[1:-1]).run(brain.weights[None], courses)
    failed = courses[measures["completed"][0] == 0]
    yield Heading("Where does it go wrong?")
    if not len(failed):
        yield Text(
            f"On none of the first {len(courses):,} holdout courses. That does not make it "
            f"perfect: a failure rate of {min(1, 3 / len(courses)):.2%} could hide there."
        )
        return
    yield Text(
        f"It did not complete {len(failed):,} of the first {len(courses):,} holdout courses. "
        + " ".join(run.world.remarks(measures))
    )
    chart = failure_chart({run.name: failures(measures)})
    yield Figure("failures", "Where the failures fall", "recorded", drawing("failures", chart))
    recording = run.simulation.record(brain, int(failed[0]))
    steps = [max(0, len(recording) - 1 - round(run.world.fps * ago)) for ago in (0.6, 0.3, 0)]
    strip = Asset("failure.png", pictures.stills(run.simulation, recording, steps))
    caption = f"Type course {failed[0]} into the first figure to see it live."
    picture = Picture(strip, "The last moments of a failed episode")
    yield Figure("failure", "The first of them", "recorded", picture, caption)
