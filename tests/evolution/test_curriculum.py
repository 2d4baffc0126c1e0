import numpy as np
import pytest

import critterlab
from critterlab import CritterlabError
from critterlab.evolution.selection import validate
from critterlab.lab.experiment import Experiment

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


def test_a_setting_given_later_overrules_an_inherited_lesson():
    def lessons(**settings):
        plan = Experiment.load("frog").for_evolution(settings).plan
        return [lesson.world for lesson in plan.curriculum]

    assert "scoring" in lessons()[0]
    assert "scoring" not in lessons(scoring="distance")[0]
    assert lessons(curriculum=[{"until": 2, "world": {"steps": 9}}], steps=50) == [{"steps": 9}]
