"""Inside a dream: a slider that changes a variable in the model, against the real game."""

from collections.abc import Iterator
from typing import ClassVar

from critterlab.probing.tables import percent
from critterlab.probing.verdicts import HOLD, STEER, USED
from critterlab.settings import Table
from critterlab.site.dream.page import DreamStory
from critterlab.site.inspection.sections import Inside, json_asset
from critterlab.site.page import Block, Figure, Text, Widget


class InsideDream(Inside[DreamStory]):
    token: ClassVar[str] = "frame"
    carried: ClassVar[dict[str, str]] = {"cache": "next_cache"}

    def changing(self) -> Iterator[Block]:
        exhibit = {key: value for key, value in self.found["exhibit"].items() if key != "calls"}
        name, site = exhibit["variable"], exhibit["site"]
        rows = {
            row["name"]: row
            for row in self.found["interventions"]
            if row["chosen"] and row["variable"] == name
        }
        yield Text(
            f"If the dream runs on its own idea of `{name}`, then changing that idea should "
            "change all that follows, just as it would in the real game. One moved frame is not "
            "enough, since we may only have overwritten its next guess."
        )
        config = {
            "dream": self.story.dream,
            "exhibit": json_asset("steering", exhibit),
            "row": self.story.model.site_names.index(site),
        }
        yield Figure(
            "steer",
            f"Change {name} inside the dream",
            "live",
            Widget("inside-steer", config),
            f"The dream sees a real game up to frame 0. Then a vector is added at {site}, and it "
            f"dreams on. The real game, and its blue ghost, had {name} itself set.",
        )
        yield Text(steering_verdict(rows[STEER], rows[HOLD]))
        if "effect_by_step" in rows[STEER]:
            caption = f"For {name}, on holdout games. The real game would stay on the dashed line."
            yield self.chart("steered-frames", "How long each change lasts", caption)


def steering_verdict(once: Table, held: Table) -> str:
    whole = once["effect"] or 0
    first, *later = once.get("effect_by_step", [whole])
    if whole >= USED[0]:
        meaning = "The change is carried forward."
    elif whole < (first or 0) / 2:
        meaning = "The next frame moves, but the change is not carried forward."
    else:
        meaning = "That does not show it to be used."
    return (
        f"Steered once, the dream shows {percent(first)} of the true effect in the next frame, and "
        f"{percent(whole)} over {1 + len(later)} frames. {meaning} Held, by steering again in "
        f"every frame, it shows {percent(held['effect'])}, against "
        f"{percent(held['control_effect'])} for a random direction."
    )
