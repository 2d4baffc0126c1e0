"""Every target gives the same bits."""

import operator
import re
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llvmlite import binding as llvm
from wasm_target import WasmKernel

from critterlab import kernel as k
from critterlab.kernel import Access, NativeKernel, NumpyKernel, Program
from critterlab.kernel.compiler import optimise
from critterlab.kernel.driver import trace
from critterlab.worlds.programs import Programs
from critterlab.worlds.walker import Walker

TARGETS = [NumpyKernel, partial(NativeKernel, width=1), NativeKernel, WasmKernel]
AWKWARD = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-45, -1e-40, 1.2e-38, 3e38, -3e38, 2**31, 2**32, 88.5, 1e4]
AWKWARD += [np.inf, -np.inf, np.nan]

UNARY = [operator.neg, abs, k.sqrt, k.floor, k.sin, k.cos, k.tanh, k.exp, k.log, k.is_finite]
UNARY += [k.whole, lambda x: x**3, lambda x: k.whole(x) >> 7, lambda x: ~k.whole(x) << 3]
UNARY += [lambda x: k.Seed(k.whole(x)).normal(), lambda x: k.digest([x])]
BINARY = [getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "mod", "floordiv")]
BINARY += [getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")]
BINARY += [k.minimum, k.maximum, k.atan2, k.hypot, lambda a, b: k.where(a < b, b, -a)]
BINARY += [lambda a, b: k.whole(a) ^ k.whole(b), lambda a, b: (a > 0) | (b > 0) & (a < b)]

expressions = st.recursive(
    st.sampled_from(["x", "y", "x", "y", *AWKWARD]),
    lambda inner: (
        st.tuples(st.sampled_from(UNARY), inner) | st.tuples(st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=12,
)


def value_of(expression, row):
    if isinstance(expression, tuple):
        return expression[0](*(value_of(part, row) for part in expression[1:]))
    return row["xy".index(expression)] if isinstance(expression, str) else k.constant(expression)


def assert_targets_agree(trees):
    ordinary = np.random.default_rng(0).normal(0, 10, 8)
    numbers = np.array([*AWKWARD, *ordinary], np.float32)
    inputs = np.stack(np.meshgrid(numbers, numbers), -1).reshape(-1, 2)

    def body(out, row):
        out.write(0, [k.digest([value_of(tree, row)]) for tree in trees])

    results = [np.zeros((len(inputs), len(trees)), np.uint32) for _ in TARGETS]
    for target, out in zip(TARGETS, results, strict=True):
        target(Program(body, [Access.UPDATE, Access.READ]))(out, inputs)
        np.testing.assert_array_equal(out, results[0])


def test_each_operation_agrees_on_awkward_numbers():
    assert_targets_agree([(f, "x") for f in UNARY] + [(f, "x", "y") for f in BINARY])


@settings(max_examples=20)
@given(st.lists(expressions, min_size=5, max_size=5))
def test_any_expression_agrees(trees):
    assert_targets_agree(trees)


@pytest.mark.parametrize("target", TARGETS)
def test_a_look_up_clamps_its_own_index(target):
    def body(row, table):
        row[1] = table[row[0]]
        row[2] = row[k.whole(row[0]) + 3]

    rows = np.zeros((7, 5), np.float32)
    rows[:, 0], rows[:, 3:] = [-5, 0, 1.9, 2, 1e9, np.inf, np.nan], [7, 8]
    target(Program(body, [Access.UPDATE, Access.TABLE]))(rows, np.float32([10, 20, 30]))
    assert rows[:, 1].tolist() == [10, 10, 20, 30, 30, 30, 10]
    assert rows[:5, 2].tolist() == [7, 7, 8, 8, 8]


@pytest.mark.parametrize("target", TARGETS)
def test_loops_take_a_count_known_only_at_run_time(target):
    def body(row, table):
        total = k.repeat(table.size, lambda i, total: total + table[i] * row[0], 0.0)
        row.write(1, [total, *k.tabulate(2, lambda i: total + i)])

    kernel = target(Program(body, [Access.UPDATE, Access.TABLE]))
    for size in (1, 5):
        rows = np.float32([[2, 0, 0, 0]])
        kernel(rows, np.ones(size, np.float32))
        assert rows.tolist() == [[2, 2 * size, 2 * size, 2 * size + 1]]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("threads", [1, 3])
def test_each_lane_stops_when_it_halts_or_runs_out_of_steps(target, threads):
    def body(row, limit):
        row[1] = row[1] + 1
        row[0] = row[1] >= limit[0]

    limits = np.random.default_rng(1).integers(1, 40, (67, 1)).astype(np.float32)
    rows = np.zeros((67 * 3, 2), np.float32)
    run = target(Program(body, [Access.UPDATE, Access.READ], halts=True)).bind(
        rows, limits, threads=threads
    )
    for total in (10, 20):
        run(10)
        np.testing.assert_array_equal(rows[:, 1], np.minimum(np.repeat(limits, 3), total))


@pytest.mark.parametrize("target", [NumpyKernel, NativeKernel])
def test_an_array_that_is_too_narrow_is_refused(target):
    kernel = target(Program(lambda row: row.write(0, [row[5]]), [Access.UPDATE]))
    with pytest.raises(ValueError, match="6 columns"):
        kernel(np.zeros((3, 5), np.float32))


def test_webassembly_imports_only_its_memory_and_has_no_data():
    kernel = WasmKernel(Programs(Walker()).advance((21, 16, 16, 6)))
    assert [(each.module, each.name) for each in kernel.load()[1].imports] == [
        ("env", "__linear_memory")
    ]
    code, place, sections = kernel.module.code, 8, []
    while place < len(code):
        sections.append(code[place])
        size = shift = 0
        while True:
            place += 1
            size, shift = size | (code[place] & 127) << shift, shift + 7
            if code[place] < 128:
                break
        place += size + 1
    assert 10 in sections  # code
    assert 11 not in sections  # data


@pytest.mark.parametrize(
    ("triple", "cpu", "allowed"),
    [
        ("arm64-apple-macos", "apple-m1", set()),
        ("aarch64-unknown-linux-gnu", "cortex-a72", set()),
        ("x86_64-pc-windows-msvc", "x86-64-v2", {"__chkstk"}),
    ],
)
def test_the_frog_compiles_for_other_machines_and_calls_no_library(triple, cpu, allowed):
    machine = llvm.Target.from_triple(triple).create_target_machine(cpu, codemodel="default")
    traced = trace(Programs(Walker()).advance((21, 16, 16, 6)), width=4)
    assembly = machine.emit_assembly(optimise(traced, machine))
    assert set(re.findall(r"^\s+(?:callq?|blr?)\s+(\S+)", assembly, re.MULTILINE)) <= allowed
    assert not re.search(r"fmla|fmadd", assembly)
