"""Which of a module's top-level statements one of its classes needs."""

import ast
from collections.abc import Collection
from symtable import SymbolTable, symtable

_DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.Assign, ast.AnnAssign, ast.AugAssign)


def needs(
    tree: ast.Module, name: str, given: Collection[str] = ()
) -> tuple[list[ast.stmt], set[str]]:
    """The definitions that `name` rests on, in order, and the names that they leave undefined.

    Names in `given` are left undefined, whatever the module says of them.
    """
    scopes = {
        node: symtable(ast.unparse(node), "", "exec")
        for node in tree.body
        if isinstance(node, _DEFINITIONS)
    }
    needed: set[ast.stmt] = set()
    seen, undefined, waiting = {name}, set(), [name]
    while waiting:
        wanted = waiting.pop()
        definitions = [node for node, scope in scopes.items() if _binds(scope, wanted)]
        if wanted in given or not definitions:
            undefined.add(wanted)
            continue
        needed.update(definitions)
        fresh = {each for node in definitions for each in _globals(scopes[node])} - seen
        seen |= fresh
        waiting += fresh
    return [node for node in tree.body if node in needed], undefined


def _binds(scope: SymbolTable, name: str) -> bool:
    return name in scope.get_identifiers() and scope.lookup(name).is_assigned()


def _globals(scope: SymbolTable) -> set[str]:
    # In a class, `width: int = width` reads a global, though the name is also the class's own.
    outward = scope.get_type() != "function"
    own = {
        each.get_name()
        for each in scope.get_symbols()
        if each.is_referenced() and (outward or each.is_global())
    }
    return own.union(*map(_globals, scope.get_children()))
