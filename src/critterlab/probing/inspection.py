"""A whole inspection: the chosen checkpoint in full, and then how it came to be so."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import isnan, nan
from typing import Any

from critterlab.errors import CritterlabError
from critterlab.probing.interventions import INTERVENTIONS, intervene
from critterlab.probing.reading import CHOOSING, INPUTS, SCORING, Reader, Reading
from critterlab.probing.subject import Subject, Trial
from critterlab.probing.verdicts import STEER, judge
from critterlab.settings import Table, fold

FRESH_SETS = 3
LATE = 0.25  # checkpoints are late from this share of training on
_MILESTONES = {"half_used_from": 0.5, "mostly_used_from": 0.8}


class Inspector:
    """Sites are chosen on validation episodes. Every figure is from holdout ones."""

    def __init__(
        self,
        subject: Subject,
        model_at: Callable[[int], Any],
        step: int,
        sites: Sequence[str] = (),
        variables: Sequence[str] = (),
    ) -> None:
        self.subject, self.model_at, self.step = subject, model_at, step
        self.model, self.reader = model_at(step), Reader(subject)
        self.sites = _among("site", sites, self.model.site_names)
        self.variables = _among("variable", variables, list(self.reader.columns))

    def inspect(self, steps: Sequence[int], progress: Callable[[float, str], None]) -> Table:
        """`steps` are the checkpoints to follow the chosen sites through."""
        timeline: list[Table] = []
        interventions, snapshots = list(self._interventions()), []
        sites = [*self._read_at.values(), *self._steered_at.values()]
        for done, step in enumerate(steps, 1):
            progress(done / (len(steps) + 1), f"step {step:,}")
            reading = self.reader.read(self.model_at(step), list(dict.fromkeys(sites)))
            read = {name: reading.r2(site, name) for name, site in self._read_at.items()}
            timeline.append({"step": step, "r2": read, "interventions": self._followed(reading)})
            snapshots.append(self.subject.snapshot(reading, self._read_at))
        fresh = [self._followed(self._reading, 1 + number) for number in range(FRESH_SETS)]
        late = [each["interventions"] for each in timeline if each["step"] >= LATE * steps[-1]]
        for row in interventions:
            row.update(_spreads(row, {"late": late, "fresh": fresh}))
        return {
            "step": self.step,
            "variables": {
                name: self._verdict(name, interventions) | _milestones(name, timeline)
                for name in self.variables
            },
            "probes": list(self._probes()),
            "interventions": interventions,
            **self.subject.findings(self._reading),
            "timeline": timeline,
            "exhibit": self.subject.exhibit(self._reading, self._steered_at),
            "snapshots": snapshots,
        }

    @cached_property
    def _reading(self) -> Reading:
        return self.reader.read(self.model, self.sites)

    @cached_property
    def _untrained(self) -> Reading:
        return self.reader.read(self.model_at(0), self.sites)

    @cached_property
    def _inputs(self) -> Reading:
        return self.reader.read_inputs()

    @cached_property
    def _read_at(self) -> dict[str, str]:
        return {name: self._reading.clearest(name) for name in self.variables}

    @cached_property
    def _steered_at(self) -> dict[str, str]:
        """Of the sites where a variable is readable, the one that steers most like the truth."""
        trial = self.subject.trial(self.model, CHOOSING)
        names = [name for name in self.variables if name in trial.settable]
        return {name: max(self._steered(trial, name), key=_likeness)["site"] for name in names}

    def _steered(self, trial: Trial, name: str) -> list[Table]:
        readable = [site for site in self.sites if self._reading.is_readable(site, name)]
        sites = readable or [self._read_at[name]]
        return [intervene(STEER, trial, self._reading, site, name) for site in sites]

    def _probes(self) -> Iterator[Table]:
        for name in self.variables:
            inputs = self._inputs.r2(INPUTS, name)
            for site in self.sites:
                yield {
                    "variable": name,
                    "site": site,
                    "r2": self._reading.r2(site, name),
                    "untrained_r2": self._untrained.r2(site, name),
                    "inputs_r2": inputs,
                    "shuffled_r2": self._reading.shuffled_r2(site, name),
                    "validation_r2": self._reading.r2(site, name, CHOOSING),
                    "chosen": site == self._read_at[name],
                }

    def _interventions(self) -> Iterator[Table]:
        """Every kind at each variable's chosen site, and then steering at the other sites."""
        trial, elsewhere = self.subject.trial(self.model, SCORING), []
        for name, site in self._steered_at.items():
            for kind in INTERVENTIONS:
                yield intervene(kind, trial, self._reading, site, name) | {"chosen": True}
            elsewhere += [row for row in self._steered(trial, name) if row["site"] != site]
        for row in self.subject.own_interventions(trial, self._reading, self._steered_at):
            yield row | {"chosen": True}
        for row in elsewhere:
            yield row | {"chosen": False}

    def _followed(self, reading: Reading, number: int = 0) -> list[Table]:
        """The interventions that are repeated on other checkpoints and on fresh episodes."""
        if not (sites := self._steered_at):
            return []
        trial = self.subject.trial(reading.model, SCORING, number)
        steered = [intervene(STEER, trial, reading, site, name) for name, site in sites.items()]
        return steered + self.subject.own_interventions(trial, reading, sites)

    def _verdict(self, name: str, interventions: Sequence[Table]) -> Table:
        """The untrained model is read at its own best site, which is the harder test."""
        site, steered = self._read_at[name], _steering_of(name, interventions)
        r2, effect, control = self._reading.r2(site, name), *steered
        untrained = self._untrained.r2(self._untrained.clearest(name), name)
        inputs, shuffled = self._inputs.r2(INPUTS, name), self._reading.shuffled_r2(site, name)
        controls = {
            "the untrained model": untrained,
            "the raw inputs": inputs,
            "shuffled targets": shuffled,
        }
        verdict, reason = judge(r2, controls, effect, control)
        return {
            "verdict": verdict,
            "reason": reason,
            "site": site,
            "r2": r2,
            "untrained_r2": untrained,
            "inputs_r2": inputs,
            "shuffled_r2": shuffled,
            "steered_at": self._steered_at.get(name),
            "effect": effect,
            "control_effect": control,
        }


def _likeness(row: Table) -> float:
    """1 for the simulator's very answer. A response of the right size that fits badly is luck."""
    likeness: float = (1 - abs(row["effect"] - 1)) * row["fit_r2"]
    return 0 if isnan(likeness) else likeness


def _steering_of(name: str, rows: Sequence[Table]) -> tuple[float, float]:
    """The effect and its control's, at the chosen site."""
    own = (row for row in rows if (row["name"], row["variable"]) == (STEER, name))
    return next(((row["effect"], row["control_effect"]) for row in own), (nan, nan))


def _milestones(name: str, timeline: Sequence[Table]) -> Table:
    """The first checkpoint from which use stays at each level or above."""
    used = {each["step"]: _steering_of(name, each["interventions"])[0] for each in timeline}

    def first(level: float) -> int | None:
        last_short = max((step for step, use in used.items() if not use >= level), default=-1)
        return next((step for step in used if step > last_short), None)

    return {key: first(level) for key, level in _MILESTONES.items()}


def _spreads(row: Table, groups: dict[str, list[list[Table]]]) -> Table:
    """The least and the greatest effect that each group of repeats found."""
    spreads = {}
    for group, repeats in groups.items():
        effects = [
            other["effect"]
            for rows in repeats
            for other in rows
            if all(other[key] == row[key] for key in ("name", "variable", "site"))
            and not isnan(other["effect"])
        ]
        spreads[f"{group}_range"] = [min(effects), max(effects)] if effects else None
    return spreads


def _among(kind: str, asked: Sequence[str], known: Sequence[str]) -> list[str]:
    """In the model's order. To ask for none is to ask for all."""
    for name in asked:
        if fold(name) not in map(fold, known):
            raise CritterlabError(f"There is no {kind} '{name}'. Choose from: {', '.join(known)}.")
    return [name for name in known if not asked or fold(name) in map(fold, asked)]
