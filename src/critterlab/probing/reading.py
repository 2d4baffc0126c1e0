"""What can be read from one model's sites, and from its controls."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor

from critterlab.probing.curves import Knots
from critterlab.probing.ridge import Probe, Ridge, Sums
from critterlab.probing.subject import Subject, Values
from critterlab.probing.verdicts import READABLE
from critterlab.worlds.courses import Split

FITTING, CHOOSING, SCORING = SPLITS = Split.TRAINING, Split.VALIDATION, Split.HOLDOUT
INPUTS = "inputs"  # the one site of a reading that has no model


class Reader:
    """The episodes on which every model of a run is read. No episode is in two splits."""

    def __init__(self, subject: Subject) -> None:
        self.samples = {split: subject.sample(split) for split in SPLITS}
        self.knots = Knots(self.samples[FITTING])
        variables, chance = self.samples[FITTING].variables, torch.Generator().manual_seed(0)
        # The targets are each variable, and then each once more with its rows shuffled.
        edges = accumulate([each.shape[1] for each in variables.values()] * 2, initial=0)
        spans = [slice(*pair) for pair in pairwise(edges)]
        self.columns = dict(zip(variables, spans[: len(variables)], strict=True))
        self.shuffled = dict(zip(variables, spans[len(variables) :], strict=True))
        self._targets = {}
        for split, sample in self.samples.items():
            true = torch.cat(list(sample.variables.values()), 1)
            order = torch.randperm(len(true), generator=chance)
            self._targets[split] = torch.cat([true, true[order]], 1)

    def read(self, model: Any, sites: Sequence[str]) -> "Reading":
        streams = {split: each.activations(model, sites) for split, each in self.samples.items()}
        return self._summed(model, streams)

    def read_inputs(self) -> "Reading":
        streams = {split: [{INPUTS: each.inputs}] for split, each in self.samples.items()}
        return self._summed(None, streams)

    def _summed(self, model: Any, streams: Mapping[Split, Iterable[Values]]) -> "Reading":
        sums: dict[tuple[str, Split], Sums] = {}
        curves: dict[str, Tensor] = {}
        for split, stream in streams.items():
            rows = slice(0)
            for activations in stream:
                rows = slice(rows.stop, rows.stop + len(next(iter(activations.values()))))
                for site, features in activations.items():
                    key, more = (site, split), Sums.of(features, self._targets[split][rows])
                    sums[key] = sums[key] + more if key in sums else more
                    if split is FITTING:
                        fitted = self.knots.fitter[:, rows] @ features.double()
                        curves[site] = curves.get(site, 0) + fitted
        return Reading(self, model, sums, curves)


@dataclass(frozen=True)
class Reading:
    reader: Reader
    model: Any
    sums: Mapping[tuple[str, Split], Sums]
    curves: Mapping[str, Tensor]  # for each site: (knots, width)

    @property
    def sites(self) -> list[str]:
        return list(self.curves)

    def probe(self, site: str, variable: str) -> Probe:
        return self._ridges[site].probe(self.reader.columns[variable])

    def r2(self, site: str, variable: str, split: Split = SCORING) -> float:
        return self.probe(site, variable).r2(self.sums[site, split])

    def shuffled_r2(self, site: str, variable: str) -> float:
        return self._ridges[site].probe(self.reader.shuffled[variable]).r2(self.sums[site, SCORING])

    def is_readable(self, site: str, variable: str) -> bool:
        return self.r2(site, variable, CHOOSING) >= READABLE

    def clearest(self, variable: str) -> str:
        """The site at which a variable is read best on validation."""
        return max(self.sites, key=lambda site: self.r2(site, variable, CHOOSING))

    def mean(self, site: str) -> Tensor:
        sums = self.sums[site, FITTING]
        return sums.mean[sums.features].float()

    def steering(self, site: str, values: Values, changed: Values) -> Tensor:
        """What to add at a site, for it to be as it is on average when some values are changed."""
        spread = self.reader.knots.spread
        return (spread({**values, **changed}) - spread(values)) @ self.curves[site].float()

    @cached_property
    def _ridges(self) -> dict[str, Ridge]:
        return {s: Ridge(self.sums[s, FITTING], self.sums[s, CHOOSING]) for s in self.sites}
