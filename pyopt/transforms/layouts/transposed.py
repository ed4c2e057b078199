"""Gives one operand of a matmul or a convolution another order of axes, by a transpose before the op."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.linalg import BatchMatmul, Matmul, Named, Structured, Transpose, named_op
from pyopt.dialects.linalg.indexed import steps_attribute
from pyopt.dialects.linalg.named import CAST_UNSIGNED
from pyopt.ir.attributes import ArrayAttr, Attributes
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, MemRefType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import permuted
from pyopt.transforms.refusal import RefusalError

_FEATURES_LAST: dict[type[Structured], str] = {
    named_op(f"conv_2d_nhwc_fhwc{suffix}"): f"conv_2d_nhwc_hwcf{suffix}" for suffix in ("", "_q")
}


def _transposed(source: Value, permutation: list[int], rewriter: Rewriter) -> Value:
    shape, element = permuted(source.type.shape, permutation), source.type.element
    sizes: list[Mixed] = [
        rewriter.add(rewriter.new_dim(source, axis)) if size == DYNAMIC else size
        for axis, size in zip(permutation, shape, strict=True)
    ]
    if not isinstance(source.type, MemRefType):
        return rewriter.add(Transpose.build(source, rewriter.add(tensor.Empty.build(sizes, element)), permutation))
    from pyopt.dialects import memref

    dynamic = [size for size in sizes if isinstance(size, Value)]
    buffer = rewriter.add(memref.Alloc.from_groups([dynamic, []], [MemRefType(shape, element)]))
    rewriter.insert(Transpose.build(source, buffer, permutation))
    return buffer


def transpose_matmul(op: Matmul | BatchMatmul, factor: int, rewriter: Rewriter) -> Named:
    """a * b is transpose(a)ᵀ * b, or likewise for factor 1. The op must be on tensors and have its usual maps."""
    if op.has_own_maps or not op.results:
        raise RefusalError("it must be on tensors, and have no maps of its own", op)
    rewriter.before(op)
    inputs, maps = op.inputs, list(op.maps)
    *batch, rows, columns = range(inputs[factor].type.rank)
    permutation = [*batch, columns, rows]
    inputs[factor] = _transposed(inputs[factor], permutation, rewriter)
    maps[factor] = maps[factor].with_results(permuted(maps[factor].results, permutation))
    converts = any(value.type.element is not op.result.type.element for value in inputs)
    cast: Attributes = {"cast": CAST_UNSIGNED} if op.cast is CAST_UNSIGNED and converts else {}
    new = type(op).build(inputs, op.inits, {**cast, "indexing_maps": ArrayAttr(maps)})
    rewriter.replace(op, new)
    return new


def transpose_filter(op: Structured, rewriter: Rewriter) -> Named:
    """A 2-d convolution whose filter has its features first becomes the one that has them last. Always legal."""
    if type(op) not in _FEATURES_LAST:
        raise RefusalError("it is no convolution of an NHWC image by an FHWC filter", op)
    rewriter.before(op)
    image, filter, *zero_points = op.inputs
    steps = {name: op.attributes.get(name, steps_attribute([1, 1])) for name in ("strides", "dilations")}
    inputs = [image, _transposed(filter, [1, 2, 3, 0], rewriter), *zero_points]
    new = named_op(_FEATURES_LAST[type(op)]).build(inputs, op.inits, steps)
    rewriter.replace(op, new)
    return new
