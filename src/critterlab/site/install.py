"""Puts a site in a folder, touching only our own files, and never leaving half a site."""

from pathlib import Path

from critterlab.errors import CritterlabError
from critterlab.runs.files import damaged, read_json, write_bytes, write_json
from critterlab.site.build import INDEX, Files

_LEDGER = ".critterlab-site.json"
_FIX = "Publish to an empty folder."


def is_site(folder: Path) -> bool:
    return (folder / _LEDGER).is_file()


def read_site(folder: Path) -> Files:
    paths = {name: folder / name for name in _ours(folder)}
    return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}


def install(files: Files, folder: Path) -> None:
    old = _ours(folder)
    if theirs := [name for name in files if name not in old and (folder / name).exists()]:
        raise CritterlabError(
            f"{folder / theirs[0]} is not critterlab's, and is left as it is. Choose another --out."
        )
    write_json(folder / _LEDGER, sorted(old | files.keys()))
    # Assets first and the index last: at each moment, every page has all that it refers to.
    for name in sorted(files, key=lambda name: (name == INDEX, name.endswith(".html"))):
        write_bytes(folder / name, files[name])
    for name in sorted(old - files.keys(), key=lambda name: not name.endswith(".html")):
        (folder / name).unlink(missing_ok=True)
    write_json(folder / _LEDGER, sorted(files))


def _ours(folder: Path) -> set[str]:
    names = read_json(folder / _LEDGER, _FIX) if is_site(folder) else []
    if not isinstance(names, list) or not all(_is_inside(folder, name) for name in names):
        raise damaged(folder / _LEDGER, _FIX)
    return set(names)


def _is_inside(folder: Path, name: object) -> bool:
    return isinstance(name, str) and folder.resolve() in (folder / name).resolve().parents
