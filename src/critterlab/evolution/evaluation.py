"""Reporting on brains that are already chosen."""

from typing import NamedTuple

import numpy as np

from critterlab.worlds.world import BROKEN, LASTED, Measures

_STRETCHES = 20


class Stretch(NamedTuple):
    start: float  # steps
    stop: float
    failures: int


def summarise(measures: Measures, brain: int = 0) -> dict[str, float]:
    """One brain's means over its courses. Broken episodes are counted, and left out of the means.

    They do count against the completion rate, and `broken` is the share of them.
    """
    sound = measures[BROKEN][brain] == 0
    means = {
        name: float(values[brain][sound].mean()) if sound.any() else np.nan
        for name, values in measures.items()
        if name not in ("completed", LASTED)
    }
    return {
        "courses": len(sound),
        "completion_rate": float(measures["completed"][brain].mean()),
        **means,
        BROKEN: float(1 - sound.mean()),
    }


def failures(measures: Measures) -> list[Stretch]:
    """How many of one brain's episodes failed in each stretch, up to its longest episode."""
    steps = measures["steps"][0]
    counts, edges = np.histogram(steps[measures["completed"][0] == 0], _STRETCHES, (0, steps.max()))
    return list(map(Stretch, edges[:-1].tolist(), edges[1:].tolist(), counts.tolist()))


def result_line(summary: dict[str, float], headline: tuple[str, str]) -> str:
    measure, unit = headline
    broken = f", {summary[BROKEN]:.1%} broke" if summary[BROKEN] else ""
    return (
        f"{summary[measure]:,.1f} {unit}, score {summary['score']:,.2f}, "
        f"{percent(summary['completion_rate'])} completed{broken}"
    )


def percent(share: float) -> str:
    """With decimals only near 100%, where they matter, and never rounded up to it."""
    return f"{np.floor(share * 1e4 + 1e-6) / 100:g}%" if share > 0.99 else f"{share:.0%}"
