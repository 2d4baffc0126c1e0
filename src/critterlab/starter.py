"""A world of your own. Change anything, then: critterlab evolve starter.py

Thousands of creatures run this code at once, so each number in the state is many numbers (Lanes).
Arithmetic is as usual. For `if`, write where(condition, a, b). For `and`, `or`, `not`: &, |, ~.
"""

from typing import Annotated, NamedTuple

from critterlab import Box, Circle, Dreamable, Lanes, Line, Live, View, Visible, where

DT = 1 / 20  # seconds in a step
CEILING = 10  # m


class State(NamedTuple):
    """All that changes."""

    height: Lanes  # m
    speed: Lanes  # m/s, upwards
    target: Lanes  # m
    burning: Lanes  # 1 or 0
    close: Lanes  # seconds spent near the target
    fuel: Lanes  # seconds of burning


class Hover(Dreamable):
    """Hold a height with one thruster."""

    fps = 1 / DT
    headline = ("close", "s near the target")  # the measure that is reported first
    experiment = {"generations": 100, "hidden": [8], "learn": {"updates": 1500}}

    # Settings. Change one with --set thrust=15. A Live one is a slider on the page.
    steps: int = 200
    """The most steps in one episode."""
    gravity: Annotated[float, Live(2, 15)] = 9.8
    """Downwards, in m/s²."""
    thrust: Annotated[float, Live(10, 30)] = 20.0
    """Upwards while burning, in m/s²."""
    fuel_cost: float = 0.1
    """What each second of burning takes off the score."""

    def reset(self, seed):
        """The start of a course. Take all randomness from `seed`."""
        return State(seed.uniform(3, 7), 0.0, seed.uniform(2, 8), 0.0, 0.0, 0.0)

    def actions(self):
        """The brain's outputs, each from -1 to 1."""
        return ("burn",)

    def sense(self, state):
        """The brain's inputs, each scaled to about -1..1."""
        return {"error": (state.target - state.height) / 4, "speed": state.speed / 5}

    def step(self, state, action):
        """The next state."""
        burning = where(action.burn > 0, 1.0, 0.0)
        speed = state.speed + (burning * self.thrust - self.gravity) * DT
        near = abs(state.target - state.height) < 0.5
        return state._replace(
            height=state.height + speed * DT,
            speed=speed,
            burning=burning,
            close=state.close + where(near, DT, 0.0),
            fuel=state.fuel + burning * DT,
        )

    def ended(self, state):
        """The ways to fail."""
        return {"crashed": (state.height < 0) | (state.height > CEILING)}

    def measures(self, state):
        """What to report of an episode, from its last state."""
        return {"close": state.close, "fuel": state.fuel}

    def score(self, measures):
        """What evolution seeks. This is plain NumPy, on the measures, the endings and `steps`."""
        return measures["close"] + measures["steps"] * DT - self.fuel_cost * measures["fuel"]

    def keys(self):
        """Your controls, in `critterlab play`."""
        return {"burn": "Space"}

    def view(self, state):
        return View(left=-8, top=CEILING, right=8, bottom=0)

    def draw(self, state):
        return picture(state.height, state.target, state.burning)

    # The rest is for `critterlab learn`, which trains a transformer to be this world.

    def visible(self, state):
        """All that the transformer sees. Speed is left out: will it work that out?"""
        return {
            "height": Visible(state.height, 0, CEILING, bins=128),
            "target": Visible(state.target, 0, CEILING, bins=32),
        }

    def variables(self, state):
        """The truths that `critterlab inspect` looks for inside it."""
        return {"speed": state.speed, "height": state.height}

    def bot(self, frame, before):
        """A fair player, so that the transformer sees more than crashes."""
        heading_for = frame["height"] + 8 * (frame["height"] - before["height"])
        return {"burn": where(heading_for < frame["target"], 1.0, -1.0)}

    def collides(self, frame):
        """Whether a frame looks like a crash, to audit the crashes that it dreams."""
        return (frame["height"] < 0.05) | (frame["height"] > CEILING - 0.05)

    def draw_visible(self, frame):
        return picture(frame["height"], frame["target"], 0.0)


def picture(height, target, flame):
    return [
        Box((-8, target - 0.5), (8, target + 0.5), fill="#cfe8d5", layer="scenery"),
        Line((0, height), (0, height - 0.8), width=0.25, stroke="orange", opacity=flame),
        Circle((0, height), 0.4, fill="teal"),
    ]
