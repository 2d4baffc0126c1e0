"""Hands a traced program to LLVM, for any machine."""

from llvmlite import binding as llvm

from critterlab.kernel.driver import Traced

llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()


def optimise(traced: Traced, machine: llvm.TargetMachine, *attributes: str) -> llvm.ModuleRef:
    # Without "no-builtins", LLVM may turn a copying loop into a call to a memcpy that we lack.
    # llvmlite knows no string attributes, so they go in by the underlying set.
    set.update(traced.function.attributes, ['"no-builtins"', *attributes])
    source = traced.function.module
    source.triple, source.data_layout = machine.triple, str(machine.target_data)
    module = llvm.parse_assembly(str(source))
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=1)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return module
