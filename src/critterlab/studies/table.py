"""From each seed's result to a study's table: summaries, chances and verdicts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

from critterlab.settings import Table
from critterlab.studies import statistics

BASELINE, BETTER, WORSE = "baseline", "better", "worse"
UNCLEAR, TOO_FEW = "no clear difference", "too few seeds"


def leaves(result: Any, prefix: str = "") -> Table:
    """Every value in a run's JSON, by its dotted key. A list's places are numbers."""
    if not isinstance(result, dict | list):
        return {prefix.removesuffix("."): result}
    branches = result.items() if isinstance(result, dict) else enumerate(result)
    return {
        key: leaf
        for name, branch in branches
        for key, leaf in leaves(branch, f"{prefix}{name}.").items()
    }


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


@dataclass(frozen=True)
class Sample:
    """One measure of one condition: a value for each seed, or None where there is none."""

    values: Sequence[Any]

    @property
    def numbers(self) -> list[float]:
        return list(filter(is_number, self.values))

    def as_json(self) -> Table:
        """Numbers get an interquartile mean. Words, and true and false, are counted."""
        words = Counter(
            str(value).lower() if isinstance(value, bool) else value
            for value in self.values
            if isinstance(value, str | bool)
        )
        return {
            "values": list(self.values),
            "iqm": statistics.iqm(self.numbers) if self.numbers else None,
            "interval": list(statistics.interval(self.numbers)) if self.numbers else None,
            **({"counts": dict(words.most_common())} if words else {}),
        }


@dataclass(frozen=True)
class Results:
    seeds: Sequence[int]
    runs: Mapping[str, Sequence[Table]]  # by condition: the leaves of each seed's result
    measures: Sequence[str]  # conditions are compared on the first
    lower_is_better: bool = False

    @cached_property
    def rows(self) -> list[Table]:
        """One for each condition. `beats` is the chance that one of its runs beats another's."""
        samples = {
            name: {key: Sample([run.get(key) for run in runs]) for key in self.measures}
            for name, runs in self.runs.items()
        }
        first, sign = self.measures[0], -1 if self.lower_is_better else 1
        merits = {name: [sign * n for n in each[first].numbers] for name, each in samples.items()}
        beats: dict[str, dict[str, float]] = {name: {} for name in samples}
        for ours, theirs in permutations(filter(merits.get, merits), 2):
            beats[ours][theirs] = statistics.chance_above(merits[ours], merits[theirs])
        verdicts, rows = _verdicts(merits), []
        for name, each in samples.items():
            summaries = {key: sample.as_json() for key, sample in each.items()}
            compared = {"verdict": verdicts[name], "beats": beats[name], "measures": summaries}
            rows.append({"name": name, **summaries[first], **compared})
        return rows

    def comparison(self) -> list[dict[str, str]]:
        baseline = self.rows[0]["name"]
        return [
            {
                "condition": row["name"],
                "IQM": figure(row["iqm"]),
                "95% interval": " to ".join(map(figure, row["interval"] or [None])),
            }
            | (_against(baseline, row) if len(self.rows) > 1 else {})
            for row in self.rows
        ]

    def each_seed(self) -> list[dict[str, str]]:
        heading = f"seeds {self.seeds[0]} to {self.seeds[-1]}"
        return [
            {"condition": row["name"], heading: "  ".join(map(figure, row["values"]))}
            for row in self.rows
        ]

    def other_measures(self) -> list[dict[str, str]]:
        return [
            {"condition": row["name"]}
            | {key: _summary(row["measures"][key]) for key in self.measures[1:]}
            for row in self.rows
            if self.measures[1:]
        ]

    def notes(self) -> Iterator[str]:
        if len(self.seeds) < statistics.FEWEST_SEEDS:
            yield (
                f"With fewer than {statistics.FEWEST_SEEDS} seeds the intervals are too narrow, "
                "and there is no verdict."
            )
        elif len(self.seeds) < (needed := statistics.fewest_seeds(len(self.rows) - 1)):
            yield f"So many conditions need {needed} seeds for a verdict."


def figure(number: float | None) -> str:
    """About three significant digits, and more for a share that would round to 1."""
    if number is None:
        return "-"
    if abs(number) >= 100:
        return f"{number:,.0f}"
    return f"{number:.5g}" if 0.99 < number < 1 else f"{number:.3g}"


def _summary(sample: Table) -> str:
    counts = sample.get("counts", {})
    return ", ".join(f"{n} {word}" for word, n in counts.items()) or figure(sample["iqm"])


def _against(baseline: str, row: Table) -> dict[str, str]:
    chance = row["beats"].get(baseline)
    return {"beats baseline": "" if chance is None else f"{chance:.0%}", "verdict": row["verdict"]}


def _verdicts(merits: Mapping[str, list[float]]) -> dict[str, str]:
    (first, baseline), *others = merits.items()
    tested = {
        name: values
        for name, values in others
        if min(len(values), len(baseline)) >= statistics.fewest_seeds(len(others))
    }
    verdicts = dict.fromkeys(merits, TOO_FEW) | {first: BASELINE}
    differ = statistics.differ_from(baseline, list(tested.values())) if tested else []
    for (name, values), differs in zip(tested.items(), differ, strict=True):
        direction = BETTER if statistics.chance_above(values, baseline) > 0.5 else WORSE
        verdicts[name] = direction if differs else UNCLEAR
    return verdicts
