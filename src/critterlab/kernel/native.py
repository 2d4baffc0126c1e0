"""The native target: explicit vectors, on as many threads as the caller asks for."""

import ctypes
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding as llvm
from numpy.typing import NDArray

from critterlab.errors import CritterlabError
from critterlab.kernel.cache import CachedCode
from critterlab.kernel.compiler import optimise
from critterlab.kernel.driver import ENTRY, Traced, trace
from critterlab.kernel.program import Access, Kernel, Program, Words

MAX_THREADS = 256
_CACHE_LINE = 64  # bytes
_pool = ThreadPoolExecutor(MAX_THREADS, "kernel")

if sys.platform == "win32":  # where a large stack frame calls this
    llvm.add_symbol("__chkstk", ctypes.cast(ctypes.windll.ntdll["__chkstk"], ctypes.c_void_p).value)


@dataclass(frozen=True)
class Processor:
    name: str
    features: str
    width: int


@cache
def host() -> Processor:
    """This machine's processor, or less of it if CRITTERLAB_WITHOUT names, say, `avx512`."""
    features = llvm.get_host_cpu_features()
    if without := os.environ.get("CRITTERLAB_WITHOUT"):
        features.update({name: False for name in features if name.startswith(without)})
    width = 16 if features.get("avx512f") else 8
    return Processor(llvm.get_host_cpu_name(), features.flatten(), width)


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


class NativeKernel(Kernel):
    def __init__(self, program: Program, width: int | None = None) -> None:
        self._program = program
        self.width = width or host().width
        traced = trace(program, self.width)
        self._scratch_columns, self._least_columns = traced.scratch_columns, traced.least_columns
        self._engine = _load(traced)
        quartet = [ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p]
        signature = ctypes.CFUNCTYPE(None, *quartet * (1 + len(program.arguments)))
        self._run = signature(self._engine.get_function_address(ENTRY))

    def bind(self, *arrays: NDArray[Any], threads: int = 1) -> Callable[[int], None]:
        _require_denormals()
        views = self._program.as_words(arrays)
        for words, least in zip(views, self._least_columns, strict=True):
            if words.shape[1] < least or words.size >= 2**31:
                raise ValueError(f"needs {least} columns and under 2**31 words: {words.shape}")
        cursor = np.zeros(1, np.uint32)
        blocks = -(-len(views[0]) // self.width)
        first, *others = (self._worker(cursor, views) for _ in range(max(1, min(threads, blocks))))

        def run(steps: int) -> None:
            cursor[0] = 0
            running = [_pool.submit(worker, steps) for worker in others]
            try:
                first(steps)
            finally:
                if running:
                    wait(running)

        return run

    def _worker(self, cursor: Words, views: list[Words]) -> Callable[[int], None]:
        """One thread's call, with scratch memory of its own. ctypes releases the GIL."""
        staged = [
            0 if access is Access.TABLE else words.shape[1]
            for access, words in zip(self._program.arguments, views, strict=True)
        ]
        column_bytes = 4 * self.width
        memory = np.zeros((self._scratch_columns + sum(staged)) * column_bytes + _CACHE_LINE, "u1")
        scratch = -(-memory.ctypes.data // _CACHE_LINE) * _CACHE_LINE
        free, arguments = scratch + self._scratch_columns * column_bytes, []
        for words, columns in zip(views, staged, strict=True):
            arguments += [words.ctypes.data, *words.shape, free]
            free += columns * column_bytes
        counter, lanes = cursor.ctypes.data, len(views[0])

        def work(steps: int, _keep_alive: object = (memory, cursor, views)) -> None:
            self._run(counter, lanes, steps, scratch, *arguments)

        return work


def _load(traced: Traced) -> llvm.ExecutionEngine:
    triple = llvm.get_process_triple()
    machine = llvm.Target.from_triple(triple).create_target_machine(
        host().name, host().features, opt=2, jit=True
    )
    cached = CachedCode(str(traced.function.module), triple, host(), llvm.llvm_version_info)
    code = cached.read()
    module = llvm.parse_assembly("") if code else optimise(traced, machine)
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.set_object_cache(lambda _module, made: cached.write(made), lambda _module: code)
    engine.finalize_object()
    return engine


def _require_denormals(tiny: float = sys.float_info.min) -> None:
    if tiny / 2 == 0:
        raise CritterlabError(
            "This process flushes tiny numbers to zero, so results would differ from the "
            "browser's. Call torch.set_flush_denormal(False) first."
        )
