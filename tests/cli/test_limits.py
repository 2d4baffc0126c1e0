"""Input past a stated limit is refused before it can use much memory or time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "data/format-1"
CAPPED = """
from resource import *
setrlimit(RLIMIT_DATA, (1_000_000_000,) * 2)
setrlimit(RLIMIT_CPU, (30, 30))
from critterlab.cli import main
main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory.")
@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("evolve frog --set population=1000000", "200,000,000"),
        ("evolve frog --set courses=100000", "10,000,000"),
        ("evolve frog --set generations=1000001", "1000000"),
        ("evolve frog --set steps=1000001", "1000000"),
        ("evolve frog --set hidden=[100000,100000]", "512"),
        ("evolve huge.toml", "20,000,000"),
        ("evolve centipede.toml", "64"),
        ("evaluate STORED/evolution --courses 1000000000", "10,000,000"),
        ("evaluate huge.json --world frog", "20,000,000"),
        ("evaluate STORED/dream --courses 10000000", "250,000 episodes"),
        ("evaluate STORED/flock --courses 10000000", "500,000,000"),
        ("simulate flock --set birds=1000000", "20000"),
        ("simulate flock --set birds=20000 --ticks 1000000", "500,000,000"),
        ("simulate flock --start huge.csv", "20,000,000"),
        ("learn arcade --set batch=100000000", "65536"),
        ("learn flock --set birds=20000", "200"),
        ("study frog --seeds 1000000", "1000"),
        ("study grid.toml", "200"),
    ],
)
def test_it_is_refused_under_a_memory_cap(line, limit):
    for kind in ("toml", "json", "csv"):
        with Path(f"huge.{kind}").open("wb") as file:
            file.truncate(3_000_000_000)
    part = "[parts.p{}]\nmass = 1\ninertia = 1\ncentre = [0, 0]\n"
    Path("centipede.toml").write_text("[joints]\n" + "".join(map(part.format, range(1000))))
    axes = "".join(f"{key} = {[*range(1, 101)]}\n" for key in ("gravity", "friction", "clock"))
    Path("grid.toml").write_text(f'experiment = "frog"\n[grid]\n{axes}')
    before = set(Path().iterdir())

    arguments = [word.replace("STORED", str(STORED)) for word in line.split()]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each has buffers of its own
    command = [sys.executable, "-c", CAPPED, *arguments]
    result = subprocess.run(command, env=one_thread, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert limit in result.stderr
    assert set(Path().iterdir()) == before
