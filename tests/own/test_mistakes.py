"""What newcomers write. Each is told at its own line, with what to write instead."""

from pathlib import Path

import pytest

import critterlab
from critterlab import CritterlabError

BURN = "burning = where(action.burn > 0, 1.0, 0.0)"
SPEED = '"speed": state.speed / 5'
IMPORTS = "import math\nimport random\nimport time\nimport numpy as np\nfrom typing import"

MISTAKES = [
    (BURN, "burning = 1.0 if action.burn > 0 else 0.0", "where(condition, a, b)"),
    (BURN, "burning = (action.burn > 0) and (state.speed < 3)", "&, |, ~"),
    (BURN, "burning = action.burn > 0 & state.speed", "brackets"),
    (BURN, "burning = math.sin(action.burn)", "write sin(x)"),
    (BURN, "burning = 2 * np.sin(action.burn)", "write sin(x)"),
    (BURN, "burning = np.arctan2(action.burn, 1)", "write atan2(y, x)"),
    (BURN, "burning = np.where(action.burn > 0, 1, 0)", "write where(condition, a, b)"),
    (BURN, "burning = np.clip(action.burn, 0, 1)", "write clip(x, low, high)"),
    (BURN, "burning = np.sinh(action.burn)", "critterlab's own maths"),
    (BURN, "burning = max(action.burn, 0)", "write maximum(a, b)"),
    (BURN, "burning = round(action.burn)", "floor(x + 0.5)"),
    (BURN, "burning = [0, 1][action.burn > 0]", "index a list"),
    (BURN, "burning = action.burn**0.5", "sqrt(x)"),
    (BURN, "burning = action.brun", "Did you mean 'burn'?"),
    (BURN, "burning = where(random.random() < 0.001, 1.0, 0.0)", "seed.uniform"),
    (BURN, "burning = np.random.rand()", "seed.uniform"),
    (BURN, "burning = np.random.default_rng().normal()", "seed.uniform"),
    (BURN, "burning = state.speed = 0.0", "_replace"),
    (BURN, "burning = self.thrust = 0.0", "Keep what changes in the state"),
    (BURN, "burning = wher(action.burn > 0, 1.0, 0.0)", "NameError"),
    (BURN, "burning = = 1", "not valid Python"),
    (SPEED, '"speed": state.height / state.speed', "'speed' is inf after 0 steps"),
    (SPEED, '"speed": (state.speed, state.fuel)', "a name of its own"),
    ('return ("burn",)', 'return ("burn")', "needs a comma"),
    ("fuel_cost: float = 0.1", "fuel_cost: float", "needs a default"),
    ('* measures["fuel"]', '* measures["feul"]', "Did you mean 'fuel'?"),
    ('headline = ("close"', 'headline = ("clos"', "Did you mean 'close'?"),
    ('{"close": state.close,', '{"close": state.close, "score": 1,', "'score' is taken"),
    ("(state.height < 0) | (state.height > CEILING)", "state.height + 1", "a condition"),
]


def refusal(path):
    with pytest.raises(CritterlabError) as refused:
        critterlab.evolve(path, quiet=True)
    assert not Path("runs").exists()
    return str(refused.value)


@pytest.mark.parametrize(("right", "wrong", "advice"), MISTAKES)
def test_a_mistake_is_told_at_its_line(hover, right, wrong, advice):
    path = hover("from typing import", IMPORTS, right, wrong)
    lines = path.read_text(encoding="utf-8").splitlines()
    culprit = "class Hover" if advice == "needs a default" else wrong
    number, line = next((n, line) for n, line in enumerate(lines, 1) if culprit in line)
    message = refusal(path)
    assert message.startswith(f"hover.py, line {number}:\n    {line.strip()}\n")
    assert advice in message


@pytest.mark.parametrize(
    ("right", "wrong", "shown", "advice"),
    [
        ("speed=speed,", "speed=[speed, speed],", "return state._replace(", "keep its shape"),
        ("return state._replace(", "state._replace(", "def step", "returns nothing"),
        (BURN, "burning = time.perf_counter_ns() % 10**6", "def step", "another result each time"),
        ("def actions", "def acts", "class Hover", "these methods too: actions"),
        ("fuel_cost: float =", "fuel_cost =", "class Hover", "needs a type"),
        ('fill="teal"', 'fill="tael"', "return picture(", "must be a colour"),
    ],
)
def test_a_mistake_of_a_whole_method_is_told_there(hover, right, wrong, shown, advice):
    message = refusal(hover("from typing import", IMPORTS, right, wrong))
    assert message.splitlines()[1].strip().startswith(shown)
    assert advice in message


def test_the_command_gives_no_traceback_even_for_a_late_mistake(hover, cli):
    hover(
        'return measures["close"]',
        'assert measures["close"].size < 9\n        return measures["close"]',
    )
    result = cli("evolve", "hover.py")
    assert result.returncode == 2
    assert "error: hover.py, line" in result.stderr


def test_a_file_must_hold_one_world_and_stand_alone(hover):
    Path("empty.py").write_text("x = 1")
    assert "defines none" in refusal("empty.py")
    assert "cannot be read" in refusal("absent.py")
    assert "cannot import empty.py" in refusal(hover("DT =", "import empty\nDT ="))


def test_print_shows_numbers_and_seeded_scenery_is_allowed(hover, capsys):
    scenery = "import numpy as np\nCEILING = 10 + 0 * np.random.default_rng(1).random()"
    critterlab.list(hover("CEILING = 10", scenery, BURN, f"{BURN}; print(state.speed)"))
    assert capsys.readouterr().out.startswith("Lanes(0.0)")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("[joints.hip]", "[parts.tail]\nmass=1\ninertia=1\ncentre=[0,0]\n[joints.hip]", "'tail'"),
        ('parent = "torso"', 'parent = "foot"', "loop of joints through thigh, foot, shin"),
        ("mass = 0.8", "mass = 0", "parts.shin.mass is 0"),
    ],
)
def test_a_body_that_cannot_stand_is_refused_by_name(examples, right, wrong, cause):
    Path("body.toml").write_text((examples / "biped.toml").read_text().replace(right, wrong))
    assert cause in refusal("body.toml")
