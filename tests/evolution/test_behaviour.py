import numpy as np
import pytest

import critterlab
from critterlab.evolution import behaviour
from critterlab.evolution.behaviour import Trace, audit
from critterlab.evolution.curse import Curse
from critterlab.evolution.journal import Generation
from critterlab.worlds.courses import Split


def trace(waypoints, ending="lasted", in_air=lambda t: t % 0.8 > 0.4):
    """Straight lines between (seconds, metres) waypoints."""
    times, metres = zip((0, 0), *waypoints, strict=True)
    t = np.arange(round(times[-1] * 60) + 1) / 60
    return Trace(np.interp(t, times, metres), ~in_air(t), t < 1, ending, 60, 600)


MADE_TO_BE = {
    "steady hop": [trace([(10, 25)]), trace([(2, 0.5), (10, 20)])],
    "scoot": [
        trace([(10, 9)], in_air=lambda t: t % 2 > 1.8),
        trace([(10, 9)], in_air=lambda t: np.round(t * 60) % 4 > 1),  # a rattle, half in the air
    ],
    "lunge-and-freeze": [
        trace([(2.5, 9), (10, 9.2)]),
        trace([(1, 3), (3, 3)], "stalled"),
    ],
    "dive": [trace([(1.4, 6)], "fell"), trace([(2.8, 10)], "fell")],
    "stumble": [
        trace([(8, 20)], "fell"),
        trace([(7, 20), (9, 20)], "stalled"),
        trace([(7, 20), (10, 20)]),
    ],
    "standstill": [trace([(10, 0.1)]), trace([(1, -2)], "fell")],
}


@pytest.mark.parametrize("gait", MADE_TO_BE)
def test_each_gait_is_named(gait):
    assert {each.gait for each in MADE_TO_BE[gait]} == {gait}


def test_equal_totals_do_not_hide_a_lunge():
    hop, lunge = trace([(10, 9)]), trace([(2, 9), (10, 9)])
    totals = [(each.distance[-1], each.airborne, each.flights) for each in (hop, lunge)]
    assert totals[0] == totals[1]
    assert (hop.gait, lunge.gait) == ("steady hop", "lunge-and-freeze")


def test_the_audit_gives_the_commonest_gait_and_its_middling_episode():
    found = audit([trace([(10, metres)]) for metres in (30, 10, 20)] + MADE_TO_BE["dive"])
    assert (found["gait"], found["shares"]["dive"]) == ("steady hop", 0.4)
    assert found["typical"]["distance_by_second"] == list(range(0, 21, 2))
    assert found["typical"]["flights"] == 12
    assert found["typical"]["airborne"] == pytest.approx(0.5, abs=0.03)
    assert found["typical"]["propped"] == pytest.approx(0.1, abs=0.01)


def test_traces_end_where_the_arena_says(frog_run):
    brain, courses = frog_run.champion.brain, Split.HOLDOUT.courses(12)
    measures = frog_run.arena.run(brain.weights[None], courses)
    traces = behaviour.follow(frog_run.arena.simulation, brain, courses)
    assert [each.distance[-1] for each in traces] == measures["distance"][0].tolist()
    assert [each.steps for each in traces] == measures["steps"][0].tolist()
    assert [each.airborne for each in traces] == pytest.approx(measures["airborne"][0], abs=0.02)


def test_a_real_diver_is_named_in_the_summary():
    run = critterlab.evolve("frog-e1", settings={"generations": 3}, quiet=True)
    assert run["holdout"]["fell"] > 0.9
    assert "\ndive on " in str(run)


@pytest.mark.parametrize(
    ("best", "validation", "flagged"), [(10, 5, True), (10, 9.5, False), (-2, -6, True)]
)
def test_the_winners_curse_is_judged_late_in_the_search(best, validation, flagged):
    rows = [(100, 0)] * 4 + [(best, validation), (1000, np.nan)] * 2
    generations = [
        Generation(number, {"best": high, "validation": low}, np.zeros(1), None)
        for number, (high, low) in enumerate(rows, start=1)
    ]
    assert Curse.of(generations, champion_validation=0).flagged is flagged
