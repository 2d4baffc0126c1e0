"""A brain as a stand-alone function in Python or JavaScript: arithmetic and tanh, nothing else."""

import json
from collections.abc import Iterator, Sequence

from critterlab.worlds.brain import Brain

_WHAT = (
    "A brain evolved with critterlab. `brain` takes a list of the SENSES, and gives the ACTIONS."
)


def python(brain: Brain, senses: Sequence[str], actions: Sequence[str]) -> str:
    body = "".join(f"    {name} = {value}\n" for name, value in _statements(brain, "tanh"))
    return (
        f"# {_WHAT}\nfrom math import tanh\n\n"
        f"SENSES = {json.dumps(senses)}\nACTIONS = {json.dumps(actions)}\n\n\n"
        f"def brain(senses):\n{body}    return actions\n"
    )


def javascript(brain: Brain, senses: Sequence[str], actions: Sequence[str]) -> str:
    body = "".join(
        f"  const {name} = {value};\n" for name, value in _statements(brain, "Math.tanh")
    )
    return (
        f"// {_WHAT}\n"
        f"const SENSES = {json.dumps(senses)};\nconst ACTIONS = {json.dumps(actions)};\n\n"
        f"function brain(senses) {{\n{body}  return actions;\n}}\n\n"
        'if (typeof module !== "undefined") module.exports = { brain, SENSES, ACTIONS };\n'
    )


def _statements(brain: Brain, tanh: str) -> Iterator[tuple[str, str]]:
    inputs = [f"senses[{place}]" for place in range(brain.sizes[0])]
    for depth, (rows, biases) in enumerate(brain.layers(), start=1):
        outputs = [f"n{depth}_{place}" for place in range(len(rows))]
        for name, row, bias in zip(outputs, rows, biases, strict=True):
            terms = (
                f" {'-' if weight < 0 else '+'} {abs(weight):.9g} * {value}"
                for weight, value in zip(row, inputs, strict=True)
            )
            yield name, f"{tanh}({bias:.9g}{''.join(terms)})"
        inputs = outputs
    yield "actions", f"[{', '.join(inputs)}]"
