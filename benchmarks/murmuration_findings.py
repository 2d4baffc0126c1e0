"""The figures of docs/inspecting.md's comparison with the Murmuration write-up, seed by seed.

Give it flock runs. It inspects any that have not been.
"""

import sys

from measuring import report

import critterlab
from critterlab.probing.tables import number, percent, span, step

RULES = ("separation", "alignment", "cohesion")


def figures(found) -> dict[str, str]:
    probes = {(row["variable"], row["site"]): row for row in found["probes"]}
    changes = {
        (row["name"], row.get("round"), row["variable"]): row for row in found["interventions"]
    }
    variables, first = found["variables"], found["timeline"][0]

    def by_rule(show, value) -> str:
        return " / ".join(show(value(rule)) for rule in RULES)

    rows = {}
    for site in ("blocks.0", "blocks.1.attention", "blocks.1"):
        for key in ("r2", "untrained_r2"):
            rows[f"{key} at {site}"] = " / ".join(number(probes[rule, site][key]) for rule in RULES)
    rows["readable at step 0"] = by_rule(number, first["r2"].get)
    for key in ("half_used_from", "mostly_used_from"):
        rows[key] = " / ".join(step(variables[rule][key]) for rule in RULES)
    rows["used"] = by_rule(percent, lambda rule: variables[rule]["effect"])
    rows["heading: intact / 1 deaf / 2 deaf"] = " / ".join(
        number(each["heading"]) for each in found["deaf"]
    )
    for deaf in found["deaf"][1:]:
        own, title = (
            [changes["deafen", deaf["round"], rule] for rule in RULES],
            f"round {deaf['round']} deaf",
        )
        rows[f"{title}: kept"] = by_rule(percent, deaf["kept"].get)
        rows[f"{title}: R² of the change"] = number(own[0]["fit_r2"])
        for group in ("late", "fresh"):
            rows[f"{title}: lost, {group}"] = " / ".join(span(row[f"{group}_range"]) for row in own)
    return rows


def main() -> None:
    runs = {run: figures(critterlab.inspect(run, threads=1).as_json()) for run in sys.argv[1:]}
    for name in next(iter(runs.values()), ()):
        for run, rows in runs.items():
            report(f"{name}, {run[-12:]}", rows[name])


if __name__ == "__main__":
    main()
