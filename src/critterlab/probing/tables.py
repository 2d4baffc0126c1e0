"""An inspection as rows of text, for the terminal and the page. Reading one needs no torch."""

from collections.abc import Sequence

from critterlab.settings import Table

TextRows = list[dict[str, str]]
NONE = "-"


def number(value: float | None) -> str:
    return NONE if value is None else f"{value:z.2f}"


def percent(value: float | None) -> str:
    return NONE if value is None else f"{value:z.0%}"


def span(ends: Sequence[float] | None) -> str:
    return " to ".join(dict.fromkeys(map(percent, ends))) if ends else NONE


def step(value: int | None) -> str:
    return "never" if value is None else f"{value:,}"


def change(row: Table) -> str:
    return f"{row['name']} round {row['round']}" if "round" in row else str(row["name"])


def probes(found: Table) -> TextRows:
    return [
        {
            "Variable": name,
            "Best site": each["site"],
            "R²": number(each["r2"]),
            "Untrained": number(each["untrained_r2"]),
            "Raw inputs": number(each["inputs_r2"]),
            "Shuffled": number(each["shuffled_r2"]),
        }
        for name, each in found["variables"].items()
    ]


def interventions(found: Table) -> TextRows:
    chosen = [row for row in found["interventions"] if row["chosen"]]
    return [
        {
            "Variable": name,
            "Change": change(row),
            "Site": row["site"],
            "Effect": percent(row["effect"]),
            "Control": percent(row["control_effect"]),
            "Fit R²": number(row["fit_r2"]),
            "Late checkpoints": span(row["late_range"]),
            "Fresh episodes": span(row["fresh_range"]),
        }
        for name in found["variables"]
        for row in chosen
        if row["variable"] == name
    ]


def deafenings(found: Table) -> TextRows:
    """Empty, unless the model has rounds of listening."""
    if "deaf" not in found:
        return []
    truth = {"round": None, "kept": dict.fromkeys(found["deaf"][0]["kept"], 1.0), "fit_r2": 1.0}
    titles = {None: "simulator", 0: "none"}
    return [
        {"Deaf": titles.get(row["round"], f"round {row['round']}")}
        | {f"{rule} kept": percent(share) for rule, share in row["kept"].items()}
        | {"Fit R²": number(row["fit_r2"])}
        | {name.capitalize(): number(row[name]) for name in found["simulator"]}
        for row in (*found["deaf"], truth | found["simulator"])
    ]


def milestones(found: Table) -> TextRows:
    return [
        {
            "Variable": name,
            "Half used from step": step(each["half_used_from"]),
            "80% used from step": step(each["mostly_used_from"]),
        }
        for name, each in found["variables"].items()
        if each["steered_at"]
    ]
