"""Each verifier rule of memref and the dialects around it, by one op that breaks it."""

import re

import pytest

import pyopt

FUNCTION = """
memref.global @buffer : memref<3xf32>
ml_program.global private mutable @state : i32
ml_program.global private @fixed(1.0 : f32) : f32
func.func @f(%i: index, %x: f32, %c: i1, %row: memref<6xf32>, %grid: memref<3x6xf32>, %bytes: memref<9xi8>,
             %gapped: memref<3x2xf32, strided<[6, 1]>>, %t: tensor<6xf32>) {{
  {}
  return
}}
"""
ROW, GRID = "memref<6xf32>", "memref<3x6xf32>"

OPS = {
    "memref.alloc() : memref<?xf32>": "has 0, expected 1",
    "memref.alloc() : memref<2xf32, strided<[?], offset: ?>>": "symbol count: expected 2, got 0",
    "memref.alloca() {alignment = 6} : memref<f32>": "power of two",
    f"memref.realloc %row : {ROW} to memref<?xf32>": "missing dimension operand",
    f"memref.realloc %row : {ROW} to memref<9xf32, 1>": "different memory spaces",
    "%0 = memref.alloca_scope -> f32 {}": "has 0 operands, but region successor needs 1",
    f"memref.load %grid[%i] : {GRID}": "expected 2 but got 1",
    "memref.load %t[%i] : tensor<6xf32>": "expected builtin.memref",
    f"memref.store %x, %row[] : {ROW}": "not equal to memref rank",
    f"memref.copy %row, %grid : {ROW} to {GRID}": "same shape",
    f"memref.cast %row : {ROW} to memref<6xf32, strided<[2]>>": "cast incompatible",
    f"memref.memory_space_cast %row : {ROW} to memref<?xf32, 1>": "cast incompatible",
    f"memref.subview %grid[0, 0] [3, 2] [1, 1] : {GRID} to memref<3x2xf32>": "mismatch of result layout",
    f"memref.subview %grid[1, 0] [1, 6] [1, 1] : {GRID} to {ROW}": "mismatch of result layout",
    f"memref.subview %grid[0, 0] [2, 6] [1, 1] : {GRID} to {ROW}": "mismatch of result sizes",
    f"memref.subview %row[0] [4] [2] : {ROW} to memref<4xf32, strided<[2]>>": "runs out-of-bounds: 6 >= 6",
    f"memref.collapse_shape %gapped [[0, 1]] : memref<3x2xf32, strided<[6, 1]>> into {ROW}": "non-contiguous",
    f"memref.collapse_shape %grid [[1, 0]] : {GRID} into memref<18xf32>": "must be contiguous",
    f"memref.expand_shape %row [[0, 1]] output_shape [2, 2] : {ROW} into memref<2x2xf32>": "group size (4)",
    f"memref.expand_shape %row [[0, 1]] output_shape [3, 2] : {ROW} into memref<2x3xf32>": "at pos 0",
    f"memref.reshape %row(%bytes) : ({ROW}, memref<9xi8>) -> memref<?xf32>": "length of shape operand",
    f"memref.transpose %grid (i, j) -> (j, i) : {GRID} to memref<6x3xf32>": "not equivalent",
    f"memref.transpose %grid (i, j) -> (j, j) : {GRID} to {GRID}": "expected a permutation map",
    "memref.view %bytes[%i][] : memref<9xi8> to memref<2xf32, strided<[2]>>": "unsupported map",
    f"memref.reinterpret_cast %row to offset: [%i], sizes: [6], strides: [1] : {ROW} to {ROW}": "offset = dynamic",
    f"%0:2 = memref.extract_strided_metadata %row : {ROW} -> memref<f32>, index": "are incompatible",
    f"memref.assume_alignment %row, 6 : {ROW}": "power of 2",
    f"memref.prefetch %row[%i], peek, locality<1>, data : {ROW}": "'read' or 'write'",
    f"memref.atomic_rmw ori %x, %row[%i] : (f32, {ROW}) -> f32": "expects an integer type",
    f"memref.generic_atomic_rmw %row[%i] : {ROW} {{ ^b(%old: f32): memref.atomic_yield %c : i1 }}": "types mismatch",
    f"memref.dma_start %grid[%i], %row[%i], %i, %row[%i] : {GRID}, {ROW}, {ROW}": "source indices to be of index",
    f"memref.dma_wait %grid[%i], %i : {GRID}": "expected 2, but got 1",
    "memref.get_global @f : memref<3xf32>": "does not reference a valid global",
    f"memref.get_global @buffer : {ROW}": "does not match type 'memref<3xf32>'",
    "bufferization.alloc_tensor(%i) copy(%t) : tensor<6xf32>": "dynamic sizes not needed",
    f"bufferization.to_tensor %row : {ROW} to tensor<?xf32>": "shapes do not match",
    f"bufferization.materialize_in_destination %t in %row : (tensor<6xf32>, {ROW}) -> ()": "'writable' must be",
    f"bufferization.dealloc (%row : {ROW}) if (%c, %c)": "same number of conditions",
    "shape.shape_of %t : tensor<6xf32> -> tensor<6xindex>": "inferred type(s) 'tensor<1xindex>'",
    "ml_program.global_load @buffer : i32": "undefined global: @buffer",
    "ml_program.global_load @state : f32": "typed 'i32' as 'f32'",
    "ml_program.global_load_const @state : i32": "from mutable global",
    "ml_program.global_store @fixed = %x : f32": "immutable global",
}

FILES = {
    "%0 = memref.alloca() : memref<f32>": "AutomaticAllocationScope",
    "memref.global @g : memref<?xf32>": "static shaped memref",
    "memref.global private @g : memref<f32>": "'@'-identifier",
    "memref.global @g : memref<f32> = 1.0": "unit or elements attribute",
    "memref.global @g : memref<3xi8> = dense<[1, 2]>": "does not match type ([3])",
    "memref.global @g : memref<i8> = dense<1> {next = dense<1>}": "expected ':'",
    "ml_program.global private @g : i32": "must have an initial value",
}


@pytest.mark.parametrize(("op", "message"), OPS.items())
def test_an_invalid_op_is_refused(op, message):
    with pytest.raises(pyopt.Error, match=re.escape(message)):
        pyopt.parse(FUNCTION.format(op))


@pytest.mark.parametrize(("text", "message"), FILES.items())
def test_an_invalid_top_level_op_is_refused(text, message):
    with pytest.raises(pyopt.Error, match=re.escape(message)):
        pyopt.parse(text)
