"""Nests of lane values (tuples, named tuples, lists, dicts, dataclasses) as flat lists."""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from typing import Any, Generic, TypeVar

from critterlab.errors import LaneError
from critterlab.kernel.lanes import Lanes, Number, constant, real, where, whole
from critterlab.kernel.primitives import FLOAT, WHOLE, Kind

T = TypeVar("T")


def map_leaves(visit: Callable[[str, Number], Any], tree: Any, path: str = "") -> Any:
    """The same nest, with `visit(dotted path, leaf)` in place of each leaf."""

    def child(name: object, branch: Any) -> Any:
        return map_leaves(visit, branch, f"{path}.{name}" if path else str(name))

    if tree is None:
        return None
    if isinstance(tree, tuple) and hasattr(tree, "_fields"):
        return type(tree)(*map(child, tree._fields, tree))
    if isinstance(tree, tuple | list):
        return type(tree)(child(index, branch) for index, branch in enumerate(tree))
    if isinstance(tree, dict):
        return {name: child(name, branch) for name, branch in tree.items()}
    if is_dataclass(tree) and not isinstance(tree, type | Lanes):
        return type(tree)(**{f.name: child(f.name, getattr(tree, f.name)) for f in fields(tree)})
    return visit(path, tree)


def leaves(tree: Any) -> dict[str, Number]:
    found: dict[str, Number] = {}
    map_leaves(found.__setitem__, tree)
    return found


class Layout(Generic[T]):
    """The shape of a nest, and the kind of each of its leaves."""

    def __init__(self, example: T) -> None:
        self.kinds = {path: constant(leaf).kind for path, leaf in leaves(example).items()}
        self._shape = map_leaves(lambda _path, _leaf: 0, example)

    def __len__(self) -> int:
        return len(self.kinds)

    def flatten(self, tree: T) -> list[Lanes]:
        found = leaves(tree)
        if changed := sorted(found.keys() ^ self.kinds.keys()):
            verb = "gained" if changed[0] in found else "lost"
            raise LaneError(f"The state must keep its shape, but it {verb} '{changed[0]}'.")
        return [_as_kind(found[path], kind, path) for path, kind in self.kinds.items()]

    def build(self, values: Iterable[Lanes]) -> T:
        remaining = iter(values)
        tree: T = map_leaves(lambda _path, _leaf: next(remaining), self._shape)
        return tree


def copied(tree: T) -> T:
    """New containers around the same lane values."""
    copy: T = map_leaves(lambda _path, leaf: leaf, tree)
    return copy


def choose(condition: Lanes, if_true: T, if_false: T) -> T:
    """`where` for two whole nests of one shape."""
    others = leaves(if_false)
    tree: T = map_leaves(lambda path, leaf: where(condition, leaf, others[path]), if_true)
    return tree


def _as_kind(leaf: Number, kind: Kind, path: str) -> Lanes:
    if kind is FLOAT:
        return real(leaf)
    lanes = whole(leaf) if kind is WHOLE and isinstance(leaf, int) else constant(leaf)
    if lanes.kind is not kind:
        raise LaneError(
            f"'{path}' began as a {kind.name.lower()} but became a {lanes.kind.name.lower()}. "
            "Start it as 0.0 if it is to hold any number."
        )
    return lanes
