import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from critterlab.errors import CritterlabError
from critterlab.worlds import readouts
from critterlab.worlds.brain import Brain, weight_count
from critterlab.worlds.flappy import Flappy
from critterlab.worlds.simulation import Simulation


def some_brain(sizes):
    return Brain(sizes, np.random.default_rng(0).normal(0, 0.4, weight_count(sizes)).astype("f4"))


@settings(max_examples=6)
@given(st.lists(st.integers(1, 40), max_size=3))
def test_a_brain_of_any_shape_computes_its_matrices(hidden):
    simulation = Simulation(Flappy())
    brain, episode = (
        some_brain(simulation.brain_sizes(tuple(hidden))),
        simulation.begin(np.uint32([4])),
    )
    layers = [simulation.reader(readouts.senses, episode)()[0].astype(np.float64)]
    for weights, bias in brain.layers():
        layers.append(np.tanh(weights @ layers[-1] + bias))
    np.testing.assert_allclose(
        simulation.activations(episode, brain)[0], np.concatenate(layers), atol=1e-5
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_brain_file_keeps_every_bit(tmp_path, encoding):
    brain, path = some_brain((3, 4, 2)), tmp_path / "brain.json"
    path.write_text(
        json.dumps(brain.as_json() | {"note": "mine"}, indent=2), encoding, newline="\r\n"
    )
    assert (Brain.read(path).sizes, Brain.read(path).sha256) == (brain.sizes, brain.sha256)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not valid JSON"),
        ("[1]", "must be a table"),
        ("{}", "layers is missing"),
        (
            '{"layers": [{"weights": [[1, 2], [3]], "bias": [0, 0]}]}',
            "weights.1 has 1 numbers, but must have 2",
        ),
        ('{"layers": [{"weights": [[1]], "bias": []}]}', "bias has 0 numbers, but must have 1"),
        ('{"layers": [{"weights": [[NaN]], "bias": [0]}]}', "finite"),
        ('{"layers": [{"weights": [[1e300]], "bias": [0]}]}', "too large"),
        ('{"activation": "relu", "layers": [{"weights": [[1]], "bias": [0]}]}', "'tanh'"),
    ],
)
def test_a_bad_brain_file_is_explained(tmp_path, text, message):
    (path := tmp_path / "brain.json").write_text(text)
    with pytest.raises(CritterlabError, match=rf"brain\.json.*{message}"):
        Brain.read(path)
