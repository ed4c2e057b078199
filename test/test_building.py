"""The public API for data, building, matching and copying, and what it says of mistakes."""

import copy
import pickle

import ml_dtypes
import numpy as np
import pytest

import pyopt
from pyopt import op_class, registry
from pyopt.interpreter import execute

F32, I4 = pyopt.parse_type("f32"), pyopt.parse_type("i4")
AddF, MulF, Func, Return = map(op_class, ["arith.addf", "arith.mulf", "func.func", "func.return"])
PROGRAM = """
func.func @f(%x: f32, %y: f32) -> f32 {
  %two = arith.constant 2.0 : f32
  %a = arith.mulf %two, %x : f32 loc("model.py":3:4)
  %b = arith.addf %y, %a : f32
  return %b : f32
}
"""


def named(module, name):
    return next(op for op in module.walk() if op.name == name)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('[1, 2.5, "a", [unit]]', [1, 2.5, "a", [True]]),
        ("{a = 1 : i8, b = f32}", {"a": 1, "b": F32}),
        ("array<i32: 1, -2>", [1, -2]),
        ("array<i1: true, false>", [True, False]),
        ("array<f32: 0.5>", [0.5]),
        ("@a::@b", "a::b"),
        ("#arith.fastmath<nnan>", "nnan"),
        ("affine_map<(i, j) -> (j, i floordiv 2)>", pyopt.affine_map(lambda i, j: (j, i // 2))),
    ],
)
def test_every_attribute_has_a_value(text, value):
    assert pyopt.parse_attribute(text).value == value


@pytest.mark.parametrize("dtype", [bool, "i1", "u2", "i8", "f2", "f4", ">f8", "c8", ml_dtypes.bfloat16])
@pytest.mark.parametrize("resource", ["", "weights"])
def test_arrays_survive_printing(dtype, resource):
    array = (np.arange(120).reshape(6, 20) % 7).astype(dtype).T
    module = op_class("builtin.module").build()
    module.set_attribute("test.data", pyopt.dense(array, resource=resource))
    assert ("dense_resource" in str(module)) == bool(resource)
    read = pyopt.parse(str(module)).attributes["test.data"].to_numpy()
    assert read.dtype.name == array.dtype.name and np.array_equal(read, array)


def test_narrow_integers_splats_and_sparse_data():
    assert str(pyopt.dense([-8, 7], I4)) == "dense<[-8, 7]> : tensor<2xi4>"
    assert pyopt.parse_attribute("dense<[-8, 7]> : tensor<2xi4>").to_numpy().tolist() == [-8, 7]
    splat = pyopt.dense(1.5, pyopt.tensor_type([10**6, 10**6], F32))
    assert splat is pyopt.attribute(1.5, splat.type) and splat.value[5, 7] == 1.5
    assert pyopt.parse_attribute("sparse<[[1]], [4]> : tensor<3xi8>").value.tolist() == [0, 4, 0]
    assert str(pyopt.tensor_type([None, 2], F32)) == "tensor<?x2xf32>"


def test_a_function_is_built_from_nothing():
    module, rewriter = op_class("builtin.module").build(), pyopt.Rewriter()
    row = pyopt.tensor_type([None], F32)
    function = pyopt.insert_symbol(module, Func.build("sum", [row], [F32]))
    with rewriter.inside(function.body) as [numbers]:
        with rewriter.loop(0, rewriter.size(numbers, 0), carry=[rewriter.constant(0, F32)]) as loop:
            element = rewriter.add(op_class("tensor.extract").build(numbers, [loop.induction_var]))
            total = rewriter.add(AddF.build(loop.iter_args[0], element))
            rewriter.insert(op_class("scf.yield").build(total))
        rewriter.insert(Return.build(loop.results))
    pyopt.verify(module)
    assert execute(function, np.array([1, 2, 4], np.float32)) == [7]
    assert pyopt.lookup_symbol(loop, "sum") is function
    assert pyopt.insert_symbol(loop, Func.build("sum", [], [], declare=True)).sym_name.value == "sum_0"


def test_build_takes_python_values_and_mixed_sizes():
    function = Func.build("f", [pyopt.parse_type("memref<8xf32>"), pyopt.parse_type("index")], [])
    buffer, n = function.body.arguments
    assert op_class("memref.assume_alignment").build(buffer, 16).alignment is pyopt.parse_attribute("16 : i32")
    metadata = op_class("memref.extract_strided_metadata").build(buffer)
    assert list(map(str, metadata.result_types)) == ["memref<f32>", "index", "index", "index"]
    empty = op_class("tensor.empty").build([n, 4], F32).result
    insertion = op_class("tensor.insert_slice").build(empty, empty, [0, n], [n, 4], [1, 1])
    assert insertion.operands == [empty, empty, n, n] and insertion.result.type is empty.type


def test_terms_try_both_orders_of_commutative_operands():
    found = []
    for term in pyopt.terms(named(pyopt.parse(PROGRAM), "arith.addf").result):
        match term:
            case ("arith.addf", ("arith.mulf", x, 2.0), y):
                found.append((x.value.index, y.value.index))
            case ("arith.addf", ("arith.mulf", _, 3.0), _):
                raise AssertionError
    assert found == [(0, 1)]


def test_a_replacement_inherits_the_location_outside_a_pattern():
    module, rewriter = pyopt.parse(PROGRAM), pyopt.Rewriter()
    product = named(module, "arith.mulf")
    rewriter.before(product)
    rewriter.replace(product, MulF.build(rewriter.add(AddF.build(product.rhs, product.rhs)), product.rhs))
    assert named(module, "arith.addf").location is named(module, "arith.mulf").location is product.location


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda op: pickle.loads(pickle.dumps(op))])
def test_modules_and_functions_copy_and_pickle(duplicate):
    module = pyopt.parse(PROGRAM)
    for op in module, named(module, "func.func"):
        twin = duplicate(op)
        assert twin is not op and twin.name == op.name
        assert pyopt.to_text(twin, keep_names=True).split() == pyopt.to_text(op, keep_names=True).split()
    assert duplicate(F32) is F32


def test_weights_can_be_elided():
    module = op_class("builtin.module").build()
    module.set_attribute("test.a", pyopt.dense(np.arange(500)))
    module.set_attribute("test.b", pyopt.dense(np.arange(500), resource="b"))
    assert len(pyopt.to_text(module, elide_above=8)) < 250


def test_a_pass_runs_on_the_op_that_it_names(monkeypatch):
    monkeypatch.setattr(registry, "PASSES", dict(registry.PASSES))
    seen = []
    pyopt.register_pass("each-function", on="func.func")(lambda op: seen.append(op.name))
    pyopt.run_passes(pyopt.parse(PROGRAM + "module { func.func private @g() }"), "each-function")
    assert seen == ["func.func"] * 2


@pytest.mark.parametrize(
    ("mistake", "sentence"),
    [
        (lambda op: op.erase(), "cannot be erased while 'arith.addf' uses it"),
        (lambda op: pyopt.Rewriter().erase(op), "cannot be erased while 'arith.addf' uses it"),
        (lambda op: AddF.build(op, op), "pass its .result"),
        (lambda op: AddF([op, op], [F32]), "pass its .result"),
        (lambda op: op_class("tensor.dim").build(op, 0), "pass its .result"),
        (lambda op: op_class("tensor.dim").build(op.result), r"built from \(source, index, size\), but 'index' is"),
        (lambda op: op_class("tensor.cast").build(op.result, kind=1), "has no field 'kind'"),
        (lambda op: pyopt.Rewriter().insert(op.clone()), "no insertion point"),
        (lambda op: pyopt.Rewriter().replace(op, []), "so 0 values cannot replace it"),
        (lambda op: pickle.dumps(op), "uses values from outside"),
        (lambda op: pyopt.dense([1, 2], pyopt.tensor_type([3], F32)), "does not fit"),
    ],
)
def test_mistakes_get_sentences(mistake, sentence):
    with pytest.raises(pyopt.Error, match=sentence):
        mistake(named(pyopt.parse(PROGRAM), "arith.mulf"))
