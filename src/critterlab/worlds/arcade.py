"""The tap-to-flap game that a transformer learns to dream. Pixels and frames, y down."""

from math import ceil
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from critterlab.kernel import Lanes, Number, Seed, constant, floor, maximum, where
from critterlab.worlds.dreamable import Blend, Dreamable, Frame, Share, Visible
from critterlab.worlds.shapes import SCENERY, Box, Circle, Label, Polygon, Shape, View
from critterlab.worlds.world import MAX_STEPS, Action, Live

WIDTH, HEIGHT = 288, 512
BIRD_X, BIRD_HALF = 60, 12
BIN = 4
_GAP_MARGIN = 24  # the least pipe above and below a gap


class State(NamedTuple):
    y: Lanes
    velocity: Lanes
    scroll: Lanes
    course: Seed


class Flapping(Blend):
    presses: tuple[Share, Share] = (0.05, 0.25)


class Arcade(Dreamable[State]):
    """Flap through the gaps. A dream sees where things are, but never the bird's velocity."""

    fps: ClassVar[float] = 30
    background: ClassVar[str] = "#cfe9f2"
    headline: ClassVar[tuple[str, str]] = ("steps", "frames")
    taps: ClassVar[bool] = True

    steps: int = Field(500, ge=1, le=MAX_STEPS)
    """The most frames in one episode."""
    blend: Flapping = Flapping()
    """Shares of a dream's data: bot, noisy and scattered. Also the slips and presses in it."""
    sight: Literal["signed", "original"] = "signed"
    """What a dream is shown. signed keeps a pipe until it cannot kill; original drops it sooner."""
    gravity: Annotated[float, Live(0.4, 2.4)] = 1.2
    """Pixels a frame, gained in each frame."""
    flap_speed: Annotated[float, Live(5, 18)] = 11.0
    """The upward speed that a flap sets, in pixels a frame."""
    pipe_speed: float = Field(4.0, gt=0, le=24)
    """Pixels a frame."""
    pipe_width: float = Field(52.0, gt=0, le=WIDTH)
    """Pixels."""
    pipe_spacing: float = Field(180.0, ge=96, le=2000)
    """Pixels from one pipe's left edge to the next one's."""
    gap_height: float = Field(130.0, gt=2 * BIRD_HALF, le=400)
    """Pixels."""

    @model_validator(mode="after")
    def _one_pipe_at_a_time(self) -> Self:
        if self.pipe_spacing < (least := self.pipe_width + 2 * BIRD_HALF):
            raise ValueError(f"needs a pipe_spacing of at least {least:g}, for a bird to fit.")
        return self

    def reset(self, seed: Seed) -> State:
        return State(constant(HEIGHT / 2), constant(0.0), constant(0.0), seed)

    def scatter(self, state: State, seed: Seed) -> State:
        return state._replace(y=seed.uniform(48, HEIGHT - 48), velocity=seed.uniform(-11, 11))

    def actions(self) -> tuple[str, ...]:
        return ("flap",)

    def keys(self) -> dict[str, str]:
        return {"flap": "Space"}

    def step(self, state: State, action: Action) -> State:
        velocity = where(action.flap > 0, -self.flap_speed, state.velocity) + self.gravity
        return State(state.y + velocity, velocity, state.scroll + self.pipe_speed, state.course)

    def ended(self, state: State) -> dict[str, Lanes]:
        return {"dead": self._hits(state.y, *self._pipe(state, self._passed(state)))}

    def measures(self, state: State) -> dict[str, Lanes]:
        return {"pipes": self._passed(state)}

    def variables(self, state: State) -> dict[str, Lanes]:
        dx, gap = self._pipe(state, self._shown(state))
        return {"velocity": state.velocity, "bird_y": state.y, "pipe_dx": dx, "gap_y": gap}

    def sense(self, state: State) -> dict[str, Lanes]:
        dx, gap = self._pipe(state, self._passed(state))
        return {"below_gap": (state.y - gap) / 128, "velocity": state.velocity / 16, "dx": dx / 128}

    def visible(self, state: State) -> dict[str, Visible]:
        dx, gap = self._pipe(state, self._shown(state))
        bird_y = Visible(state.y, 0, HEIGHT, HEIGHT // BIN)
        if self.sight == "original":
            pipe_dx, gap_y = Visible(dx, 0, WIDTH, 64), Visible(gap, 0, HEIGHT, 32, random=True)
        else:
            behind = self.pipe_width + BIRD_HALF
            ahead = max(WIDTH - BIRD_X, self.pipe_spacing - behind)
            pipe_dx = _in_bins(dx, BIN / 2 - behind, ahead + BIN / 2)
            highest, lowest = self._gap_range
            gap_y = _in_bins(gap, highest // BIN * BIN, lowest, random=True)
        return {"bird_y": bird_y, "pipe_dx": pipe_dx, "gap_y": gap_y}

    def bot(self, frame: Frame, before: Frame) -> dict[str, Number]:
        return {"flap": where(frame["bird_y"] > frame["gap_y"] - 8, 1.0, -1.0)}

    def collides(self, frame: Frame) -> Lanes:
        return self._hits(frame["bird_y"], frame["pipe_dx"], frame["gap_y"])

    def view(self, state: State) -> View:
        return View(left=0, top=0, right=WIDTH, bottom=HEIGHT)

    def draw(self, state: State) -> list[Shape]:
        passed = self._passed(state)
        pipes = [
            shape
            for index in (
                passed + ahead for ahead in range(-1, ceil(WIDTH / self.pipe_spacing) + 1)
            )
            for shape in self._pipe_shapes(*self._pipe(state, index), where(index >= 0, 1.0, 0.0))
        ]
        count = Label((WIDTH / 2, 40), "{}", passed, size=36, fill="#22343c", layer=SCENERY)
        return [*_skyline(), *pipes, count, *_bird(state.y)]

    def draw_visible(self, frame: Frame) -> list[Shape]:
        """The next pipe is a column of mist, since its gap has not been dreamed yet."""
        left = BIRD_X + frame["pipe_dx"] + self.pipe_spacing
        mist = Box((left, 0), (left + self.pipe_width, HEIGHT), "white", opacity=0.5, layer=SCENERY)
        pipe = self._pipe_shapes(frame["pipe_dx"], frame["gap_y"], 1.0)
        return [*_skyline(), mist, *pipe, *_bird(frame["bird_y"])]

    def gap(self, course: Seed, index: Lanes) -> Lanes:
        """The height of the middle of a pipe's gap."""
        return course.at(index).uniform(*self._gap_range)

    @property
    def _gap_range(self) -> tuple[float, float]:
        edge = self.gap_height / 2 + _GAP_MARGIN
        return edge, HEIGHT - edge

    def _pipe(self, state: State, index: Lanes) -> tuple[Lanes, Lanes]:
        """From the bird's middle to the pipe's left edge, and its gap."""
        dx = WIDTH - BIRD_X + index * self.pipe_spacing - state.scroll
        return dx, self.gap(state.course, index)

    def _passed(self, state: State) -> Lanes:
        """The pipes that are behind the bird's tail. The next is the only one that can kill."""
        beyond = state.scroll + (BIRD_X - BIRD_HALF - WIDTH - self.pipe_width)
        return maximum(floor(beyond / self.pipe_spacing) + 1, 0.0)

    def _shown(self, state: State) -> Lanes:
        if self.sight == "signed":
            return self._passed(state)
        # The original moves on once a pipe is behind the bird's middle, where it can still kill.
        short = WIDTH + self.pipe_width - BIRD_X - state.scroll
        return maximum(0.0 - floor(short / self.pipe_spacing), 0.0)

    def _hits(self, y: Lanes, dx: Lanes, gap: Lanes) -> Lanes:
        in_column = (dx < BIRD_HALF) & (dx + self.pipe_width > -BIRD_HALF)
        off_gap = abs(y - gap) > self.gap_height / 2 - BIRD_HALF
        return (y <= BIRD_HALF) | (y >= HEIGHT - BIRD_HALF) | (in_column & off_gap)

    def _pipe_shapes(self, dx: Lanes, gap: Lanes, opacity: Number) -> list[Shape]:
        left, right = BIRD_X + dx, BIRD_X + dx + self.pipe_width
        return [
            Box((left, lip), (right, far), colour, opacity=opacity, layer=SCENERY)
            for side, edge in ((-1, 0), (1, HEIGHT))
            for lip in [gap + side * self.gap_height / 2]
            for far, colour in ((edge, "#58a55c"), (lip + side * 14, "#3c7f48"))
        ]


def _in_bins(value: Lanes, low: float, high: float, *, random: bool = False) -> Visible:
    bins = ceil((high - low) / BIN)
    return Visible(value, low, low + bins * BIN, bins, random)


def _skyline() -> list[Shape]:
    hills = ((30, 560, 110), (160, 590, 130), (280, 555, 115))
    return [Circle((x, y), radius, "#b9dcd9", layer=SCENERY) for x, y, radius in hills]


def _bird(y: Lanes) -> list[Shape]:
    x = BIRD_X
    return [
        Polygon((x + 9, y - 2), (x + 19, y + 2), (x + 9, y + 6), fill="#d55e00"),
        Circle((x, y), BIRD_HALF + 1, "#7a5200"),
        Circle((x, y), BIRD_HALF - 0.5, "#f5c433"),
        Polygon((x - 10, y - 1), (x + 1, y + 1), (x - 7, y + 7), fill="#d99a12"),
        Circle((x + 5, y - 4), 3.6, "white"),
        Circle((x + 6, y - 4), 1.7, "#22343c"),
    ]
