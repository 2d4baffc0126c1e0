"""A user's world, tried for a few steps on NumPy, so that mistakes are told before any run starts.

Here `print` shows numbers and `breakpoint()` works, with one lane for each of a few courses.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from critterlab.errors import CritterlabError, LaneError, suggestion
from critterlab.kernel import Lanes, Layout, Seed, constant, copied, digest, from_array, real
from critterlab.scripts.chance import USE_THE_SEED
from critterlab.scripts.pointing import at, pointing
from critterlab.worlds.brain import MAX_NEURONS
from critterlab.worlds.courses import Split
from critterlab.worlds.dreamable import Dreamable, Visible
from critterlab.worlds.programs import RUNNING, with_live
from critterlab.worlds.scene import Scene
from critterlab.worlds.shapes import Shape
from critterlab.worlds.world import BROKEN, LASTED, MAX_STEPS, Action, AnyControlled

_COURSES, _STEPS = 6, 3
_TAKEN = (RUNNING, LASTED, BROKEN, "steps", "score", "completed", "courses", "completion_rate")
_passed: set[tuple[type, str]] = set()


def rehearse(world: AnyControlled) -> None:
    if (key := (type(world), world.model_dump_json())) not in _passed:
        _Rehearsal(world).run()
        _passed.add(key)


class _Rehearsal:
    def __init__(self, world: AnyControlled) -> None:
        live = (real(getattr(world, name)) for name in world.live_settings())
        self.plain, self.world = world, with_live(world, live)

    def run(self) -> None:
        if not (isinstance(self.plain.steps, int) and 1 <= self.plain.steps <= MAX_STEPS):
            raise CritterlabError(
                f"world.steps is {self.plain.steps}, but must be from 1 to {MAX_STEPS:,}."
            )
        with pointing():
            courses = from_array(Split.TRAINING.courses(_COURSES))
            state = self._twice("reset", lambda: self.world.reset(Seed(courses)))
            layout, actions = Layout(state), self._actions()
            state = layout.build(layout.flatten(state))
            self._picture(state)
            self._score(state)
            random, alive = np.random.default_rng(0), np.full(_COURSES, True)
            for step in range(_STEPS):
                self._senses(state, alive, step)
                outputs = random.uniform(-1, 1, (len(actions), _COURSES)).astype(np.float32)
                action = Action(zip(actions, map(from_array, outputs), strict=True))
                state = self._step(layout, state, action)
                for holds in self._numbers("ended", state).values():
                    alive &= ~holds.numpy()

    def _step(self, layout: Layout[Any], state: Any, action: Action) -> Any:
        after = self._twice("step", lambda: self.world.step(copied(state), action))
        try:
            return layout.build(layout.flatten(after))
        except LaneError as error:
            self._blame("step", f"{error} Return a state with the parts that `reset` gave it.")

    def _twice(self, method: str, call: Callable[[], Any]) -> Any:
        states = call(), call()
        if states[0] is None:
            self._blame(method, f"`{method}` must return the state, but returns nothing.")
        try:
            first, second = (digest(Layout(each).flatten(each)).numpy() for each in states)
        except LaneError as error:
            self._blame(method, f"{error} A state is numbers, in named tuples, lists and dicts.")
        if not np.array_equal(first, second):
            self._blame(method, f"`{method}` gives another result each time. {USE_THE_SEED}", "def")
        return states[0]

    def _actions(self) -> tuple[str, ...]:
        names = self.world.actions()
        listed = isinstance(names, tuple | list) and all(isinstance(each, str) for each in names)
        if not (listed and 1 <= len(set(names)) == len(names) <= MAX_NEURONS):
            self._blame(
                "actions",
                f"`actions` gives {names!r}, but must give 1 to {MAX_NEURONS} different names, "
                'as in ("left", "right"). One name needs a comma: ("burn",).',
            )
        return tuple(names)

    def _senses(self, state: Any, alive: Any, step: int) -> None:
        if isinstance(self.world, Dreamable):
            fields = self.world.visible(copied(state))
            if not (isinstance(fields, Mapping) and _are(Visible, fields.values())):
                self._blame("visible", 'Return a dict, as in {"x": Visible(state.x, 0, 10)}.')
        if not (senses := self._numbers("sense", state)):
            self._blame("sense", "A brain needs at least one sense.")
        for name, sense in senses.items():
            values = np.broadcast_to(real(sense).numpy(), _COURSES)[alive]
            if len(wrong := values[~np.isfinite(values)]):
                self._blame(
                    "sense",
                    f"The sense '{name}' is {wrong[0]} after {step} steps, but must be finite. "
                    "Here or in the state that it reads, write x / maximum(y, 1e-6) for x / y, "
                    "sqrt(maximum(x, 0)) for sqrt(x), and log(maximum(x, 1e-6)) for log(x).",
                    name,
                )

    def _picture(self, state: Any) -> None:
        shapes = self.world.draw(copied(state))
        if not (isinstance(shapes, list | tuple) and _are(Shape, shapes)):
            self._blame("draw", "Return one list of shapes, as in [Circle((x, y), 0.5)].")
        try:
            Scene.of_shapes(self.world.background, shapes)
            for shape in shapes:
                list(map(constant, shape.numbers))
        except CritterlabError as error:
            self._blame("draw", str(error))
        self.world.view(copied(state))

    def _score(self, state: Any) -> None:
        self._numbers("variables", state)
        measures, endings = self._numbers("measures", state), self._numbers("ended", state)
        for name, holds in endings.items():
            if holds.numpy().dtype != bool:
                self._blame("ended", f"'{name}' must be a condition, such as x < 0.", name)
        for method, names, taken in (("ended", endings, ()), ("measures", measures, endings)):
            if clash := next((name for name in names if name in (*_TAKEN, *taken)), None):
                self._blame(method, f"The name '{clash}' is taken. Choose another.", clash)
        known = [*measures, *endings, "steps", "completed", LASTED, BROKEN]
        self._require_among("headline", self.world.headline[:1], known)
        self._require_among("successes", self.world.successes, [*endings, LASTED])
        scores = self.plain.score(_Measures({name: np.ones((2, 3)) for name in known}))
        if np.shape(scores) != (2, 3):
            self._blame("score", "Return an array with one score for each episode: do not sum it.")

    def _require_among(self, attribute: str, names: Any, known: list[str]) -> None:
        if isinstance(names, str):
            example = '("distance", "m")' if attribute == "headline" else '("landed",)'
            self._blame(attribute, f"`{attribute}` must be a tuple, as in {example}.", attribute)
        if wrong := next((name for name in names if name not in known), None):
            self._blame(attribute, f"There is no '{wrong}'. {suggestion(wrong, known)}", attribute)

    def _numbers(self, method: str, state: Any) -> dict[str, Lanes]:
        found = getattr(self.world, method)(copied(state))
        if not (isinstance(found, Mapping) and _are(str, found)):
            self._blame(method, f'`{method}` must return a dict, as in {{"name": value}}.')
        try:
            return {name: constant(value) for name, value in found.items()}
        except LaneError as error:
            self._blame(method, f"{error} Give each number a name of its own.")

    def _blame(self, member: str, problem: str, word: str = "return") -> NoReturn:
        """Point at the last line that has `word`, in the method or else in the class."""
        kind = type(self.plain)
        owner = vars(kind).get(member) if inspect.isfunction(vars(kind).get(member)) else kind
        lines, first = inspect.getsourcelines(owner)  # type: ignore[arg-type]
        quoted = [n for n, line in enumerate(lines) if f'"{word}"' in line.replace("'", '"')]
        bare = [n for n, line in enumerate(lines) if re.search(rf"\b{re.escape(word)}\b", line)]
        raise at(inspect.getfile(kind), first + (quoted or bare or [0])[-1], problem)


class _Measures(dict[str, Any]):
    def __missing__(self, name: str) -> NoReturn:
        raise CritterlabError(f"There is no measure '{name}'. {suggestion(name, self)}")


def _are(kind: type, things: Any) -> bool:
    return all(isinstance(each, kind) for each in things)
