"""Serve runs on this machine, and follow those that are still going."""

from collections.abc import Sequence
from pathlib import Path

from critterlab.errors import CritterlabError
from critterlab.lab.publish import site_of
from critterlab.lab.run import Run, open_run
from critterlab.runs.folder import MANIFEST, RUNS
from critterlab.site.install import is_site, read_site
from critterlab.site.server import Server


def show(
    *runs: Run | str | Path, port: int = 0, browser: bool = True, wait: bool = False
) -> Server:
    """Serve runs (by default, the latest) or a published site on 127.0.0.1.

    With `wait`, this returns after Ctrl-C. Without, the server runs until it is closed.
    """
    paths = [run.path if isinstance(run, Run) else Path(run) for run in runs] or [_latest()]
    if len(paths) == 1 and is_site(paths[0]):
        server = Server(lambda: read_site(paths[0]), lambda: _stamp(paths), port)
    else:
        server = Server(
            lambda: site_of([open_run(path) for path in paths]), lambda: _stamp(paths), port
        )
    return server.present(browser=browser, wait=wait)


def _stamp(paths: Sequence[Path]) -> str:
    """Changes whenever a file is saved, since each save renames one into its folder."""
    return "-".join(str(path.stat().st_mtime_ns) if path.exists() else "" for path in paths)


def _latest() -> Path:
    if not (found := [manifest.parent for manifest in RUNS.glob(f"*/{MANIFEST}")]):
        raise CritterlabError(f"There is no run in {RUNS}. Name one, or try: critterlab demo")
    return max(found, key=lambda path: path.stat().st_mtime_ns)
