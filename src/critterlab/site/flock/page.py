"""The page of a flock's model, section by section."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import altair as alt

from critterlab.models.flock import audit
from critterlab.models.flock.audit import shown
from critterlab.models.flock.family import FlockFamily
from critterlab.site.charts import BLUE, GREEN, ORANGE, Chart, plot, series, styled
from critterlab.site.flock.live import large_flock, live_sky
from critterlab.site.learned import Learned
from critterlab.site.live import Config
from critterlab.site.page import Asset, Block, Facts, Figure, Heading, Page, Rows, Text, Widget
from critterlab.worlds.courses import Split
from critterlab.worlds.murmuration import BIRDS, NEIGHBOURS
from critterlab.worlds.swarm.sky import STATE

_SPANS = {"r2": "all ticks", "early_r2": "early", "calm_r2": "calm"}
_CLOSE = 0.1  # a figure within this share of the simulator's counts as like it
_PARITY_TICKS, _PARITY_STRIDE, _TOLERANCE = 500, 25, 1e-4


class FlockStory(Learned[FlockFamily]):
    def page(self) -> Page:
        lede = (
            f"A transformer of {self.result['weights']:,} weights watched flocks of "
            f"{self.family.world.birds}, and was never told their rules. Now it flies the birds "
            "itself, in your browser."
        )
        sections = self._rules, self._watching, self._flying, self._method
        blocks = [block for section in sections for block in section()]
        return Page(self.name, self.name, lede, blocks, self.finished)

    def own_charts(self) -> Mapping[str, Chart]:
        rows = [
            {"step": row["step"], "ticks": name, "unexplained": 1 - row[key]}
            for key, name in _SPANS.items()
            for row in self.history
            if row["step"] and row[key] is not None and row[key] < 1
        ]
        log = alt.Scale(type="log", nice=False)
        chart = (
            plot(rows)
            .mark_line(strokeWidth=1.8)
            .encode(
                x=alt.X("step:Q", scale=log),
                y=alt.Y("unexplained:Q", scale=log, title="1 \N{MINUS SIGN} R²"),
                color=series(
                    "ticks", dict(zip(_SPANS.values(), (BLUE, ORANGE, GREEN), strict=True))
                ),
            )
        )
        return {"unexplained": styled(chart)}

    @cached_property
    def sky(self) -> Config:
        return live_sky(self.family.world)

    def _rules(self) -> Iterator[Block]:
        yield Figure(
            "murmuration",
            f"{BIRDS:,} starlings",
            "illustration",
            large_flock(),
            f"Click the sky to send a falcon. Each bird is steering by its {NEIGHBOURS} nearest "
            "neighbours as you watch, but the flock's path is scripted, and no model is involved.",
        )
        *others, last = (rule.replace("_", " ") for rule in self.family.world.rules)
        yield Heading("Who is in charge of a flock?")
        yield Text(
            "No one. In this simulator a bird feels a few small pushes, each worked out from the "
            f"birds around it: {', '.join(others)}{' and ' if others else ''}{last}. Wait for the "
            "flock to settle, then switch one off and see what it was holding together."
        )
        yield Figure(
            "rules",
            "The rules",
            "live",
            Widget("flock-rules", {"sky": self.sky}),
            "Click a bird to see its pushes. The sky wraps at its edges. Heading together is 1 "
            "when all fly the same way, and spacing is the mean distance to the nearest bird.",
        )

    def _watching(self) -> Iterator[Block]:
        recipe, holdout = self.family.recipe, self.result["holdout"]
        yield Heading("Can the rules be learned by watching?")
        yield Text(
            f"The model studied {recipe.clips:,} clips, with one task: from where the birds are "
            "and how they are moving, guess how each one's velocity changes in the next tick. "
            "Below, both flocks leave from the same start. The rules fly the first. The model "
            "alone flies the second, feeding on its own answers."
        )
        yield Text(
            "In the simulator's sky, each dot marks a bird's true next change, and each ring is "
            "the model's guess at it. Switch a rule off and the rings slip from their dots: the "
            "simulator obeys the switch, but the model knows only the world that it watched."
        )
        sizes = {"rounds": recipe.rounds, "heads": recipe.heads, "width": recipe.width}
        yield Figure(
            "twins",
            "The simulator and the model",
            "live",
            Widget("flock-twins", {"sky": self.sky, "network": self.network, **sizes}),
            "Click a bird to follow it. Its arrows are what each rule asks of it, with lengths "
            "by the square root. The small maps put it in the middle of the model's flock: a "
            "disc's area is its attention to that bird in that round. Under each map is its "
            f"hidden state, {recipe.width} numbers, orange above zero and blue below.",
        )
        yield Facts({
            f"R² on {holdout['clips']:,} unseen clips": shown(holdout["r2"], 4),
            "on early ticks, as a flock forms": shown(holdout["early_r2"], 4),
            "on calm ticks": shown(holdout["calm_r2"], 4),
            f"units astray after {audit.DRIFT_TICKS} ticks": shown(holdout["position_error"], 3),
        })  # fmt: skip
        yield Text(
            "R² is 1 for perfect guesses, and 0 for always guessing the average. The large swerves "
            "of a forming flock dominate it, so calm flight is scored by itself as well. There the "
            "pushes nearly cancel, and the model must get the small remainder right."
        )
        yield self.chart(
            "unexplained", "What it has yet to explain", "On validation clips. Lower is better."
        )

    def _flying(self) -> Iterator[Block]:
        holdout, trained_on = self.result["holdout"], self.family.world.birds
        flights = holdout["free_flight"]
        yield Heading("Does it hold up on its own?")
        yield Text(
            "A good guess is not yet a good flight, since each one builds on the last. And a "
            f"model that has only seen {trained_on} birds may have learned nothing about other "
            f"numbers. Move the Birds slider above, and then compare what you see with "
            f"{audit.FLIGHT_TICKS} ticks of free flight from {holdout['flights']} unseen starts."
        )
        rows = [
            {"Birds": str(flight["birds"]), "Flown by": pilot}
            | {name.capitalize(): shown(value, 2) for name, value in flight[pilot].items()}
            for flight in flights
            for pilot in ("simulator", "model")
        ]
        yield Figure(
            "free-flight",
            "After free flight",
            "recorded",
            Rows(rows),
            "Heading alone would not do: a flock can be perfectly tidy at twice the right speed.",
        )
        yield Text(flight_verdict(flights))

    def _method(self) -> Iterator[Block]:
        recipe, sky = self.family.recipe, self.family.sky
        yield Heading("Method and limits")
        token = (
            "its position and its velocity"
            if recipe.positions == "absolute"
            else "only its own velocity, while attention is told the gap between each two birds"
        )
        aids = (
            "Each token is also told how near it is to a speed limit. "
            * recipe.speed_features
            + f"In {recipe.gusts:.0%} of training's moments the speeds were jolted first, to show "
            "how birds recover. " * (recipe.gusts > 0)
        )
        yield Text(
            "This follows Murmuration, by kreptiliri (github.com/kreptiliri/murmuration), which "
            "trained a transformer on Craig Reynolds's boids. A bird is one token, which holds "
            f"{token}. {aids}Training took {self.result['updates']:,} steps. Validation clips "
            "chose the checkpoint, and the scores come from other clips, which chose nothing."
        )
        yield Text(
            "Small errors add up, so the two skies part in the end even if the model is very good. "
            "And matching the rules' answers does not show that the model computes them the same "
            "way. That is a question for `critterlab inspect`."
        )
        frames = sky.record(sky.begin(Split.SHOWCASE.courses(1)), _PARITY_TICKS)[
            0, ::_PARITY_STRIDE
        ]
        guesses = audit.pilot(self.model)(frames[..., STATE])
        check = {
            "sky": self.sky,
            "network": self.network,
            "stride": _PARITY_STRIDE,
            "frames": Asset("frames.bin", frames.astype("<f4").tobytes()),
            "guesses": Asset("guesses.bin", guesses.astype("<f4").tobytes()),
            "tolerance": _TOLERANCE,
        }
        yield Figure("parity", "The check against training", "live", Widget("flock-parity", check))
        yield from self.reproduction()


def flight_verdict(flights: Sequence[Mapping[str, Any]]) -> str:
    faults = [
        f"{name} with {flight['birds']} birds"
        for flight in flights
        for name, wanted in flight["simulator"].items()
        if (found := flight["model"][name]) is None or not abs(found - wanted) <= _CLOSE * wanted
    ]
    if faults:
        return f"Not fully. It is more than {_CLOSE:.0%} off in {', '.join(faults)}."
    sizes = " and with ".join(str(flight["birds"]) for flight in flights)
    return f"It does. With {sizes} birds, every figure is within {_CLOSE:.0%} of the simulator's."
