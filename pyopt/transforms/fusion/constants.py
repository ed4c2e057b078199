"""Moves fills and constants into the bodies that read them, and folds transposes of constants."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyopt.dialects import arith
from pyopt.dialects.linalg import Fill, Generic, Structured
from pyopt.dialects.linalg.loops import indexing_fault
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElements, storage_bytes
from pyopt.ir.types import FloatType, IntegerType, RankedTensorType
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control


@pattern(Generic)
def read_fill_value(op: Generic, rewriter: Rewriter) -> bool:
    """Every element of fill(x) is x, converted to the element type as the fill converts it."""
    changed = False
    for position, value in enumerate(op.inputs):
        fill = value.producer
        if isinstance(fill, Fill) and op.reads(position):
            accept("fuse", "fill", op, fill)
            scalar = arith.convert_scalar(rewriter, fill.inputs[0], value.type.element, False)
            rewriter.replace_uses(op.body.arguments[position], scalar)
            changed = True
    return changed


@pattern(Generic)
def inline_constant_input(op: Generic, rewriter: Rewriter) -> bool:
    """A scalar or splat constant input is one scalar. Legal if the other operands give every loop its size."""
    for position, value in enumerate(op.inputs):
        constant = value.constant
        if isinstance(constant, DenseElements) and isinstance(value.type, RankedTensorType):
            constant = constant.splat if isinstance(value.type.element, (IntegerType, FloatType)) else None
        if not isinstance(constant, (IntegerAttr, FloatAttr)) or not op.on_tensors:
            continue
        inputs, maps, body = op.inputs, list(op.maps), op.body
        del inputs[position], maps[position]
        if indexing_fault(tuple(maps), tuple([value.type for value in inputs + op.inits]), op.loop_count):
            return False
        scalar = rewriter.add(arith.Constant.build(constant))
        new = rewriter.insert(Generic.build(inputs, op.inits, maps, op.iterators, op.regions[0].take()))
        rewriter.replace_uses(body.arguments[position], scalar)
        body.set_arguments(body.arguments[:position] + body.arguments[position + 1 :])
        rewriter.revisit(body)
        rewriter.replace(op, new)
        return True
    return False


def _transposed(source: DenseElements, axes: Sequence[int]) -> bytes:
    """The data with result axis i running along source axis axes[i]."""
    shape, size, data = source.type.shape, storage_bytes(source.type.element), source.data
    if source.is_splat or not data:
        return data
    strides = [math.prod(shape[axis + 1 :]) for axis in axes]
    starts = [0]
    for axis, stride in zip(axes[:-1], strides, strict=False):
        starts = [start + index * stride for start in starts for index in range(shape[axis])]
    step, span = strides[-1], strides[-1] * shape[axes[-1]]
    result = bytearray(len(data))
    for byte in range(size):  # Slicing moves a whole row of one byte of each element at a time.
        plane = data[byte::size]
        result[byte::size] = b"".join([plane[start : start + span : step] for start in starts])
    return bytes(result)


def constant_folding(control: Control) -> Pattern:
    @pattern(Structured)
    def fold_constant_transpose(op: Structured, rewriter: Rewriter) -> bool:
        """A permuted copy of a dense constant is a constant."""
        if (
            len(op.operands) != 2
            or len(op.results) != 1
            or not isinstance(source := op.operands[0].constant, DenseElements)
        ):
            return False
        type, body = op.result.type, op.body
        if body.first is not body.last or op.yielded != body.arguments[:1] or not type.is_static:
            return False
        if not isinstance(type.element, (IntegerType, FloatType)) or not all(map.is_permutation for map in op.maps):
            return False
        if control(op, 0):
            return False
        source_loops, result_loops = (map.bare_dims for map in op.maps)
        data = _transposed(source, [source_loops.index(loop) for loop in result_loops])
        rewriter.replace(op, arith.Constant.build(DenseElements.from_bytes(type, data)))
        return True

    return fold_constant_transpose
