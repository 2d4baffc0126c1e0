"""Inside a flock's model: the probes' rings, deafening, and a scrubber through training."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

from critterlab.probing import tables
from critterlab.settings import Table
from critterlab.site.flock.page import FlockStory
from critterlab.site.inspection.charts import shares_at
from critterlab.site.inspection.sections import Inside, json_asset
from critterlab.site.live import Config
from critterlab.site.page import Block, Figure, Heading, Rows, Text, Widget

_MOST_LIVE = 4
_APART = 0.15  # headings that are nearer than this are called alike
_KEPT = (
    "A bar is the share of a rule's push that is left in the model's answers, by least squares "
    "over holdout birds that no speed limit holds. It can be below 0% or above 100%."
)


class InsideFlock(Inside[FlockStory]):
    token: ClassVar[str] = "bird"

    def reading(self) -> Iterator[Block]:
        probes, rules = self.found["exhibit"]["probes"], self.story.family.world.rules
        scores: Table = {site: {} for site in probes}
        for row in self.found["probes"]:
            scores.get(row["site"], {})[row["variable"]] = row["r2"]
        config = {
            "sky": self.story.sky,
            "network": self.story.network,
            "probes": json_asset("probes", probes),
            "scores": scores,
            "site": max(scores, key=lambda site: sum(scores[site][rule] or 0 for rule in rules)),
        }
        yield Figure(
            "probe-rings",
            "Read the rules from one bird",
            "live",
            Widget("inside-rings", config),
            "The simulator flies, and the model watches. Each arrow is a rule's true push, and "
            "the ring of its colour is what a probe reads from the model: a good one sits on the "
            "tip. Try an earlier site. The bars are the probes' R² on holdout clips.",
        )

    def changing(self) -> Iterator[Block]:
        yield Text(
            "To find out, break something. In a deaf round each bird hears only itself, and the "
            "rest of the model runs as before. Round 1 is the attention of blocks.0. Here the "
            "model flies the flock."
        )
        headings = {row["round"]: row["heading"] or 0 for row in self.found["deaf"][1:]}
        spared = [n for n, heading in headings.items() if heading > max(headings.values()) - _APART]
        told = ", and ".join(f"{h:.2f} with round {n} deaf" for n, h in headings.items())
        quiz = {
            "spared": spared,
            "answer": f"After free flight, heading together is {told}. "
            f"With none deaf it is {tables.number(self.found['deaf'][0]['heading'])}.",
        }
        config = {**self._deafening([self]), "quiz": quiz if len(headings) > 1 else None}
        yield Figure("deafen", "Guess, then deafen", "live", Widget("inside-deafen", config), _KEPT)
        yield Figure(
            "deafened",
            "What each deafening leaves",
            "recorded",
            Rows(tables.deafenings(self.found)),
            f"The fit is over the {self.found['free_share']:.0%} of birds that are free of the "
            "speed limits. The last three columns are after free flight.",
        )

    def learning(self) -> Iterator[Block]:
        found, rules = self.found, self.story.family.world.rules
        checkpoints = [
            {"step": each["step"], "shares": [shares_at(each, rule) for rule in rules], **snapshot}
            for each, snapshot in zip(found["timeline"], found["snapshots"], strict=True)
        ]
        config = {
            "sky": self.story.sky,
            "tick": found["exhibit"]["tick"],
            "checkpoints": json_asset("checkpoints", checkpoints),
        }
        yield Figure(
            "scrubber",
            "Scrub through training",
            "recorded",
            Widget("inside-scrubber", config),
            "One frozen moment. Dark dots are the birds' true next moves, and purple rings are "
            "that checkpoint's guesses. The coloured rings are its probes, aiming at one bird's "
            "arrows.",
        )

    @classmethod
    def side_by_side(cls, seeds: Sequence[Self]) -> Iterator[Block]:
        yield Heading("Does the same cut do the same harm?")
        yield Text("Each model flies its own flock from one start. Deafen a round in all at once.")
        config = {**cls._deafening(seeds[:_MOST_LIVE]), "quiz": None}
        yield Figure("deafen", "Deafen every seed", "live", Widget("inside-deafen", config), _KEPT)
        rows = [
            {"Seed": str(each.seed), **tables.deafenings(each.found)[number]}
            for number in range(len(seeds[0].found["deaf"]))
            for each in seeds
        ]
        yield Figure("deafened", "Every number, seed by seed", "recorded", Rows(rows))

    @classmethod
    def _deafening(cls, seeds: Sequence[Self]) -> Config:
        models = [
            {
                "title": f"Seed {each.seed}",
                "network": each.story.network,
                "deaf": each.found["deaf"],
            }
            for each in seeds
        ]
        return {"sky": seeds[0].story.sky, "models": models}
