"""A wheel and a git URL, each installed outside the checkout, do the main job."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def repository(tmp_path):
    """The checkout as it is now, with nothing built, in a git repository of its own."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *step, cwd=copy)
    return copy


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_evolves_and_publishes(repository, tmp_path, visit, way):
    source = f"git+{repository.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", repository)
        (source,) = Path("dist").glob("*.whl")
        assert "critterlab/site/static/notices.txt" in zipfile.ZipFile(source).namelist()
    run(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", "installed", source)
    shutil.rmtree(repository, ignore_errors=True)

    def python(*arguments):
        return run(
            sys.executable, *arguments, env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
        )

    assert "installed" in Path(python("-c", "import critterlab; print(critterlab.__file__)")).parts
    python("-m", "critterlab", "evolve", "frog-e5", "--set", "generations=5", "--out", "run")
    python("-m", "critterlab", "publish", "run", "--out", "site")
    assert visit(Path("site")).locator("[data-parity]").get_attribute("data-parity") == "match"
