"""Shuffles independent chains of operations together, which changes no result.

Python writes one joint's arithmetic and then the next one's. In each, an operation waits for the
one before, and a processor does not look far enough ahead to work on several joints at once.
"""

from llvmlite import ir

_WAIT = 8  # operations that a core could start while it waits for the result of one
_REACH = 300  # the most operations that one may overtake. More would spill more registers.
_WRITES = ("store", "atomicrmw")
_FOLDED = ("load", "getelementptr", "bitcast", "insertelement", "shufflevector", "fcmp", "icmp")


def interleave(block: ir.Block) -> None:
    """Sort a block by the time at which each operation could start."""
    *body, terminator = block.instructions
    starts: dict[int, int] = {}
    results: dict[int, int] = {}
    operations = last_write = last_access = 0
    for each in body:
        if each.opname == "phi":  # these must stay first
            starts[id(each)] = 0
            continue
        takes_time = each.opname not in _FOLDED  # into another instruction, by LLVM
        operations += takes_time
        start = max(0, operations - _REACH, *(results.get(id(value), 0) for value in each.operands))
        if each.opname in _WRITES:
            start = last_write = last_access = max(start, last_access)
        elif each.opname == "load":
            start = max(start, last_write)
            last_access = max(start, last_access)
        starts[id(each)], results[id(each)] = start, start + _WAIT * takes_time
    block.instructions = [*sorted(body, key=lambda each: starts[id(each)]), terminator]
