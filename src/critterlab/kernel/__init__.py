"""One Python source for three targets: native vectors, WebAssembly and NumPy."""

from critterlab.kernel.lanes import Lanes, Number, constant, from_array, real, where, whole
from critterlab.kernel.loops import repeat, tabulate
from critterlab.kernel.maths import (
    atan2,
    clip,
    cos,
    exp,
    floor,
    hypot,
    is_finite,
    log,
    maximum,
    minimum,
    mod,
    sin,
    sincos,
    sqrt,
    tanh,
)
from critterlab.kernel.memory import Memory
from critterlab.kernel.native import NativeKernel, default_threads
from critterlab.kernel.primitives import BOOL, FLOAT, WHOLE, Kind
from critterlab.kernel.program import Access, Kernel, Program, Target, Words
from critterlab.kernel.reference import NumpyKernel
from critterlab.kernel.seeds import Seed, digest
from critterlab.kernel.trees import Layout, choose, copied
from critterlab.kernel.wasm import WasmModule, compile_wasm

__all__ = [
    "BOOL", "FLOAT", "WHOLE", "Access", "Kernel", "Kind", "Lanes", "Layout", "Memory",
    "NativeKernel", "Number", "NumpyKernel", "Program", "Seed", "Target", "WasmModule", "Words",
    "atan2", "choose", "clip", "compile_wasm", "constant", "copied", "cos", "default_threads",
    "digest", "exp", "floor", "from_array", "hypot", "is_finite", "log", "maximum", "minimum",
    "mod", "real", "repeat", "sin", "sincos", "sqrt", "tabulate", "tanh", "where", "whole",
]  # fmt: skip
