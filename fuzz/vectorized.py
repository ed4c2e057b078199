"""Holds the execution of vector ops to LLVM's vectoriser and to mlir-runner.

python fuzz/vectorized.py

Each kernel is vectorised by mlir-opt under several schedules. pyopt must print the result with the same bytes, find
that it agrees with the kernel, and find that it differs once a fault is planted.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pyopt
from pyopt.checking import check_equivalence

SAMPLE = Path(__file__).parents[1] / "test/interpreter/vector.mlir"
RUNTIME = "/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so"
HANDLE = "!transform.any_op"
FAULTS = {
    "<add>": "<mul>",
    "<maximumf>": "<minimumf>",
    "<minui>": "<minsi>",
    "math.tanh": "math.sin",
    "arith.addi": "arith.subi",
    "arith.divsi": "arith.divui",
}
TO_CONTRACT = ["reduction_to_contract", "transfer_permutation_patterns", "lower_masked_transfers"]
LOWERINGS = [
    "lower_contraction",
    'lower_multi_reduction lowering_strategy = "innerreduction"',
    "lower_transpose lowering_strategy = shuffle_1d",
    "lower_shape_cast",
]


class Kernel(NamedTuple):
    text: str
    loops: int
    """How many loops to tile; 0 leaves the op whole."""


def named(op, loops, *shapes, tail="-> {result}", table=None):
    """The last shape is the output's. `table` is that of a further argument."""
    *ins, result = types = [f"tensor<{shape}>" for shape in shapes]
    arguments = [f"%a{at}: {type}" for at, type in enumerate(types)] + ([f"%table: tensor<{table}>"] if table else [])
    names = ", ".join(f"%a{at}" for at in range(len(ins)))
    operands = f"ins({names} : {', '.join(ins)}) outs(%a{len(ins)} : {result})"
    body = f"%r = linalg.{op} {operands} {tail.replace('{result}', result)}\nreturn %r : {result}"
    return Kernel(f"func.func @f({', '.join(arguments)}) -> {result} {{\n{body}\n}}", loops)


def generic(maps, iterators, body, *shapes, table=None):
    """`maps` is like "i, j: i, j; i", and `iterators` like "pr". The body makes %y from %x0, %x1, ..."""
    loops, results = maps.split(":")
    maps = ", ".join(f"affine_map<({loops}) -> ({result})>" for result in results.split(";"))
    kinds = ", ".join('"parallel"' if letter == "p" else '"reduction"' for letter in iterators)
    elements = [shape.split("x")[-1] for shape in shapes]
    arguments = ", ".join(f"%x{at}: {element}" for at, element in enumerate(elements))
    tail = f"{{\n^bb0({arguments}):\n{body}\nlinalg.yield %y : {elements[-1]}\n}} -> {{result}}"
    op = f"generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
    return named(op, len(iterators), *shapes, tail=tail, table=table)


def windowed(op, stride, dilation, *shapes):
    attributes = f"strides = dense<{stride}> : tensor<1xi64>, dilations = dense<{dilation}> : tensor<1xi64>"
    return named(f"{op} {{{attributes}}}", 0, *shapes)


CLAMP = "%e = math.tanh %x0 : f32\n%c = arith.cmpf ogt, %e, %x1 : f32\n%y = arith.select %c, %e, %x1 : f32"
IOTA = "%j = linalg.index 1 : index\n%c = arith.index_cast %j : index to i32\n%y = arith.addi %c, %x0 : i32"
LOOK_UP = """%i = arith.index_cast %x0 : i32 to index
%j = linalg.index 1 : index
%y = tensor.extract %table[%i, %j] : tensor<5x6xf32>"""
KERNELS = {
    "ragged matmul": named("matmul", 3, "7x10xf32", "10x9xf32", "7x9xf32"),
    "dynamic matmul": named("matmul", 3, "?x?xf32", "?x?xf32", "?x?xf32"),
    "i8 matmul": named("matmul", 3, "8x12xi8", "12x4xi8", "8x4xi32"),
    "f16 matmul": named("matmul", 3, "8x12xf16", "12x4xf16", "8x4xf32"),
    "clamp": generic("i, j: j, i; j; i, j", "pp", CLAMP, "?x?xf32", "?xf32", "?x?xf32"),
    "row maximum": generic("i, j: i, j; i", "pr", "%y = arith.maximumf %x0, %x1 : f32", "6x11xf32", "6xf32"),
    "sum": generic("i, j: i, j;", "rr", "%y = arith.addf %x0, %x1 : f32", "8x12xf32", "f32"),
    "minimum": generic("i, j, k: k, i, j; j", "rpr", "%y = arith.minui %x0, %x1 : i16", "?x?x?xi16", "?xi16"),
    "iota": generic("i, j: i, j; i, j", "pp", IOTA, "8x12xi32", "8x12xi32"),
    "quotient": generic("i: i; i; i", "p", "%y = arith.divsi %x0, %x1 : i32", "8xi32", "8xi32", "8xi32"),
    "look-up": generic("i, j: i, j; i, j", "pp", LOOK_UP, "7x6xi32", "7x6xf32", table="5x6xf32"),
    "convolution": windowed("conv_1d_nwc_wcf", 2, 1, "2x9x3xf32", "3x3x4xf32", "2x4x4xf32"),
    "depthwise": windowed("depthwise_conv_1d_nwc_wc", 1, 2, "2x8x4xf32", "3x4xf32", "2x4x4xf32"),
    "pooling": windowed("pooling_nwc_max", 2, 1, "2x9x4xf32", "3xf32", "2x4x4xf32"),
    "transpose": named("transpose", 3, "4x8x6xf32", "6x4x8xf32", tail="permutation = [2, 0, 1]"),
}


def apply_patterns(names):
    patterns = "\n".join(f"transform.apply_patterns.vector.{name}" for name in names)
    return f"transform.apply_patterns to %function {{\n{patterns}\n}} : {HANDLE}"


def schedules(loops):
    children = "transform.structured.vectorize_children_and_apply_patterns %function"
    children += f" {{vectorize_nd_extract, fold_type_extensions_into_contract}} : ({HANDLE}) -> {HANDLE}"
    yield "whole", [f"transform.structured.vectorize %op {{vectorize_nd_extract}} : {HANDLE}"]
    yield "whole, with patterns", [children]
    if not loops:
        return

    def tiled(sizes):
        results = ", ".join([HANDLE] * (loops + 1))
        return [
            f"%tile, %loops:{loops} = transform.structured.tile_using_for %op tile_sizes [{', '.join(sizes)}]"
            f" : ({HANDLE}) -> ({results})",
            f"transform.structured.vectorize %tile vector_sizes [{', '.join(sizes)}]"
            f" {{vectorize_nd_extract}} : {HANDLE}",
        ]

    masked = tiled(["4"] * loops)
    yield "tiled, with patterns", [masked[0], children]
    yield "masked", masked
    yield "scalable", tiled(["[4]" if loop == min(1, loops - 1) else "4" for loop in range(loops)])
    yield "contracted", [*masked, apply_patterns(TO_CONTRACT)]
    yield "lowered", [*masked, apply_patterns(TO_CONTRACT), apply_patterns(LOWERINGS)]


def transformed(text, steps, *flags):
    """What mlir-opt makes of the text, or "" if the vectoriser declines."""
    match = f"in %root : ({HANDLE}) -> {HANDLE}"
    lines = [
        "module attributes {transform.with_named_sequence} {",
        f"transform.named_sequence @__transform_main(%root: {HANDLE}) {{",
        f"%op = transform.structured.match interface{{LinalgOp}} {match}",
        f'%function = transform.structured.match ops{{["func.func"]}} {match}',
        *steps,
        "transform.yield }}",
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as schedule:
        print("\n".join(lines), file=schedule, flush=True)
        library = f"--transform-preload-library=transform-library-paths={schedule.name}"
        command = ["mlir-opt-22", library, "--transform-interpreter", *flags]
        done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0 or "Attempted to vectorize, but failed" in done.stderr, done.stderr
    return done.stdout


def sample_matches_runner():
    patterns = ["lower_scan", "lower_contraction", "lower_outerproduct", "lower_multi_reduction"]
    passes = "--convert-vector-to-scf --lower-affine --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm"
    steps = [apply_patterns([*patterns, "transfer_permutation_patterns"])]
    lowered = transformed(SAMPLE.read_text(), steps, *passes.split(), "--reconcile-unrealized-casts")
    runner = ["mlir-runner-22", "-e", "main", "--entry-point-result=void", f"--shared-libs={RUNTIME}"]
    expected = subprocess.check_output(runner, input=lowered, text=True)
    return bool(expected) and expected == subprocess.check_output(["pyopt-run", SAMPLE], text=True)


def checks(kernel, text):
    """(what must hold, whether it does)"""

    def outcome(after):
        return check_equivalence(pyopt.parse(kernel.text), pyopt.parse(after), trials=8)[0].outcome

    yield "same bytes", pyopt.to_text(pyopt.parse(text)).strip() == text.strip()
    yield "agrees", outcome(text) == "agree"
    if fault := next((old for old in FAULTS if old in text), None):
        yield "a planted fault differs", outcome(text.replace(fault, FAULTS[fault])) == "differ"


def main():
    tally = Counter([("the sample prints what mlir-runner does", sample_matches_runner())])
    for name, kernel in KERNELS.items():
        for schedule, steps in schedules(kernel.loops):
            text = transformed(kernel.text, steps)
            for claim, holds in checks(kernel, text) if "vector.transfer" in text else ():
                tally[claim, holds] += 1
                if not holds:
                    print(f"{name}, {schedule}: not true: {claim}")
    for (claim, holds), count in tally.items():
        print(f"{count} {'passed' if holds else 'FAILED'}: {claim}")
    return not (all(holds for _, holds in tally) and tally["agrees", True])


if __name__ == "__main__":
    sys.exit(main())
