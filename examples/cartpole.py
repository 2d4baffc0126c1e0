"""Gymnasium's CartPole-v1, step for step (Barto, Sutton and Anderson, 1983)."""

from math import radians
from typing import NamedTuple

from critterlab import Box, Controlled, Lanes, Line, View, cos, sin, where

GRAVITY, CART, POLE, HALF_POLE, PUSH, DT = 9.8, 1.0, 0.1, 0.5, 10.0, 0.02
TRACK, TIPPED = 2.4, radians(12)


class State(NamedTuple):
    x: Lanes
    speed: Lanes
    angle: Lanes
    spin: Lanes


class CartPole(Controlled):
    """Keep the pole up, by pushing its cart left or right."""

    fps = 1 / DT
    experiment = {
        "goal": 495,  # on validation, to clear 475 on holdout
        "validate_every": 1,
        "finalists": 1,
        "population": 256,
        "hidden": [],
        "strategy": {"name": "genetic"},
    }

    steps: int = 500

    def reset(self, seed):
        return State(*(seed.uniform(-0.05, 0.05) for _ in State._fields))

    def actions(self):
        return ("right",)

    def sense(self, state):
        return state._asdict()

    def step(self, state, action):
        x, speed, angle, spin = state
        sine, cosine, mass = sin(angle), cos(angle), CART + POLE
        shove = (where(action.right > 0, PUSH, -PUSH) + POLE * HALF_POLE * spin**2 * sine) / mass
        turn = (GRAVITY * sine - cosine * shove) / (HALF_POLE * (4 / 3 - POLE * cosine**2 / mass))
        gain = shove - POLE * HALF_POLE * turn * cosine / mass
        return State(x + DT * speed, speed + DT * gain, angle + DT * spin, spin + DT * turn)

    def ended(self, state):
        return {"fell": abs(state.angle) > TIPPED, "left_track": abs(state.x) > TRACK}

    def view(self, state):
        return View(left=-TRACK, top=1.6, right=TRACK, bottom=-0.5)

    def draw(self, state):
        x, tip = state.x, (state.x + sin(state.angle), cos(state.angle))
        return [
            Line((-TRACK, -0.1), (TRACK, -0.1), layer="scenery"),
            Box((x - 0.2, -0.1), (x + 0.2, 0.1), "#22343c"),
            Line((x, 0), tip, width=0.07, stroke="#d99a12"),
        ]
