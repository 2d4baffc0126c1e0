from pathlib import Path

import critterlab

PUBLISHED = Path(__file__).parents[1] / "data/flappy_published_brain.json"


def test_changed_rules_are_shown_beside_the_original(frog_run):
    result = critterlab.evaluate(frog_run, settings={"gravity": 20})
    assert result["original"]["score"] == frog_run["holdout"]["score"] != result["score"]
    assert "unchanged" in str(result)


def test_brains_of_different_shapes_are_ranked_on_the_same_courses(flappy_run):
    alone = [
        critterlab.evaluate(each, world="flappy", courses=40) for each in (flappy_run, PUBLISHED)
    ]
    together = critterlab.evaluate(flappy_run, PUBLISHED, world="flappy", courses=40)
    expected = sorted(((each["score"], each["name"]) for each in alone), reverse=True)
    assert [(row["score"], row["name"]) for row in together["ranking"]] == expected


def test_the_course_seed_is_an_offset():
    def total(courses, offset):
        return (
            courses
            * critterlab.evaluate(PUBLISHED, world="flappy", courses=courses, course_seed=offset)[
                "steps"
            ]
        )

    assert total(8, 0) == total(4, 0) + total(4, 4)


def test_every_crash_is_charted():
    result = critterlab.evaluate(PUBLISHED, world="flappy", courses=200, chart="crashes.svg")
    assert sum(stretch["failures"] for stretch in result["failures"]) == round(
        200 * result["crashed"]
    )
    assert "#" in str(result)
    assert Path("crashes.svg").read_text().count("failures: ") >= len(result["failures"])
