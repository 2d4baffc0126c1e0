"""Finds unseeded randomness. A step is traced once, so `random()` there would be a constant."""

import ast
import random
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from critterlab.scripts.needs import needs
from critterlab.scripts.pointing import at

USE_THE_SEED = (
    "In a world, use the seed that `reset` gets: seed.uniform(low, high), seed.normal() or "
    "seed.integer(low, high). To draw in `step`, keep that seed in the state."
)
_GLOBAL_GENERATORS = (vars(random)["_inst"], vars(np.random.mtrand)["_rand"])


def require_no_chance(
    tree: ast.Module, name: str, namespace: Mapping[str, Any], filename: str
) -> None:
    for statement in needs(tree, name)[0]:
        for call in _unseeded_calls(statement, namespace):
            raise at(
                filename,
                call.lineno,
                f"`{ast.unparse(call.func)}` would make runs that cannot be repeated. "
                f"{USE_THE_SEED} In a strategy, use the `random` that it is handed.",
            )


def _unseeded_calls(node: ast.AST, namespace: Mapping[str, Any]) -> Iterator[ast.Call]:
    if isinstance(node, ast.FunctionDef):
        hidden = {argument.arg for argument in node.args.args}
        namespace = {name: each for name, each in namespace.items() if name not in hidden}
    if isinstance(node, ast.Call):
        callee = _named(node.func, namespace)
        owner = getattr(callee, "__self__", None)
        is_global = any(owner is each for each in _GLOBAL_GENERATORS)
        is_maker = callee is np.random.default_rng or callee is random.Random
        if is_global or (is_maker and not node.args and not node.keywords):
            yield node
    for child in ast.iter_child_nodes(node):
        yield from _unseeded_calls(child, namespace)


def _named(node: ast.expr, namespace: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Attribute):
        return getattr(_named(node.value, namespace), node.attr, None)
    return namespace.get(node.id) if isinstance(node, ast.Name) else None
