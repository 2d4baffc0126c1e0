"""The WebAssembly target. LLVM's object file loads as it is, with no linker."""

from dataclasses import dataclass

from llvmlite import binding as llvm

from critterlab.kernel.compiler import optimise
from critterlab.kernel.driver import ENTRY, trace
from critterlab.kernel.program import Program


@dataclass(frozen=True)
class WasmModule:
    """It imports `env.__linear_memory` alone, and exports `run` (see `driver`), one lane wide."""

    code: bytes
    scratch_columns: int


def compile_wasm(program: Program) -> WasmModule:
    traced = trace(program, width=1)
    machine = llvm.Target.from_triple("wasm32-unknown-unknown").create_target_machine(
        opt=2, reloc="static", codemodel="default"
    )
    module = optimise(traced, machine, f'"wasm-export-name"="{ENTRY}"')
    return WasmModule(machine.emit_object(module), traced.scratch_columns)
