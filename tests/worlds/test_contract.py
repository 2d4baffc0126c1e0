"""What holds for every shipped world in which a brain acts."""

from functools import partial

import numpy as np
import pytest
from wasm_target import BrowserKernel, WasmKernel

from critterlab.kernel import NativeKernel, NumpyKernel
from critterlab.site import pictures
from critterlab.worlds.arena import KernelArena
from critterlab.worlds.brain import weight_count
from critterlab.worlds.courses import Split
from critterlab.worlds.registry import WORLDS, world_class
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.world import Controlled

CONTROLLED = [name for name in WORLDS if issubclass(world_class(name), Controlled)]
every_world = pytest.mark.parametrize("name", CONTROLLED)

# A change here changes every stored run's replay: it needs a line in the changelog.
PINNED = {"arcade": (80, 97817307), "flappy": (400, 3666251724), "walker": (30, 1131435759)}
TARGETS = {
    "numpy": (NumpyKernel, 1),
    "scalar": (partial(NativeKernel, width=1), 1),
    "8 wide, 3 threads": (partial(NativeKernel, width=8), 3),
    "this machine, 2 threads": (NativeKernel, 2),
    "wasmtime": (WasmKernel, 1),
}


def some_brains(sizes, count):
    """From a formula, so that the pinned hashes do not depend on NumPy's generators."""
    places = np.arange(count * weight_count(sizes), dtype=np.uint64).reshape(count, -1)
    return (((places * places * 2654435761) % 1021) / 1021 - 0.5).astype(np.float32)


def assert_pinned(name, target, threads=1):
    steps, pinned = PINNED[name]
    simulation = Simulation(world_class(name)(), target, threads)
    sizes = simulation.brain_sizes((5,))
    episodes = simulation.begin(Split.TRAINING.courses(37))
    simulation.pilot(episodes, sizes, some_brains(sizes, 37))(steps)
    assert np.bitwise_xor.reduce(simulation.digests(episodes)) == pinned


@every_world
@pytest.mark.parametrize("target", TARGETS)
def test_the_pinned_hash_holds_on_every_target(name, target):
    assert_pinned(name, *TARGETS[target])


@every_world
def test_the_pinned_hash_holds_in_chromium(name, browser):
    with browser.new_page() as page:
        assert_pinned(name, partial(BrowserKernel, page=page))


@every_world
def test_an_episode_ignores_its_neighbours_and_the_threads(name, monkeypatch):
    world, courses = world_class(name)(), Split.VALIDATION.courses(5)
    arena = KernelArena(world, (5,), threads=2)
    brains = some_brains(arena.sizes, 23)
    together = arena.run(brains, courses)
    alone = KernelArena(world, (5,)).run(brains[11:12], courses[3:4])
    monkeypatch.setattr(
        "critterlab.worlds.arena._WORDS_AT_ONCE", 3 * len(arena.simulation.programs.layout)
    )
    in_pieces = arena.run(brains[::-1].copy(), courses)
    for measure, values in together.items():
        assert alone[measure][0, 0] == values[11, 3]
        np.testing.assert_array_equal(in_pieces[measure][::-1], values)


@every_world
@pytest.mark.parametrize("poison", [np.nan, np.inf])
def test_a_brain_that_is_not_finite_is_counted_as_broken(name, poison):
    arena = KernelArena(world_class(name)(), (5,))
    brains = some_brains(arena.sizes, 2)
    brains[0, 3] = poison
    measures = arena.run(brains, Split.VALIDATION.courses(2))
    assert measures["broken"].tolist() == [[1, 1], [0, 0]]
    assert np.isnan(measures["score"][0]).all()
    assert not measures["completed"][0].any()


@every_world
def test_the_picture_shows_something(name):
    simulation = Simulation(world_class(name)())
    (image,) = pictures.frames(simulation, simulation.begin(np.uint32([1])), width=200)
    assert image.width == 200
    assert len(image.getcolors(2**24)) > 20


def test_the_splits_never_overlap():
    random = np.random.default_rng(0)
    for split in Split:
        assert (
            set(split.sample(1000, random) >> 30)
            == set(split.courses(9, 2**30 - 9) >> 30)
            == {split}
        )
