import numpy as np
import pytest

import critterlab
from critterlab import CritterlabError
from critterlab.evolution.selection import validate

TINY = {"generations": 4, "population": 8, "courses": 1, "validate_every": 1}


def test_lessons_shorten_training_in_turn_and_never_validation():
    lessons = [{"until": 3, "world": {"steps": 5}}, {"until": 1, "world": {"steps": 2}}]
    run = critterlab.evolve("frog-e5", settings=TINY | {"curriculum": lessons}, quiet=True)
    spent = np.diff([0, *(row["steps"] for row in run.journal.history())])
    assert spent[:3].tolist() == [16, 40, 40]
    assert spent[3] > 200
    first = run.journal.generations[0]
    validation = validate(run.arena, run.experiment.plan, first.leader[None])
    assert first.figures["validation"] == validation[0]


@pytest.mark.parametrize(
    ("world", "message"), [({"senses": "clock"}, "one brain must fit"), ({"step": 5}, "'steps'")]
)
def test_a_bad_lesson_is_refused(world, message):
    with pytest.raises(CritterlabError, match=message):
        critterlab.evolve("frog-e5", settings={"curriculum": [{"until": 9, "world": world}]})
