"""The whole-array path is held to the element-by-element one, and to its promise about memory."""

import tracemalloc

import numpy as np
import pytest
from interpreter.running import function, generic, main_of, run

from pyopt.checking import Inputs
from pyopt.interpreter import Machine, UndefinedBehaviour, execute
from pyopt.interpreter.rules import linalg
from pyopt.interpreter.structured import whole_array


def program(maps, iterators, ins, outs, body, captured=()):
    """Inputs are %a, %b and so on, and outputs %o and %p. Types are written like "2x3xf32"."""
    ins, outs, captured = (
        [(f"%{name}", f"tensor<{type}>") for name, type in zip(names, types, strict=False)]
        for names, types in (("abc", ins), ("op", outs), ("t", captured))
    )
    arguments = ", ".join([f"{name}: {type}" for name, type in ins + outs + captured])
    results, types = ", ".join([f"%r#{at}" for at in range(len(outs))]), ", ".join([type for _, type in outs])
    op = generic(maps, iterators, ins, outs, body, f"%r:{len(outs)}")
    return f"func.func @main({arguments}) -> ({types}) {{\n{op}return {results} : {types}\n}}"


def named(op, a, b, o, attributes=""):
    a, b, o = (f"tensor<{type}>" for type in (a, b, o))
    body = f"%r = linalg.{op} {attributes} ins(%a, %b : {a}, {b}) outs(%o : {o}) -> {o}"
    return function(f"%a: {a}, %b: {b}, %o: {o}", body, o)


def accumulate(op, type):
    return f"%s = arith.{op} %o_, %a_ : {type}\nlinalg.yield %s : {type}"


COPY = "linalg.yield %a_ : i32"
GUARDED_GATHER = """
%i = arith.index_cast %a_ : i8 to index
%j = linalg.index 1 : index
%size = arith.constant 50 : index
%inside = arith.cmpi ult, %i, %size : index
%e = scf.if %inside -> i32 {
  %found = tensor.extract %t[%i, %j] : tensor<50x3xi32>
  scf.yield %found : i32
} else {
  scf.yield %o_ : i32
}
linalg.yield %e : i32"""
ARGMAX = """
%j = linalg.index 1 : index
%wins = arith.cmpf ogt, %a_, %o_ : f32
%best = arith.select %wins, %a_, %o_ : f32
%at = arith.select %wins, %j, %p_ : index
linalg.yield %best, %at : f32, index"""
FUSED_MATMUL = """
%e = math.tanh %a_ : f32
%m = arith.mulf %e, %b_ : f32
%s = arith.addf %o_, %m : f32
linalg.yield %s : f32"""
SQUARED_DISTANCE = """
%d = arith.subf %a_, %b_ : f32
%m = arith.mulf %d, %d : f32
%s = arith.addf %o_, %m : f32
linalg.yield %s : f32"""
SHIFTED = "%s = arith.shli %a_, %a_ : i8\n%t = arith.addi %o_, %s : i8\nlinalg.yield %t : i8"
STRIDES = "{strides = dense<2> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}"

PROGRAMS = {
    "permuted": program("i, j, k: k, i, j; j, k, i", "ppp", ["?x?x?xi32"], ["?x?x?xi32"], COPY),
    "broadcast": program("i, j: j, 0; i, j", "pp", ["?x1xi32"], ["?x?xi32"], COPY),
    "rank 0": program(": ; ", "", ["i32"], ["i32"], accumulate("muli", "i32")),
    "reversed": program("i: 4 - i; i", "p", ["5xi32"], ["5xi32"], COPY),
    "divided": program("i: i floordiv 3, i mod 3; i", "p", ["2x3xi32"], ["6xi32"], COPY),
    "diagonal output": program("i: i; i, i", "p", ["?xi32"], ["?x?xi32"], COPY),
    "strided output": program("i: i; 2 * i + 1", "p", ["3xi32"], ["6xi32"], COPY),
    "overlapping output": program("i, j: i, j; i + j", "pp", ["3x4xi32"], ["6xi32"], accumulate("subi", "i32")),
    "last write wins": program("i, j: i, j; j", "rp", ["?x?xi32"], ["?xi32"], COPY),
    "sum": program("i, j, k: i, j, k; j", "rpr", ["?x?x?xf32"], ["?xf32"], accumulate("addf", "f32")),
    "sum into each": program("i, j: j; i", "pr", ["?xi32"], ["?xi32"], accumulate("addi", "i32")),
    "narrow sum": program("i, j: i, j; i", "pr", ["2x40xbf16"], ["2xbf16"], accumulate("addf", "bf16")),
    "maximum": program("i, j: i, j; j", "rp", ["?x?xf32"], ["?xf32"], accumulate("maximumf", "f32")),
    "not associative": program("i, j: i, j; ", "rr", ["?x?xf32"], ["f32"], accumulate("divf", "f32")),
    "poison terms": program("i, j: i, j; i", "pr", ["?x2xi8"], ["?xi8"], SHIFTED),
    "argmax": program("i, j: i, j; i; i", "pr", ["?x?xf32"], ["?xf32", "?xindex"], ARGMAX),
    "swapped outputs": program("i, j: i, j; i; i", "pr", ["2x3xi8"], ["2xi8"] * 2, "linalg.yield %p_, %o_ : i8, i8"),
    "guarded gather": program("i, j: i; i, j", "pp", ["?xi8"], ["?x3xi32"], GUARDED_GATHER, ["50x3xi32"]),
    "fused matmul": program("i, j, k: i, k; j, k; j, i", "ppr", ["?x?xf32"] * 2, ["?x?xf32"], FUSED_MATMUL),
    "distances": program("i, j, k: i, k; j, k; i, j", "ppr", ["?x?xf32"] * 2, ["?x?xf32"], SQUARED_DISTANCE),
    "matmul that wraps": named("matmul", "?x?xi64", "?x?xi64", "?x?xi64"),
    "matmul of i1": named("matmul", "?x?xi1", "?x?xi1", "?x?xi1"),
    "matmul of i80": named("matmul", "2x3xi64", "3x2xi64", "2x2xi80"),
    "unsigned matmul": named("matmul", "?x?xi8", "?x?xi8", "?x?xi32", "{cast = #linalg.type_fn<cast_unsigned>}"),
    "complex matvec": named("matvec", "?x?xcomplex<f32>", "?xcomplex<f32>", "?xcomplex<f32>"),
    "batch matmul": named("batch_matmul", "2x?x3xf16", "2x3x?xf16", "2x?x?xf32"),
    "convolution": named("conv_2d_nhwc_hwcf", "1x4x5x2xi8", "2x2x2x2xi8", "1x2x2x2xi32", STRIDES),
    "depthwise": named("depthwise_conv_2d_nhwc_hwc", "1x4x5x2xf32", "2x2x2xf32", "1x2x2x2xf32", STRIDES),
    "pooling": named("pooling_nchw_max", "1x2x4x5xf32", "2x2xf32", "1x2x2x2xf32", STRIDES),
}


SHORT_TRIALS = 0, 2, 3, 4, 6, 9, 10, 14
"""Those with small sizes, since the reference is slow."""


@pytest.mark.parametrize("name", PROGRAMS)
def test_whole_arrays_give_what_single_elements_give(name, monkeypatch):
    main = main_of(PROGRAMS[name])
    inputs = Inputs(main, Machine("reference"))
    trials = [inputs.run(number) for number in SHORT_TRIALS]
    monkeypatch.delattr(linalg, "run_points")
    for strategy, chunk in ("forward", 1 << 20), ("fast", 1 << 20), ("fast", 5):
        monkeypatch.setattr(whole_array, "CHUNK", chunk)
        for arguments, expected, *_ in trials:
            for found, wanted in zip(Machine(strategy).run(main, arguments), expected, strict=True):
                np.testing.assert_array_equal(found.mask, wanted.mask, strict=True)
                found, wanted = found.data[~found.mask], wanted.data[~wanted.mask]
                if strategy == "fast" and wanted.dtype.kind in "fc":
                    np.testing.assert_allclose(found, wanted, 1e-4, 1e-5)
                else:
                    np.testing.assert_array_equal(found, wanted, strict=True)


def test_a_gather_out_of_bounds_is_an_error_in_the_branch_that_is_taken():
    text = PROGRAMS["guarded gather"].replace("constant 50", "constant 51")
    with pytest.raises(UndefinedBehaviour, match="index 50 is out of bounds"):
        run(text, [1, 50, 99], np.zeros((3, 3), int), np.zeros((50, 3), int))


def test_buffers_that_overlap_see_earlier_writes():
    head, tail = "memref<3xi32, strided<[1]>>", "memref<3xi32, strided<[1], offset: 1>>"
    text = f"""func.func @main(%m: memref<4xi32>) {{
      %a = memref.subview %m[0] [3] [1] : memref<4xi32> to {head}
      %o = memref.subview %m[1] [3] [1] : memref<4xi32> to {tail}
      {generic("i: i; i", "p", [("%a", head)], [("%o", tail)], accumulate("addi", "i32"), "")}
      return
    }}"""
    assert run(text, [1, 2, 3, 4]) == [[1, 3, 6, 10]]


@pytest.mark.parametrize(
    ("name", "direct"),
    [
        ("fused matmul", lambda a, b: b @ np.tanh(a).T),
        ("distances", lambda a, b: (a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * a @ b.T),
    ],
)
def test_memory_stays_far_below_the_size_of_the_nest(name, direct):
    size, main = 400, main_of(PROGRAMS[name])
    a, b = np.random.default_rng(0).random((2, size, size), np.float32)
    tracemalloc.start()
    (result,) = execute(main, a, b, np.zeros_like(a))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    np.testing.assert_allclose(result, direct(a, b), 1e-4)
    assert peak < size**3 * a.itemsize / 10
