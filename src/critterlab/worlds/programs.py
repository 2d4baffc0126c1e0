"""A world as kernel programs. Training, replays and the page all run these, and nothing else.

Every program takes (the rows it writes, the world's live settings, then what it reads).
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from critterlab import kernel
from critterlab.kernel import FLOAT, WHOLE, Access, Lanes, Layout, Memory, Number, Program, Seed
from critterlab.worlds.brain import Sizes, think
from critterlab.worlds.world import BROKEN, LASTED, Action, AnyControlled, AnyWorld, Controlled

RUNNING = "running"
_ONE_INPUT = (Access.UPDATE, Access.TABLE, Access.READ)

Readout = Callable[[Any, Any], Mapping[str, Number]]  # (world, state) -> numbers by name


class Episode(NamedTuple):
    """One row of words. The ending comes first, since any but 0 halts the lane."""

    ending: Lanes  # an index into `Programs.endings`
    steps: Lanes
    state: Any


class Programs:
    def __init__(self, world: AnyWorld) -> None:
        self.world = world
        # Worlds that differ only in live settings share their compiled code.
        self.identity = type(world), world.model_dump_json(exclude=set(world.live_settings()))
        values = [getattr(world, name) for name in world.live_settings()]
        self.parameters = np.array(values, np.float32)
        start = self._start(self._with_live(map(kernel.constant, values)), kernel.whole(0))
        self.layout = Layout(start)
        self.actions = world.actions() if isinstance(world, Controlled) else ()
        self.endings = (RUNNING, LASTED, BROKEN, *self.example(_ended))

    def example(self, read: Callable[[Any, Any], Any]) -> Any:
        """What `read` gives at the start of course 0: for learning names and counts."""
        world = self._with_live(map(kernel.constant, self.parameters))
        start = self.layout.flatten(self._start(world, kernel.whole(0)))
        return read(world, self.layout.build(start).state)

    def begin(self) -> Program:
        """Course seeds -> episodes."""

        def body(episode: Memory, parameters: Memory, course: Memory) -> None:
            episode.pack(self.layout, self._start(self._live(parameters), course.read(0, WHOLE)))

        return Program(body, _ONE_INPUT)

    def advance(self, sizes: Sizes) -> Program:
        """Brains' weights -> episodes, stepped."""

        def body(episode: Memory, parameters: Memory, weights: Memory) -> None:
            world: AnyControlled = self._live(parameters)
            before = episode.unpack(self.layout)
            senses = _floats(world.sense(kernel.copied(before.state)).values())
            outputs = think(sizes, weights, senses)[-1]
            episode.pack(self.layout, self._step(world, before, outputs, senses + outputs))

        return Program(body, _ONE_INPUT, halts=True)

    def act(self) -> Program:
        """Actions from a bot or Gymnasium -> episodes, stepped."""

        def body(episode: Memory, parameters: Memory, given: Memory) -> None:
            actions = given.window(0, [FLOAT] * len(self.actions))
            self._obey(self._live(parameters), episode, actions)

        return Program(body, _ONE_INPUT, halts=True)

    def play(self) -> Program:
        """The controls that a person holds, as 0 or 1 -> episodes, stepped."""

        def body(episode: Memory, parameters: Memory, given: Memory) -> None:
            world: AnyControlled = self._live(parameters)
            held = {name: given[place] > 0 for place, name in enumerate(world.keys())}
            wanted = world.steer(episode.unpack(self.layout).state, held)
            self._obey(world, episode, _floats(wanted[name] for name in self.actions))

        return Program(body, _ONE_INPUT, halts=True)

    def readout(self, read: Readout) -> Program:
        """Episodes -> the numbers that `read` gives, as floats."""

        def body(out: Memory, parameters: Memory, episode: Memory) -> None:
            numbers = read(self._live(parameters), episode.unpack(self.layout).state)
            out.write(0, _floats(numbers.values()))

        return Program(body, _ONE_INPUT)

    def digest(self) -> Program:
        """Episodes -> one word that stands for the whole of each."""

        def body(out: Memory, _parameters: Memory, episode: Memory) -> None:
            out[0] = kernel.digest(episode.window(0, self.layout.kinds.values()))

        return Program(body, _ONE_INPUT)

    def mind(self, sizes: Sizes) -> Program:
        """Episodes and weights -> every neuron's activation, from the senses to the outputs."""

        def body(out: Memory, parameters: Memory, episode: Memory, weights: Memory) -> None:
            state = episode.unpack(self.layout).state
            senses = _floats(self._live(parameters).sense(state).values())
            out.write(0, senses + [n for layer in think(sizes, weights, senses) for n in layer])

        return Program(body, (*_ONE_INPUT, Access.READ))

    @staticmethod
    def _start(world: AnyWorld, course: Lanes) -> Episode:
        return Episode(kernel.whole(0), kernel.whole(0), world.reset(Seed(course)))

    def _obey(self, world: AnyWorld, episode: Memory, actions: list[Lanes]) -> None:
        clipped = [kernel.clip(action, -1.0, 1.0) for action in actions]
        episode.pack(self.layout, self._step(world, episode.unpack(self.layout), clipped, actions))

    def _step(
        self, world: AnyWorld, before: Episode, actions: list[Lanes], must_be_finite: list[Lanes]
    ) -> Episode:
        state = world.step(before.state, Action(zip(self.actions, actions, strict=True)))
        steps = before.steps + 1
        ways = {
            BROKEN: ~kernel.is_finite(sum(must_be_finite)),
            **_ended(world, kernel.copied(state)),
            LASTED: steps >= world.steps,
        }
        ending = kernel.whole(0)
        for name, holds in reversed(ways.items()):
            ending = kernel.where(holds, self.endings.index(name), ending)
        return Episode(ending, steps, state)

    def _live(self, parameters: Memory) -> Any:
        return self._with_live(parameters.window(0, [FLOAT] * len(self.parameters)))

    def _with_live(self, values: Iterable[Lanes]) -> Any:
        return with_live(self.world, values)


def with_live(world: AnyWorld, values: Iterable[Lanes]) -> Any:
    """The world, with lane values in place of its live settings."""
    live = {
        name: value != 0 if isinstance(getattr(world, name), bool) else value
        for name, value in zip(world.live_settings(), values, strict=True)
    }
    return world.model_copy(update=live)


def _ended(world: AnyWorld, state: Any) -> dict[str, Lanes]:
    return world.ended(state) if isinstance(world, Controlled) else {}


def _floats(numbers: Iterable[Number]) -> list[Lanes]:
    return [kernel.real(number) for number in numbers]
