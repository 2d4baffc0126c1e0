"""A swarm's model as a subject. Its variables are vectors, and each rule can be changed alone."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from math import nan

import torch
from torch import Tensor

from critterlab.models.flock import audit
from critterlab.models.flock.family import FlockFamily
from critterlab.models.flock.moments import Moments
from critterlab.models.flock.transformer import FlockTransformer
from critterlab.models.sites import UNTOUCHED, Sites
from critterlab.probing.interventions import at_random, shares
from critterlab.probing.reading import Reading
from critterlab.probing.subject import Sample, Subject, Trial, Values, call
from critterlab.settings import Table
from critterlab.worlds.courses import Split
from critterlab.worlds.swarm import Swarm
from critterlab.worlds.swarm.sky import POSITION, VELOCITY

DEAFEN = "deafen"
FLIGHTS = 16
SHOWN_TICK = 12  # of showcase course 0, early enough for every rule to be pushing
_CLIPS = {Split.TRAINING: 64, Split.VALIDATION: 24, Split.HOLDOUT: 32}
_BIRDS_A_CLIP, _TRIED_A_CLIP = 144, 96  # over all of its moments, for probes and for trials
_NEIGHBOURS = 11  # in the raw inputs
_PAIRS_AT_ONCE = 2**15
_AT_A_LIMIT = 1e-4  # of speed


class Flocks:
    """Moments as (flocks, birds, ...), and their variables as a row for each bird."""

    def __init__(self, world: Swarm, moments: Moments, courses: Tensor) -> None:
        self.birds, changes, pushes = (torch.tensor(each).flatten(0, 1) for each in moments)
        rows = self.birds.flatten(0, 1)
        self.episodes = courses.repeat_interleave(len(rows) // len(courses))
        self.variables = {
            **dict(zip(world.rules, pushes.flatten(0, 1).unbind(1), strict=True)),
            "velocity": rows[:, VELOCITY],
            "position": rows[:, POSITION],
        }
        speed = (rows[:, VELOCITY] + changes.flatten(0, 1) * world.tick).norm(dim=1)
        self.free = (speed - world.min_speed).minimum(world.max_speed - speed) > _AT_A_LIMIT
        """The birds that no speed limit holds. Their change is just the sum of their pushes."""

    def activations(self, model: FlockTransformer, names: Sequence[str]) -> Iterator[Values]:
        for birds in torch.split(self.birds, max(1, _PAIRS_AT_ONCE // self.birds.shape[1] ** 2)):
            model(birds, sites=(sites := Sites(names)))
            yield _rows(sites)

    def inputs(self, size: float) -> Tensor:
        """A bird's own numbers, then its neighbours' gaps and velocities, the nearest first."""
        positions, velocities = self.birds[..., POSITION], self.birds[..., VELOCITY]
        gaps = (positions[:, None] - positions[:, :, None] + size / 2) % size - size / 2
        nearest = gaps.norm(dim=-1).argsort()[..., 1 : 1 + _NEIGHBOURS, None]
        pairs = torch.cat([gaps, velocities[:, None].expand_as(gaps)], -1)
        return torch.cat([self.birds, pairs.take_along_dim(nearest, 2).flatten(2)], -1).flatten(
            0, 1
        )


class FlockTrial(Trial):
    def __init__(self, model: FlockTransformer, flocks: Flocks) -> None:
        self.model, self.flocks, self.settable = model, flocks, model.world.rules
        self.episodes, self.variables = flocks.episodes, flocks.variables
        self.intact = self.changes(sites := Sites(model.site_names))
        self.activations = _rows(sites)
        self.pushes = [self.answer({rule: 2 * self.variables[rule]}) for rule in self.settable]

    def outcome(self, site: str, shift: Tensor) -> Tensor:
        return self.changes(Sites(edits={site: lambda x: x + shift.view(x.shape)})) - self.intact

    def answer(self, values: Values) -> Tensor:
        change = torch.stack([values[rule] - self.variables[rule] for rule in values]).sum(0)
        return change.where(self.flocks.free[:, None], nan)[:, None]

    def deafened(self, number: int) -> Iterator[Table]:
        """Each bird hears only itself in one round. An effect of 1 is a rule switched off."""
        site = f"blocks.{number}.attention"
        deaf = self.changes(sites := Sites([site]), torch.eye(len(self.model.blocks))[number])
        control = self.outcome(site, at_random(_rows(sites)[site] - self.activations[site]))
        lost, fit = shares(self.intact - deaf, self.pushes)
        lost_at_random, _ = shares(-control, self.pushes)
        for place, rule in enumerate(self.settable):
            yield {
                "name": DEAFEN,
                "variable": rule,
                "site": site,
                "effect": lost[place],
                "control_effect": lost_at_random[place],
                "fit_r2": fit,
                "round": number + 1,
            }

    def changes(self, sites: Sites = UNTOUCHED, deaf: Tensor | None = None) -> Tensor:
        changes: Tensor = self.model(self.flocks.birds, deaf, sites)
        return changes.reshape(-1, 1, 2)


class FlockSubject(Subject):
    def __init__(self, family: FlockFamily) -> None:
        self.family, self.world = family, family.world
        self._flocks = cache(self._recorded)
        self._deafenings = torch.eye(1 + family.recipe.rounds)[:, 1:]  # none, then each round
        moment = Moments.of(
            family.sky, Split.SHOWCASE.courses(1), slice(SHOWN_TICK, SHOWN_TICK + 1)
        )
        self._shown = torch.tensor(moment.birds).flatten(0, 1)

    def sample(self, split: Split, offset: int = 0) -> Sample:
        flocks = self._flocks(split, offset, _BIRDS_A_CLIP)
        inputs = flocks.inputs(self.world.size)
        return Sample(flocks.episodes, flocks.variables, inputs, flocks.free, flocks.activations)

    def trial(self, model: FlockTransformer, split: Split, number: int = 0) -> FlockTrial:
        return FlockTrial(model, self._flocks(split, number * _CLIPS[split], _TRIED_A_CLIP))

    def own_interventions(
        self, trial: FlockTrial, reading: Reading, sites: Mapping[str, str]
    ) -> list[Table]:
        rows = (row for number in range(len(trial.model.blocks)) for row in trial.deafened(number))
        return [row for row in rows if row["variable"] in sites]

    def findings(self, reading: Reading) -> Table:
        """The share kept of each rule, and free flight: intact, and with each round deaf."""
        trial = self.trial(reading.model, Split.HOLDOUT)
        fly = partial(audit.free_flight, self.family.sky, courses=Split.HOLDOUT.courses(FLIGHTS))
        rows = []
        for number, deaf in enumerate(self._deafenings):
            kept, fit = shares(trial.changes(deaf=deaf), trial.pushes)
            flight = fly(audit.pilot(reading.model, deaf), birds=self.world.birds)
            named = dict(zip(self.world.rules, kept, strict=True))
            rows.append({"round": number, "kept": named, "fit_r2": fit, **flight["model"]})
        free = float(trial.flocks.free.float().mean())
        return {"deaf": rows, "simulator": flight["simulator"], "free_share": free}

    def snapshot(self, reading: Reading, sites: Mapping[str, str]) -> Table:
        """The model's guesses and the probes' readings, for one flock at one moment."""
        change = reading.model(self._shown, sites=(recorder := Sites(reading.sites)))
        read = {
            rule: reading.probe(site, rule)(_rows(recorder)[site]).flatten().tolist()
            for rule, site in sites.items()
            if rule in self.world.rules
        }
        return {"change": change.flatten().tolist(), "read": read}

    def exhibit(self, reading: Reading, sites: Mapping[str, str]) -> Table:
        """Each rule's probe at each site, as the rows x and y of [weights, bias]."""
        probes = {
            site: {
                rule: torch.vstack([probe.weights, probe.bias]).T.tolist()
                for rule in sites
                for probe in [reading.probe(site, rule)]
            }
            for site in reading.sites
            if not site.endswith(".pattern")  # its size depends on the number of birds
        }
        calls = [
            call({"birds": self._shown, "deaf": deaf}, {"change": reading.model(self._shown, deaf)})
            for deaf in self._deafenings
        ]
        return {"probes": probes, "tick": SHOWN_TICK, "calls": calls}

    def _recorded(self, split: Split, offset: int, birds: int) -> Flocks:
        clips, each = _CLIPS[split], max(2, birds // self.world.birds)
        courses = torch.tensor(split.courses(clips, offset), dtype=torch.long)
        return Flocks(self.world, self.family.moments(split, clips, each, offset), courses)


def _rows(sites: Sites) -> Values:
    return {name: each.flatten(2).flatten(0, 1) for name, each in sites.recorded.items()}
