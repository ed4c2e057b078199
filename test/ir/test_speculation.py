"""Which ops may run where the program would not run them."""

import pytest

import pyopt
from pyopt.ir.effects import is_hoistable, is_movable

_ARGUMENTS = "%n: index, %k: i32, %x: f32, %t: tensor<4xf32>, %d: tensor<?xf32>, %e: tensor<?xf32>, %m: memref<4xf32>"
_PAD = "tensor.pad %t low[1] high[0] {{ ^bb0(%i: index): {} tensor.yield %x : f32 }} : tensor<4xf32> to tensor<5xf32>"
SAFE = [
    "arith.divf %x, %x : f32",
    "arith.divui %n, %two : index",
    "affine.apply affine_map<()[a, b] -> (a mod b)>()[%n, %two]",
    "affine.min affine_map<()[a] -> (a ceildiv 4, a)>()[%n]",
    "affine.delinearize_index %n into (%two) : index",
    "tensor.extract %t[%two] : tensor<4xf32>",
    "tensor.extract_slice %t[%two] [2] [1] : tensor<4xf32> to tensor<2xf32>",
    "tensor.cast %t : tensor<4xf32> to tensor<?xf32>",
    "tensor.empty() : tensor<4xf32>",
    "linalg.fill ins(%x : f32) outs(%d : tensor<?xf32>) -> tensor<?xf32>",
    _PAD.format(""),
]
MAY_TRAP = [
    "arith.remsi %k, %k : i32",
    "index.divu %n, %n",
    "math.ipowi %k, %k : i32",
    "affine.apply affine_map<()[a, b] -> (a floordiv b + 1)>()[%two, %n]",
    "affine.max affine_map<()[a] -> (0, 8 mod a)>()[%n]",
    "affine.delinearize_index %two into (%n) : index",
    "arith.addf %d, %e : tensor<?xf32>",
    "tensor.extract %t[%n] : tensor<4xf32>",
    "tensor.insert %x into %d[%two] : tensor<?xf32>",
    "tensor.extract_slice %d[0] [2] [1] : tensor<?xf32> to tensor<2xf32>",
    "tensor.cast %d : tensor<?xf32> to tensor<4xf32>",
    "tensor.empty(%n) : tensor<?xf32>",
    "tensor.expand_shape %d [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>",
    "memref.subview %m[%n] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>",
    "linalg.copy ins(%d : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>",
    _PAD.format("%q = arith.divui %n, %i : index"),
]
HAS_EFFECTS = ["memref.load %m[%two] : memref<4xf32>", _PAD.format("memref.store %x, %m[%i] : memref<4xf32>")]


@pytest.mark.parametrize("text", SAFE + MAY_TRAP + HAS_EFFECTS)
def test_an_op_says_whether_it_may_run_early(text):
    module = pyopt.parse(f"func.func @f({_ARGUMENTS}) {{ %two = arith.constant 2 : index\n %r = {text}\n return }}")
    op = module.body.first.body.terminator.previous
    assert (is_hoistable(op), is_movable(op)) == (text in SAFE, text not in HAS_EFFECTS)


def test_being_pure_is_not_enough():
    class Quiet(pyopt.Op):
        traits = pyopt.Trait.PURE

    class Total(pyopt.Op):
        traits = pyopt.Trait.PURE | pyopt.Trait.SPECULATABLE

    class Lane(pyopt.Op):
        traits = Total.traits | pyopt.Trait.POSITIONAL

    assert [is_hoistable(kind([], [])) for kind in (Quiet, Total, Lane)] == [False, True, False]
