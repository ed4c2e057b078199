"""Tensors, buffers and control flow, and the errors that end a run."""

import numpy as np
import pytest
from interpreter.running import function, generic, run

from pyopt.interpreter import UndefinedBehaviour, Unsupported

INDICES = "".join([f"%{number} = arith.constant {number} : index\n" for number in range(5)])
ARGUMENTS = "%m: tensor<?x?xi32>, %v: tensor<?xi32>, %x: i32"
M, V, X = [[1, 2, 3], [4, 5, 6]], [7, 8, 9], -1


def run_body(result, body, rest="", strategy="fast"):
    return run(function(ARGUMENTS, INDICES + body, result) + rest, M, V, X, strategy=strategy)[0]


PROGRAMS = {
    "strided slice": (
        "tensor<2xi32>",
        "%r = tensor.extract_slice %m[1, 0] [1, 2] [1, 2] : tensor<?x?xi32> to tensor<2xi32>",
        [4, 6],
    ),
    "partly initialised": (
        "tensor<?xi32>",
        """%e = tensor.empty(%4) : tensor<?xi32>
        %r = tensor.insert_slice %v into %e[1] [%3] [1] : tensor<?xi32> into tensor<?xi32>""",
        [None, 7, 8, 9],
    ),
    "an insertion leaves its destination alone": (
        "tensor<?xi32>",
        """%w = tensor.insert %x into %v[%1] : tensor<?xi32>
        %r = tensor.concat dim(0) %v, %w : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>""",
        [7, 8, 9, 7, -1, 9],
    ),
    "reshapes": (
        "tensor<?x2xi32>",
        """%c = tensor.collapse_shape %m [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
        %r = tensor.expand_shape %c [[0, 1]] output_shape [%3, 2] : tensor<?xi32> into tensor<?x2xi32>""",
        [[1, 2], [3, 4], [5, 6]],
    ),
    "pad by position": (
        "tensor<?xi32>",
        """%r = tensor.pad %v low[1] high[%2] {
        ^bb0(%i: index):
          %n = arith.index_cast %i : index to i32
          tensor.yield %n : i32
        } : tensor<?xi32> to tensor<?xi32>""",
        [0, 7, 8, 9, 4, 5],
    ),
    "generate": (
        "tensor<?xi32>",
        """%r = tensor.generate %2 {
        ^bb0(%i: index):
          %e = tensor.extract %m[%i, %i] : tensor<?x?xi32>
          tensor.yield %e : i32
        } : tensor<?xi32>""",
        [1, 5],
    ),
    "gather": (
        "tensor<2x3xi32>",
        """%s = tensor.cast %m : tensor<?x?xi32> to tensor<2x3xi32>
        %i = arith.constant dense<[[1], [0]]> : tensor<2x1xindex>
        %r = tensor.gather %s[%i] gather_dims([0]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>""",
        [[4, 5, 6], [1, 2, 3]],
    ),
    "pack": (
        "tensor<2x2x2xi32>",
        """%e = tensor.empty() : tensor<2x2x2xi32>
        %r = linalg.pack %m padding_value(%x : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
          into %e : tensor<?x?xi32> -> tensor<2x2x2xi32>""",
        [[[1, 2], [4, 5]], [[3, -1], [6, -1]]],
    ),
    "unpack": (
        "tensor<5xi32>",
        """%s = tensor.cast %m : tensor<?x?xi32> to tensor<2x3xi32>
        %e = tensor.empty() : tensor<5xi32>
        %r = linalg.unpack %s inner_dims_pos = [0] inner_tiles = [3] into %e : tensor<2x3xi32> -> tensor<5xi32>""",
        [1, 2, 3, 4, 5],
    ),
    "a sum that starts uninitialised": (
        "tensor<2xi32>",
        """%e = tensor.empty() : tensor<2xi32>
        %o = tensor.insert %x into %e[%0] : tensor<2xi32>
        %r = linalg.matvec ins(%m, %v : tensor<?x?xi32>, tensor<?xi32>) outs(%o : tensor<2xi32>) -> tensor<2xi32>""",
        [49, None],
    ),
    "for and if": (
        "i32",
        """%r = scf.for %i = %0 to %3 step %1 iter_args(%sum = %x) -> i32 {
          %skips = arith.cmpi eq, %i, %1 : index
          %next = scf.if %skips -> i32 {
            scf.yield %sum : i32
          } else {
            %e = tensor.extract %v[%i] : tensor<?xi32>
            %s = arith.addi %sum, %e : i32
            scf.yield %s : i32
          }
          scf.yield %next : i32
        }""",
        15,
    ),
    "while": (
        "index",
        """%r = scf.while (%n = %1) : (index) -> index {
          %more = arith.cmpi ult, %n, %4 : index
          scf.condition(%more) %n : index
        } do {
        ^bb0(%n: index):
          %tripled = arith.muli %n, %3 : index
          scf.yield %tripled : index
        }""",
        9,
    ),
    "forall": (
        "tensor<?x?xi32>",
        """%r = scf.forall (%i) in (2) shared_outs(%o = %m) -> tensor<?x?xi32> {
          %s = tensor.extract_slice %v[%i] [1] [1] : tensor<?xi32> to tensor<1xi32>
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %s into %o[%i, %i] [1, 1] [1, 1] : tensor<1xi32> into tensor<?x?xi32>
          }
        }""",
        [[7, 2, 3], [4, 8, 6]],
    ),
    "parallel": (
        "index",
        """%r = scf.parallel (%i) = (%1) to (%4) step (%1) init (%2) -> index {
          scf.reduce(%i : index) {
          ^bb0(%a: index, %b: index):
            %p = arith.muli %a, %b : index
            scf.reduce.return %p : index
          }
        }""",
        12,
    ),
    "branches": (
        "index",
        """cf.switch %x : i32, [default: ^end(%0 : index), -1: ^loop(%0 : index)]
        ^loop(%i: index):
          %next = arith.addi %i, %2 : index
          %more = arith.cmpi slt, %next, %3 : index
          cf.cond_br %more, ^loop(%next : index), ^end(%next : index)
        ^end(%r: index):""",
        4,
    ),
    "affine loops over a buffer": (
        "memref<4xindex>",
        """%r = memref.alloc() : memref<4xindex>
        affine.for %i = 0 to %3 {
          affine.if affine_set<(i) : (i mod 2 == 0)>(%i) {
            affine.store %i, %r[3 - %i] : memref<4xindex>
          }
        }""",
        [None, 2, None, 0],
    ),
    "affine.parallel": (
        "i32",
        """%r = affine.parallel (%i, %j) = (0, 1) to (2, 3) reduce ("addi") -> i32 {
          %linear = affine.linearize_index [%i, %j] by (2, 10) : index
          %term = arith.index_cast %linear : index to i32
          affine.yield %term : i32
        }""",
        26,
    ),
    "a view writes to its buffer": (
        "tensor<?x?xi32>",
        """%b = bufferization.to_buffer %m : tensor<?x?xi32> to memref<?x?xi32>
        %c = memref.subview %b[0, 1] [2, 1] [1, 1] : memref<?x?xi32> to memref<2xi32, strided<[?], offset: 1>>
        linalg.fill ins(%x : i32) outs(%c : memref<2xi32, strided<[?], offset: 1>>)
        %r = bufferization.to_tensor %b : memref<?x?xi32> to tensor<?x?xi32>""",
        [[1, -1, 3], [4, -1, 6]],
    ),
    "a loaded value outlives a store": (
        "i32",
        """%b = memref.alloca() : memref<i32>
        memref.store %x, %b[] : memref<i32>
        %r = memref.load %b[] : memref<i32>
        %old = memref.atomic_rmw addi %x, %b[] : (i32, memref<i32>) -> i32""",
        -1,
    ),
    "shape": ("tensor<2xindex>", "%r = shape.shape_of %m : tensor<?x?xi32> -> tensor<2xindex>", [2, 3]),
}


@pytest.mark.parametrize("strategy", ["fast", "reference"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name, strategy):
    result, body, expected = PROGRAMS[name]
    assert run_body(result, body, strategy=strategy) == expected


def test_globals_keep_what_is_stored():
    body = """%old = ml_program.global_load @state : tensor<2xi32>
    %buffer = memref.get_global @table : memref<2xi32>
    %table = bufferization.to_tensor %buffer : memref<2xi32> to tensor<2xi32>
    %new = arith.addi %old, %table : tensor<2xi32>
    ml_program.global_store @state = %new : tensor<2xi32>
    %r = ml_program.global_load @state : tensor<2xi32>"""
    rest = """ml_program.global private mutable @state(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
    memref.global "private" constant @table : memref<2xi32> = dense<[10, 20]>"""
    assert run_body("tensor<2xi32>", body, rest) == [11, 22]


COUNT_DOWN = """
func.func @main(%n: index) -> index {
  %1 = arith.constant 1 : index
  %ends = arith.cmpi eq, %n, %1 : index
  %r = scf.if %ends -> index {
    scf.yield %1 : index
  } else {
    %less = arith.subi %n, %1 : index
    %rest = func.call @main(%less) : (index) -> index
    %sum = arith.addi %n, %rest : index
    scf.yield %sum : index
  }
  return %r : index
}"""


def test_recursion_runs_deep_and_has_a_limit():
    assert run(COUNT_DOWN, 900) == [900 * 901 // 2]
    with pytest.raises(Unsupported, match="calls nest"):
        run(COUNT_DOWN, 0)


def test_softmax():
    body = "%r = linalg.softmax dimension(0) ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>"
    x = np.array([[1000.0, 1.0], [1001.0, -2.0], [999.0, 0.5]])
    powers = np.exp(x - x.max(0))
    (found,) = run(function("%x: tensor<?x?xf32>", body, "tensor<?x?xf32>"), x)
    np.testing.assert_allclose(found, powers / powers.sum(0), 1e-6)


OPERANDS = [("%m", "tensor<?x?xi32>")], [("%v", "tensor<?xi32>")]
FAULTS = {
    "index 3 is out of bounds for dimension 0 of size 3": "%y = tensor.extract %v[%3] : tensor<?xi32>",
    "slice with offsets [2], sizes [2]": "%y = tensor.extract_slice %v[2] [2] [1] : tensor<?xi32> to tensor<2xi32>",
    "result has shape [3], but [4] is expected": "%y = tensor.cast %v : tensor<?xi32> to tensor<4xi32>",
    "operand #0 has shape [1]": "%s = tensor.splat %x[%1] : tensor<?xi32>\n%y = arith.addi %s, %v : tensor<?xi32>",
    "shapes disagree at run time": generic("i, j: i, j; i", "pr", *OPERANDS, "linalg.yield %m_ : i32", "%y"),
    "index 3 is out of bounds for dimension 0 of operand #1": generic(
        "i, j: i, j; i + j", "pp", *OPERANDS, "linalg.yield %m_ : i32", "%y"
    ),
    "failed: too few": '%no = arith.constant false\ncf.assert %no, "too few"',
    "has a negative size": "%n = arith.index_cast %x : i32 to index\n%y = tensor.empty(%n) : tensor<?xi32>",
    "depends on an uninitialised": "%c = ub.poison : i1\nscf.if %c {}",
    "has an index that is uninitialised": "%i = ub.poison : index\n%y = tensor.extract %v[%i] : tensor<?xi32>",
    "has been deallocated": """%b = memref.alloc() : memref<i32>
        memref.dealloc %b : memref<i32>
        %y = memref.load %b[] : memref<i32>""",
}


@pytest.mark.parametrize("strategy", ["fast", "reference"])
@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_an_error_at_its_op(message, strategy):
    with pytest.raises(UndefinedBehaviour) as caught:
        run_body("i32", FAULTS[message] + "\n%r = arith.constant 0 : i32", strategy=strategy)
    error = caught.value
    assert message in error.message
    assert error.message.split("'")[1] in error.place.source.line(error.place.line)


@pytest.mark.parametrize(
    ("body", "rest", "message"),
    [
        ('%r = "other.op"() : () -> i32', "", "'other.op' cannot be executed"),
        ("%r = func.call @f() : () -> i32", "func.func private @f() -> i32", "@f has no body"),
        ("%r = builtin.unrealized_conversion_cast %0 : index to i32", "", "cannot be executed"),
        ("%e = tensor.empty() : tensor<1000000x1000000xi32>\n%r = arith.constant 0 : i32", "", "too large"),
    ],
)
def test_what_cannot_be_executed_is_no_fault_of_the_program(body, rest, message):
    with pytest.raises(Unsupported, match=message):
        run_body("i32", body, rest)


def test_one_condition_selects_between_tensors_of_different_sizes():
    type = "tensor<?xi32>"
    text = function(f"%c: i1, %a: {type}, %b: {type}", f"%r = arith.select %c, %a, %b : {type}", type)
    assert [run(text, flag, np.int32([1]), np.int32([2, 3])) for flag in (True, False)] == [[[1]], [[2, 3]]]


def test_a_symbol_that_divides_must_be_positive():
    body = "%r = affine.apply affine_map<(i)[n] -> (i floordiv n)>(%i)[%n]"
    text = function("%i: index, %n: index", body, "index")
    assert run(text, -7, 2) == [-4]
    with pytest.raises(UndefinedBehaviour, match="invalid divisor"):
        run(text, 7, -2)


def test_a_softmax_of_integers_is_not_executed():
    type = "tensor<2xi32>"
    body = f"%r = linalg.softmax dimension(0) ins(%t : {type}) outs(%t : {type}) -> {type}"
    with pytest.raises(Unsupported, match="cannot be executed on 'tensor<2xi32>'"):
        run(function(f"%t: {type}", body, type), np.int32([1, 2]))


def test_an_outer_bound_excludes_negative_indices():
    body = "%r, %low = affine.delinearize_index %i into (BASIS) : index, index"
    bounded, free = (function("%i: index", body.replace("BASIS", basis), "index") for basis in ("2, 3", "3"))
    assert [run(bounded, index) for index in (-1, 5, 6)] == [[None], [1], [None]]
    assert run(free, -1) == [-1]
