"""Lint, type-check and test everything, in an environment of its own. Arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv-check"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str) -> None:
    print("$", program, *arguments, flush=True)
    path = os.pathsep.join([str(PROGRAMS), os.environ["PATH"]])
    command = [PROGRAMS / program, *arguments]
    if subprocess.run(command, cwd=ROOT, env=os.environ | {"PATH": path}, check=False).returncode:
        sys.exit(f"{program} failed.")


if __name__ == "__main__":
    venv.create(ENVIRONMENT, with_pip=True)
    run("python", "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", ".[dev]")
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("lint-imports")
    run("npm", "--prefix", "web", "run", "check")
    run("pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", *sys.argv[1:])
