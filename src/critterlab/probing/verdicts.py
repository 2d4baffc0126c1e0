"""From a variable's figures to a plain verdict. docs/inspecting.md explains the thresholds."""

from collections.abc import Mapping
from math import isnan

STEER, HOLD = "steer", "hold"  # only the first, which is made once, decides a verdict

READABLE = 0.5  # R²
CLEAR_LEAD = 0.1  # of R², over every control
USED = (0.5, 1.5)  # of the simulator's answer
CLEAR_EFFECT = 0.3  # over the control's

NOT_READABLE, UNDECIDED = "not readable", "undecided"
LIKE_CONTROLS, IS_USED = "readable, but no better than the controls", "readable and used"


def judge(
    r2: float, controls: Mapping[str, float], effect: float, control_effect: float
) -> tuple[str, str]:
    """A verdict, and its reason. `effect` is NaN for a variable that was not steered."""
    if isnan(r2):
        return UNDECIDED, "It does not vary in these episodes."
    if r2 < READABLE:
        return NOT_READABLE, f"No site reaches an R² of {READABLE}."
    rival = max(controls, key=lambda name: controls[name])
    leads = r2 >= controls[rival] + CLEAR_LEAD
    read = f"It reads {'clearly' if leads else 'not much'} better than from {rival}"
    if r2 <= controls[rival]:
        read = f"It reads no better than from {rival}"
    if isnan(effect):
        steered = "it was not steered"
    else:
        steered = (
            f"steering it has {effect:z.0%} of the true effect (control {control_effect:z.0%})"
        )
    if USED[0] <= effect <= USED[1] and effect >= abs(control_effect) + CLEAR_EFFECT:
        return IS_USED, f"{read}, {'and' if leads else 'but'} {steered}."
    return (
        (UNDECIDED, f"{read}, but {steered}.")
        if leads
        else (LIKE_CONTROLS, f"{read}, and {steered}.")
    )
