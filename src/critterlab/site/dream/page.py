"""The page of a dream, section by section."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from critterlab.models.dream.family import DreamFamily
from critterlab.models.dream.step import recorded_dream
from critterlab.models.dream.summary import comparison, flagged_frames, share, verdict
from critterlab.site.charts import Chart
from critterlab.site.dream import charts
from critterlab.site.dream.live import live_dream, live_engine
from critterlab.site.learned import Learned
from critterlab.site.live import Config
from critterlab.site.page import Asset, Block, Facts, Figure, Heading, Page, Rows, Text, Widget
from critterlab.worlds import readouts
from critterlab.worlds.programs import Programs

_RECORDED_FRAMES = 200


class DreamStory(Learned[DreamFamily]):
    @property
    def audit(self) -> Mapping[str, Any]:
        return dict(self.result["holdout"])

    @cached_property
    def dream(self) -> Config:
        return live_dream(self.family, self.network)

    def own_charts(self) -> Mapping[str, Chart]:
        fields, audit = self.family.sight.fields, self.audit
        drawn = {
            f"draws-{name}": charts.draws_histogram(audit, name, fields[name])
            for name in audit["draws"]
        }
        drifts = {f"drift-{name}": charts.drift_curve(audit, name) for name in audit["drift"]}
        return {"accuracy": charts.accuracy_curve(self.history, list(fields)), **drifts, **drawn}

    def page(self) -> Page:
        lede = (
            f"No rules move this game. A transformer of {self.result['weights']:,} numbers watched "
            "the real one, and now makes up each frame from the ones before it and from what you "
            "press. It is running in your browser."
        )
        sections = (self._game, self._physics, self._deaths, self._chance, self._method)
        blocks = [block for section in sections for block in section()]
        return Page(self.name, f"A dream of {self.name}", lede, blocks, self.finished)

    def _game(self) -> Iterator[Block]:
        audit, sight = self.audit, self.family.sight
        yield Figure(
            "dream",
            "Play the dream",
            "live",
            Widget("dream", {"dream": self.dream, "engine": live_engine(sight)}),
            "The blue ghost is the real engine, given your actions. The dream never reads it, "
            "and hides it whenever the two agree. Raise the temperature, and the model starts to "
            "take its own second guesses.",
        )
        first = next(iter(sight.fields))
        facts = {f"of {first} exact, a frame ahead": share(audit["accuracy"][first])}
        if audit["phantom_deaths"] is not None:
            phantoms = f"{audit['phantom_deaths']:,}"
            facts[f"phantom deaths in {audit['episodes']:,} dreams"] = phantoms
            facts["of collisions called"] = share(audit["collision_recall"])
        yield Facts(facts)

    def _physics(self) -> Iterator[Block]:
        audit, family = self.audit, self.family
        variables = Programs(family.world).example(readouts.variables)
        hidden = [name for name in variables if name not in family.sight.fields]
        yield Heading("What was it shown?")
        yield Text(
            f"Only tokens, of which there are {len(family.tokeniser):,}. A frame is one each for "
            f"{_listed([slot.name for slot in family.tokeniser.dreamed])}, and you supply "
            f"{_listed(family.sight.actions)}. "
            + (f"It was never shown {_listed(hidden)}, and has to do without. " if hidden else "")
            + f"Each of its {family.recipe.layers} blocks looks back over {family.recipe.context} "
            "frames, so the millionth frame of a dream costs no more than the first."
        )
        yield self.chart(
            "accuracy",
            "What it learned, and when",
            f"On validation episodes, which chose step {self.result['checkpoint']['step']:,}.",
        )
        if not audit["drift"]:
            return
        fields = family.sight.fields
        worst = max(audit["drift"], key=lambda name: audit["drift"][name] / fields[name].width)
        yield Heading("Does it keep to the physics?")
        yield Text(
            "Being right one frame ahead is the easy part. A dream feeds on its own guesses, so "
            "each mistake becomes the past. Watch for the ghost to come out from behind. To "
            "measure that, we gave dreams one real frame and then only a real game's actions and "
            f"luck. At frame {audit['drift_frame']}, over {audit['drift_episodes']:,} games that "
            f"lasted so long, `{worst}` was off by {audit['drift'][worst]:.2g} on average, where "
            f"one token spans {fields[worst].width:.3g}."
        )
        yield self.chart(
            f"drift-{worst}", "Drift from the real game", "The control replays the real engine."
        )

    def _deaths(self) -> Iterator[Block]:
        audit = self.audit
        yield Heading("Does it know when you die?")
        yield Text(
            "Steer into something, and watch the model's probability of death. A phantom death is "
            "one that it calls while its own picture is clear by more than a token. A model that "
            "never calls a death has none, so we also count the collisions that it lets pass. "
            "And a test can be wrong too, so each is also run on the real game."
        )
        yield Text(verdict(audit))
        yield Figure(
            "audit",
            "The audit, and its control",
            "recorded",
            Rows(comparison(audit)),
            f"{audit['episodes']:,} holdout episodes of up to {self.family.horizon:,} frames. A "
            "graze is a collision so slight that the same tokens could also be a near miss.",
        )
        if flagged := flagged_frames(audit):
            caption = "The first few of each kind, as the dream showed them."
            yield Figure("flagged", "Frames before a flag", "recorded", Rows(flagged), caption)

    def _chance(self) -> Iterator[Block]:
        for name, draws in self.audit["draws"].items():
            control = self.audit["control"]["draws"][name]
            if draws["distance"] is None or control["distance"] is None:
                continue
            yield Heading(f"Where does a new {name} come from?")
            yield Text(
                f"Nothing in the past foretells it, so the model rolls dice of its own. Its "
                f"{draws['count']:,} draws stray from the true cumulative odds by at most "
                f"{draws['distance']:.3f}; the real game's {control['count']:,}, by luck alone, "
                f"stray by {control['distance']:.3f}. It changed `{name}` out of turn "
                f"{self.audit['jumps'][name]:,} times in {self.audit['frames']:,} frames."
            )
            yield self.chart(f"draws-{name}", "Dreamed chance beside real chance", "")

    def _method(self) -> Iterator[Block]:
        recording = recorded_dream(self.model, self.family.sight, _RECORDED_FRAMES)
        check = {
            "network": self.network,
            "recording": Asset("dream.bin", recording.astype("<f4").tobytes()),
            "frames": len(recording),
        }
        yield Heading("Is this the model that was audited?")
        yield Text(
            "The page runs one exported step of it, sampling included. To check that, your "
            "browser replays a dream that PyTorch recorded, and compares each token and its odds."
        )
        yield Figure("parity", "The check against PyTorch", "live", Widget("dream-parity", check))
        yield Heading("Method and limits")
        yield Text(
            "This follows the write-up “The Dreaming Bird” (github.com/gmmeyer/gptbird), whose "
            "model needed geometry to call its deaths. Its frames moved on to the next pipe while "
            "the last could still kill, so true deaths looked like phantoms: "
            "`critterlab study phantom-deaths` shows it. Our model reads a whole frame at each "
            "position, and not one token."
        )
        yield Text(
            "The audit's players are scripted, and you may find corners that they never visit. A "
            "dream knows only what its tokens show, and has learned only these rules."
        )
        yield from self.reproduction()


def _listed(names: list[str] | tuple[str, ...]) -> str:
    *most, last = (f"`{name}`" for name in names)
    return f"{', '.join(most)} and {last}" if most else last
