"""An audit in words, for the terminal and for the page."""

from collections.abc import Mapping
from typing import Any

Figures = Mapping[str, Any]


def share(value: float | None) -> str:
    """Never rounded up to 100%, nor down to 0%."""
    if value is None:
        return "n/a"
    return f"{value:.2%}".replace("100.00", "100" if value == 1 else "99.99") if value else "0%"


def comparison(audit: Figures) -> list[dict[str, str]]:
    """Each check, of the dream and of the real game."""
    dream, real = _checks(audit), _checks(audit["control"])
    return [{"check": name, "dream": dream[name], "real game": real[name]} for name in dream]


def flagged_frames(audit: Figures) -> list[dict[str, str]]:
    return [
        {
            "flag": "" if place else f"{flag['kind']}, course {flag['course']}",
            **{name: value if name == "status" else f"{value:g}" for name, value in frame.items()},
        }
        for flag in audit["flagged"]
        for place, frame in enumerate(flag["frames"])
    ]


def verdict(audit: Figures) -> str:
    phantoms, control = audit["phantom_deaths"], audit["control"]["phantom_deaths"]
    if phantoms is None:
        return "The world has no `collides` method, so its deaths cannot be checked."
    if control:
        return (
            f"The same test finds {control:,} phantom deaths in the real game, with no network. "
            "So what a dream is shown hides something that kills, and the test proves nothing "
            "about the model."
        )
    judge = "Geometry, and not the model," if audit["guard"] else "The model"
    missed = audit["missed_collisions"]
    return (
        f"{judge} called {audit['deaths']:,} deaths, {phantoms:,} of them phantom, and missed "
        f"{missed:,} of {audit['collisions']:,} collisions. The real game has no phantom death."
    )


def describe(audit: Figures) -> str:
    guard = "on" if audit["guard"] else "off"
    lines = [f"{audit['episodes']:,} holdout episodes, never used for selection; guard {guard}"]
    checks = [("", "dream", "real game"), *(row.values() for row in comparison(audit))]
    lines += [f"{check:<42} {dream:<22} {real}" for check, dream, real in checks]
    for row in flagged_frames(audit):
        if flag := row.pop("flag"):
            lines.append(f"{flag}:")
        lines.append("  " + ", ".join(f"{name} {value}" for name, value in row.items()))
    return "\n".join([*lines, verdict(audit)])


def _checks(found: Figures) -> dict[str, str]:
    checks = {"frames": f"{found['frames']:,}", "deaths": f"{found['deaths']:,}"}
    if found["phantom_deaths"] is not None:
        phantoms = f"{found['phantom_deaths']:,} ({share(found['phantom_death_rate'])})"
        checks |= {
            "phantom deaths (of all episodes)": phantoms,
            "collisions": f"{found['collisions']:,}",
            "called within a frame (recall)": share(found["collision_recall"]),
            "the same, counting grazes": share(found["recall_with_grazes"]),
        }
    checks["malformed frames"] = f"{found['malformed_frames']:,}"
    for name, exact in found["accuracy"].items():
        checks[f"{name} exact, a frame ahead"] = share(exact)
    for name, drift in found["drift"].items():
        checks[f"{name} drift at frame {found['drift_frame']}"] = f"{drift:.3g}"
    for name, count in found["jumps"].items():
        kind = "changes out of turn" if name in found["draws"] else "jumps"
        checks[f"{name} {kind}"] = f"{count:,}"
    for name, draws in found["draws"].items():
        distance = "n/a" if draws["distance"] is None else f"{draws['distance']:.3f}"
        checks[f"new {name}, distance from true odds"] = f"{distance} ({draws['count']:,} draws)"
    return checks
