"""How the champion moves, from its course over time. Only for a world that has gaits."""

from collections.abc import Iterator

from critterlab.evolution.behaviour import MEANINGS
from critterlab.site.evolution.charts import MOST_TRACES
from critterlab.site.evolution.evolved import Evolved
from critterlab.site.page import Block, Facts, Heading, Text
from critterlab.worlds.world import LASTED


def gait(run: Evolved) -> Iterator[Block]:
    if not (audit := run.result.get("behaviour")):
        return
    name, courses, typical = audit["gait"], audit["courses"], audit["typical"]
    counts = {each: round(share * courses) for each, share in audit["shares"].items() if share}
    rest = ", ".join(f"{each} on {count}" for each, count in counts.items() if each != name)
    ending = "to the end" if typical["ending"] == LASTED else f"until it {typical['ending']}"
    yield Heading("Is that a gait, or a trick?")
    yield Text(
        "Totals cannot tell you. One great leap and a long rest can add up to the same distance, "
        "and the same time in the air, as a patient series of hops. Distance against time can: a "
        "gait is a straight line, a lunge goes flat, and a dive breaks off."
    )
    shown = min(courses, MOST_TRACES)
    yield run.chart(
        "distance", "Distance against time", f"One line for each of {shown} holdout courses."
    )
    yield Text(
        f"On {counts[name]} of {courses} holdout courses, this champion's way is a {name}: "
        f"{MEANINGS[name]}." + f" The rest: {rest}." * bool(rest) + f" In a typical {name}:"
    )
    yield Facts({
        "of the time in the air": f"{typical['airborne']:.0%}",
        "flights of 0.1 s or more": str(typical["flights"]),
        "of the time on its front leg": f"{typical['propped']:.0%}",
        ending: f"{typical['seconds']:.1f} s",
    })  # fmt: skip
