import json
import subprocess
import sys
from pathlib import Path

import pytest

import critterlab
from critterlab.settings import shipped

PUBLISHED = Path(__file__).parents[1] / "data/flappy_published_brain.json"


def test_json_is_one_object_with_the_promised_keys(cli):
    evolved = json.loads(
        cli("evolve", "frog-e5", "--set", "generations=2", "--out", "run", "--json").stdout
    )
    assert {"sha256", "generation"} <= evolved["champion"].keys()
    assert evolved["steps"] > 0
    assert evolved["seconds"] > 0
    evaluated = json.loads(cli("evaluate", "run", "--json").stdout)
    assert {"courses", "score", "completion_rate", "distance"} <= evolved["holdout"].keys()
    assert evolved["holdout"].items() <= evaluated.items()


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from critterlab.cli import application; application(); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"numpy", "pydantic", "llvmlite", "torch", "altair"}


@pytest.mark.parametrize("name", shipped("experiments"))
def test_list_explains_every_setting(cli, name):
    assert name in cli("list").stdout
    rows = json.loads(cli("list", name, "--json").stdout)["settings"]
    assert [row["key"] for row in rows if not row["meaning"]] == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evolve forg", "Did you mean 'frog'?"),
        ("evolve nowhere.toml", "nowhere.toml cannot be read"),
        ("evolve frog --set generatoins=5", "Did you mean 'generations'?"),
        ("evolve frog --set world.gravty=5", "Did you mean 'world.gravity'?"),
        ("evolve frog --set generations", "KEY=VALUE"),
        (
            "evolve frog --set generations=many",
            "generations is 'many', but must be a whole number.",
        ),
        ("evolve frog --set population=99999999", "must be at most 1000000"),
        ("evolve frog --set gravity=nan", "world.gravity is nan, but must be a finite number."),
        ("evolve frog --set scoring=fast", "must be 'distance', 'survival'"),
        (
            "evolve frog --set body.joints.knee.torque=-30",
            "joints.knee.torque is -30, but must be at least 0.000000001.",
        ),
        ("evolve frog --set strategy=cma", "separable_cma"),
        ("evolve frog --set strategy=annealing", "There is no strategy 'annealing'"),
        ("evolve frog-e5 --set population=3", "above strategy.elites"),
        ("evolve frog --threads 0", "threads is 0"),
        ("evolve frog --seed -1", "seed is -1, but must be at least 0."),
        ("evaluate .", "is not a run"),
        ("evaluate BRAIN", "--world"),
        (
            "evaluate BRAIN --world frog",
            "has 9 inputs and 1 outputs, but this world needs 21 and 6",
        ),
        ("evaluate BRAIN --world flappy --set rays=9", "needs 11 and 1"),
        ("evaluate BRAIN --world flappy --courses 0", "courses is 0"),
        ("evaluate BRAIN --world flappy --course-seed -1", "course seed is -1"),
        ("publish missing", "does not exist"),
        ("show", "There is no run"),
        ("demo toad", "There is no chapter 'toad'"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing_behind(cli, line, message):
    result = cli(*(PUBLISHED if word == "BRAIN" else word for word in line.split()))
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("generations = ", "mine.toml is not valid TOML"),
        ("generations = 5", "world.name is missing"),
        ('extends = "mine.toml"', "never ends"),
        (
            'extends = "frog"\npopulaton = 5',
            "mine.toml: it has no setting 'populaton'. Did you mean 'population'?",
        ),
        (
            'extends = "frog"\n[world]\nfriction = -1',
            "mine.toml: world.friction is -1, but must be at least 0.",
        ),
        ('world = "walker"', "world must be a table"),
        ('[world]\nname = "wlaker"', "Did you mean 'walker'?"),
    ],
)
def test_a_bad_experiment_file_is_explained(cli, text, message):
    Path("mine.toml").write_text(text)
    result = cli("evolve", "mine.toml")
    assert result.returncode == 2
    assert message in result.stderr


def test_an_experiment_typed_loosely_on_windows_equals_a_clean_one():
    Path("clean.toml").write_text(
        'extends = "frog-e5"\n[world]\nstall_seconds = 3\nscoring = "penalty"'
    )
    loose = 'Extends = "Frog-E5"\r\n\r\n[World]\r\nStall-Seconds = "3"\r\nscoring = "Penalty"\r\n'
    Path("loose.TOML").write_bytes(loose.encode("utf-8-sig"))
    assert critterlab.list("loose.TOML").as_json() == critterlab.list("clean.toml").as_json()
