"""Changes to a site, each scored against the simulator's answer and beside a matched control.

An effect of 1 means that the model's answer moved just as the simulator's did, and 0 not at all.
The control moves each row just as far, in a random direction.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf, nan
from typing import NamedTuple

import torch
from torch import Tensor

from critterlab.probing.erasure import Eraser
from critterlab.probing.reading import FITTING, Reading
from critterlab.probing.subject import Trial, Values
from critterlab.probing.verdicts import STEER
from critterlab.settings import Table


class Change(NamedTuple):
    shift: Tensor  # (rows, width), added at the site
    asked: Values  # the same change, as the simulator is given it
    besides: Sequence[Values] = ()  # what else it changes, which is fitted too, but not scored


def steer(trial: Trial, reading: Reading, site: str, variable: str) -> Change:
    """Towards another episode's value, by the difference of mean activations."""
    asked = {variable: others(trial.variables[variable])}
    return Change(reading.steering(site, trial.variables, asked), asked)


def steer_the_probe(trial: Trial, reading: Reading, site: str, variable: str) -> Change:
    """The same, by the least shift that moves the probe's reading so far."""
    values, weights = trial.variables[variable], reading.probe(site, variable).weights
    shift = (others(values) - values) @ weights.pinverse().float()
    # A probe that reads nothing has weights near 0, and would need a shift without bound.
    return Change(shift * reading.is_readable(site, variable), {variable: others(values)})


def erase(trial: Trial, reading: Reading, site: str, variable: str) -> Change:
    """LEACE, of the part of the variable that the other steered ones do not foretell.

    Erasing all of it would take much of them too, and could not be told from erasing them.
    """
    sums, columns = reading.sums[site, FITTING], reading.reader.columns
    truth = torch.cat(list(trial.variables.values()), 1)
    known = sums.targets(slice(0, truth.shape[1]))
    covariance, pick = sums.covariance[known, known], torch.eye(truth.shape[1]).double()
    rest = torch.cat([pick[:, columns[name]] * (name != variable) for name in trial.settable], 1)
    foretold = rest @ (rest.T @ covariance @ rest).pinverse() @ rest.T @ covariance
    own = (pick - foretold)[:, columns[variable]]
    eraser = Eraser.fit(sums, sums.covariance[sums.features, known] @ own)
    asked = {variable: trial.variables[variable] - ((truth - sums.mean[known]) @ own).float()}
    return Change(eraser(trial.activations[site]) - trial.activations[site], asked)


def mean(trial: Trial, reading: Reading, site: str, variable: str) -> Change:
    """The whole site is replaced with its mean."""
    fitting = reading.reader.samples[FITTING].variables
    means = {name: fitting[name].mean(0).expand_as(trial.variables[name]) for name in fitting}
    return _whole(trial, site, variable, reading.mean(site), means)


def patch(trial: Trial, reading: Reading, site: str, variable: str) -> Change:
    """The whole site comes from the row of another episode that is most alike in all else."""
    rest = [each * (name != variable) for name, each in trial.variables.items()]
    scaled = torch.cat([(each / each.std(0)).nan_to_num(0, 0, 0) for each in rest], 1)
    parts = zip(torch.split(scaled, 1024), torch.split(trial.episodes, 1024), strict=True)
    donors = torch.cat([
        torch.cdist(rows, scaled).masked_fill(own[:, None] == trial.episodes, inf).argmin(1)
        for rows, own in parts
    ])  # fmt: skip
    donated = {name: values[donors] for name, values in trial.variables.items()}
    return _whole(trial, site, variable, trial.activations[site][donors], donated)


INTERVENTIONS = {
    STEER: steer,
    "steer the probe": steer_the_probe,
    "erase": erase,
    "mean": mean,
    "patch": patch,
}


def intervene(name: str, trial: Trial, reading: Reading, site: str, variable: str) -> Table:
    shift, asked, besides = INTERVENTIONS[name](trial, reading, site, variable)
    answers = [trial.answer(values) for values in (asked, *besides)]
    figures = controlled(partial(trial.outcome, site), shift, answers)
    return {"name": name, "variable": variable, "site": site, **figures}


def controlled(run: Callable[[Tensor], Tensor], shift: Tensor, answers: Sequence[Tensor]) -> Table:
    outcome, control = run(shift), run(at_random(shift))
    (effect, *_), fit = shares(outcome, answers)
    figures: Table = {
        "effect": effect,
        "control_effect": shares(control, answers)[0][0],
        "fit_r2": fit,
    }
    if (steps := outcome.shape[1]) > 1:
        figures["effect_by_step"] = [
            shares(outcome[:, step], [each[:, step] for each in answers])[0][0]
            for step in range(steps)
        ]
    return figures


def shares(outcome: Tensor, answers: Sequence[Tensor]) -> tuple[list[float], float]:
    """The least-squares mix of the answers that is nearest to the outcome, and the fit's R²."""
    columns = torch.stack(list(answers), -1).flatten(0, -2).double()
    known = columns.isfinite().all(1)
    columns, wanted = columns[known], outcome.flatten().double()[known]
    mix = (columns.T @ columns).pinverse() @ (columns.T @ wanted)
    fit = 1 - (wanted - columns @ mix).square().sum() / wanted.square().sum()
    return mix.where(columns.any(0), nan).tolist(), float(fit)


def at_random(shift: Tensor) -> Tensor:
    """As long as the shift, row by row. If a row has several steps, they point one way."""
    rows, *steps, width = shift.shape
    chance = torch.Generator().manual_seed(0)
    directions = torch.randn(rows, *[1] * len(steps), width, generator=chance)
    lengths: Tensor = shift.norm(dim=-1, keepdim=True)
    return torch.nn.functional.normalize(directions, dim=-1) * lengths


def others(values: Tensor) -> Tensor:
    """For each row, one from another episode."""
    return values.roll(len(values) // 2, 0)


def _whole(trial: Trial, site: str, variable: str, activations: Tensor, values: Values) -> Change:
    besides = [{name: values[name]} for name in trial.settable if name != variable]
    return Change(activations - trial.activations[site], {variable: values[variable]}, besides)
