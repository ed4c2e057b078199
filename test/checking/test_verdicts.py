"""What makes "agree" mean something: inputs with a signal, corners, a tolerance that follows, and saying where."""

import numpy as np
import pytest
from interpreter.running import function, generic, main_of

import pyopt
from pyopt.checking import Inputs
from pyopt.interpreter import Machine

V, M = "tensor<64xf32>", "tensor<8x64xf32>"


def verdict(before, after, **options):
    (found,) = pyopt.equivalent(pyopt.parse(before, name="a"), pyopt.parse(after, name="b"), **options).functions
    return found


def mapped(*lines):
    """A function of the vectors %x, %y and %z. A line such as `k = 2.0` is a constant."""
    body = [f"%{line.replace('= ', '= arith.constant ') if '%' not in line else line} : f32" for line in lines]
    ins = [(f"%{name}", V) for name in "xyz"]
    op = generic("i: i; i; i; i", "p", ins, [("%e", V)], "\n".join([*body, "linalg.yield %v : f32"]))
    return function(f"%x: {V}, %y: {V}, %z: {V}", f"%e = tensor.empty() : {V}\n{op}", V)


def row_maximum(start="0xFF800000", op="maximumf"):
    body = f"%v = arith.{op} %x_, %s_ : f32\nlinalg.yield %v : f32"
    op = generic("i, j: i, j; i", "pr", [("%x", M)], [("%s", "tensor<8xf32>")], body)
    return function(f"%x: {M}", f"%s = arith.constant dense<{start}> : tensor<8xf32>\n{op}", "tensor<8xf32>")


def tiled(size):
    body = f"""%0 = arith.constant 0 : index
    %step = arith.constant 96 : index
    %n = tensor.dim %x, %0 : T
    %r = scf.for %i = %0 to %n step %step iter_args(%all = %x) -> T {{
      %size = affine.min affine_map<(i, n) -> ({size}, n - i)>(%i, %n)
      %part = tensor.extract_slice %x[%i] [%size] [1] : T to T
      %done = math.exp %part : T
      %next = tensor.insert_slice %done into %all[%i] [%size] [1] : T into T
      scf.yield %next : T
    }}"""
    return function("%x: T", body, "T").replace("T", "tensor<?xf32>")


def layers(count, faulty=None, ending=""):
    """x = max(x @ w + b, 0), `count` times. Layer `faulty` subtracts its bias."""
    square = "tensor<64x64xf32>"
    arguments = "".join([f", %w{at}: {square}, %b{at}: {V}" for at in range(count)])
    body = f"%0 = arith.constant 0.0 : f32\n%zeros = arith.constant dense<0.0> : {M}\n"
    for at in range(count):
        body += f"%p{at} = linalg.matmul ins(%x{at}, %w{at} : {M}, {square}) outs(%zeros : {M}) -> {M}\n"
        scalars = f"%s = arith.{'subf' if at == faulty else 'addf'} %p{at}_, %b{at}_ : f32\n"
        scalars += "%v = arith.maximumf %s, %0 : f32\nlinalg.yield %v : f32"
        ins = [(f"%p{at}", M), (f"%b{at}", V)]
        body += generic("i, j: i, j; j; i, j", "pp", ins, [("%zeros", M)], scalars, f"%x{at + 1}")
    ending = ending.replace("%x", f"%x{count}") or f"%r = tensor.cast %x{count} : {M} to {M}"
    return function(f"%x0: {M}{arguments}", body + ending, M)


def stores(value):
    body = f"%g = memref.get_global @g : memref<i32>\nmemref.store {value}, %g[] : memref<i32>\n" if value else ""
    return f"memref.global @g : memref<i32> = dense<0>\nfunc.func @main(%a: i32, %b: i32) {{\n{body}return\n}}"


MASKED = "k = -3.0e38", "c = arith.cmpf olt, %z_, %y_", "v = arith.select %c, %s, %k"
SCALED = "k = 0.37", "s = arith.mulf %x_, %k"
SQUARED = "s = arith.mulf %x_, %x_"
DIFFERENT = {
    "a row that is all negative": (row_maximum(), row_maximum("0.0")),
    "one NaN in a row": (row_maximum(), row_maximum(op="maxnumf")),
    "ties after scaling": [
        mapped(*SCALED, f"t = math.{op} %s", "v = arith.mulf %t, %k") for op in ("round", "roundeven")
    ],
    "a tiny epsilon": [
        mapped(f"k = {k}", SQUARED, "t = arith.addf %s, %k", "v = math.rsqrt %t") for k in ("1.0e-12", "2.0e-12")
    ],
    "beside a mask": [mapped(f"s = arith.{op} %x_, %y_", *MASKED) for op in ("addf", "subf")],
    "tiny results": [mapped(f"k = {k}", "v = arith.mulf %x_, %k") for k in ("1.0e-20", "1.001e-20")],
    "digits lost on the way": (
        mapped("v = arith.addf %x_, %y_"),
        mapped("k = 1.0e4", "s = arith.addf %x_, %k", "t = arith.addf %s, %y_", "v = arith.subf %t, %k"),
    ),
    "only in a full tile": (tiled(96), tiled(95)),
    "another value in a global": (stores("%a"), stores("%b")),
    "a lost store to a global": (stores("%a"), stores("")),
    "the first of many layers": (layers(12), layers(12, faulty=0)),
}
CENTRED = "d = arith.subf %x_, %y_"
ALIKE = {
    "a reciprocal, and then a sum that cancels": (
        mapped("k = 49.0", "s = arith.divf %x_, %k", "v = arith.subf %s, %y_"),
        mapped("k = 0.0204081628", "s = arith.mulf %x_, %k", "v = arith.subf %s, %y_"),
    ),
    "a contraction that leaves dead ops": (
        mapped(SQUARED, "v = arith.addf %s, %z_"),
        mapped(SQUARED, "dead = arith.addf %s, %z_", "v = math.fma %x_, %x_, %z_"),
    ),
    "a product distributed over a difference": (
        mapped(*SCALED[:1], CENTRED, "v = arith.mulf %d, %k"),
        mapped(*SCALED, "t = arith.mulf %y_, %k", "v = arith.subf %s, %t"),
    ),
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_found(name):
    assert verdict(*DIFFERENT[name]).outcome == "differ"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ALIKE)
def test_other_rounding_agrees(name, seed):
    found = verdict(*ALIKE[name], seed=seed)
    assert found.outcome == "agree", found.detail


def test_a_signal_survives_many_layers():
    (result,) = Inputs(main_of(layers(12)), Machine()).run(0).outputs
    assert 0.01 < result.data.max() < 100
    assert result.data.std(axis=0).mean() > 1e-3 * result.data.mean()


@pytest.mark.parametrize("passes", ["cse", "linalg-generalize-named-ops, canonicalize"])
def test_the_first_wrong_op_is_named_in_both_files(passes):
    before, after = layers(6), pyopt.parse(layers(6, faulty=2))
    pyopt.run_passes(after, passes)
    after = str(after)
    origin = verdict(before, after).origin
    assert before.split("\n")[origin.old.place().line - 1].startswith("%x3 = linalg.generic")
    assert "arith.subf" in after.split("\n")[origin.new_inner.place().line - 1]
    assert origin.new.contains(origin.new_inner)


def test_a_difference_that_coarse_results_hide_is_undecided():
    ending = f"%big = arith.constant dense<1.0e30> : {M}\n%r = arith.addf %x, %big : {M}"
    found = verdict(layers(2, ending=ending), layers(2, faulty=1, ending=ending), inputs=layer_inputs())
    assert (found.outcome, found.origin.old.name) == ("undecided", "linalg.generic")


def layer_inputs():
    rng = np.random.default_rng(0)
    return [rng.normal(size=shape) for shape in [(8, 64), *[(64, 64), (64,)] * 2]]


def test_an_inner_difference_that_cannot_matter_agrees():
    softmax = f"%r = linalg.softmax dimension(1) ins(%s : {M}) outs(%s : {M}) -> {M}"
    shifted = f"%k = arith.constant dense<K> : {M}\n%t = math.tanh %x : {M}\n%s = arith.addf %t, %k : {M}\n{softmax}"
    assert verdict(*[function(f"%x: {M}", shifted.replace("K", k), M) for k in ("1.0", "2.0")]).outcome == "agree"


def test_the_notebook_functions():
    before, after = (pyopt.parse(mapped(f"v = arith.{op} %x_, %y_")) for op in ("addf", "subf"))
    ones = np.ones(64)
    for program in before, before.body.first:
        (result,) = pyopt.run(program, ones, ones, ones)
        assert result.tolist() == [2] * 64
    assert pyopt.equivalent(before, before.clone())
    assert not pyopt.equivalent(before.body.first, after.body.first)
    assert pyopt.equivalent(before, after, inputs=[ones, 0 * ones, ones])
    assert "differ: result 0 at [0] was 2.0 before and is 0.0 after" in repr(
        pyopt.equivalent(before, after, inputs=[ones] * 3)
    )
    assert not pyopt.equivalent(pyopt.parse(""), pyopt.parse(""))
