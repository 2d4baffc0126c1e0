"""Land gently on a pad. Try: critterlab evolve lander.py"""

from typing import Annotated, NamedTuple

from critterlab import Box, Dreamable, Lanes, Live, Polygon, View, Visible, cast_ray, hypot, where

DT = 1 / 15  # s
WALLS = [Box((-8, 0), (-7, 10), "#4a5578", layer="scenery"),
         Box((7, 0), (8, 10), "#4a5578", layer="scenery")]  # fmt: skip


class State(NamedTuple):
    x: Lanes  # m, from the middle of the pad
    y: Lanes
    vx: Lanes  # m/s
    vy: Lanes
    flame: Lanes


class Lander(Dreamable):
    """Touch down on the pad, at under 1.5 m/s."""

    fps, background = 1 / DT, "#1b2140"
    successes, headline = ("landed",), ("impact", "m/s at touchdown")
    experiment = {"generations": 150, "hidden": [16], "learn": {"updates": 2000}}

    steps: int = 150
    gravity: Annotated[float, Live(1, 6)] = 3.0
    """m/s², against an engine of 8."""

    def reset(self, seed):
        return State(seed.uniform(-5, 5), seed.uniform(6, 9), seed.normal(0, 1), 0.0, 0.0)

    def actions(self):
        return ("engine", "left", "right")

    def keys(self):
        return {"engine": "ArrowUp", "left": "ArrowLeft", "right": "ArrowRight"}

    def sense(self, s):
        wall = cast_ray((s.x, s.y), where(s.vx > 0, 0.0, 3.1416), WALLS, reach=5)
        return {"x": s.x / 4, "y": s.y / 4, "vx": s.vx / 2, "vy": s.vy / 2, "wall_ahead": wall / 5}

    def step(self, s, action):
        flame, left, right = (where(action[name] > 0, 1.0, 0.0) for name in self.actions())
        vx, vy = s.vx + 3 * (right - left) * DT, s.vy + (8 * flame - self.gravity) * DT
        return State(s.x + vx * DT, s.y + vy * DT, vx, vy, flame)

    def ended(self, s):
        down, gentle = s.y <= 0, (abs(s.x) < 1) & (hypot(s.vx, s.vy) < 1.5)
        return {"landed": down & gentle, "crashed": down | (abs(s.x) > 6.5) | (s.y > 10)}

    def measures(self, s):
        return {"impact": hypot(s.vx, s.vy), "miss": hypot(s.x, s.y)}

    def score(self, measures):
        return 10 * measures["landed"] - measures["miss"] - measures["impact"]

    def visible(self, s):
        return {"x": Visible(s.x, -7, 7, bins=128), "y": Visible(s.y, -0.5, 10.5, bins=128)}

    def variables(self, s):
        return {"vx": s.vx, "vy": s.vy}

    def bot(self, now, before):
        vx, vy = ((now[axis] - before[axis]) / DT for axis in "xy")
        drift = vx + now["x"]
        return {"engine": -vy - 0.6 - now["y"] / 3, "left": drift - 0.4, "right": -drift - 0.4}

    def view(self, s):
        return View(left=-8, top=10, right=8, bottom=-0.6)

    def draw(self, s):
        return self.draw_visible({"x": s.x, "y": s.y}, s.flame)

    def draw_visible(self, frame, flame=0.0):
        x, y = frame["x"], frame["y"]
        return [
            *WALLS,
            Box((-8, -0.6), (8, 0), "#4a5578", layer="scenery"),
            Box((-1.4, -0.2), (1.4, 0), "gold", layer="scenery"),
            Polygon((x - 0.2, y), (x + 0.2, y), (x, y - 0.8), fill="orange", opacity=flame),
            Polygon((x - 0.45, y), (x, y + 0.2), (x + 0.45, y), (x, y + 1), fill="white"),
        ]
