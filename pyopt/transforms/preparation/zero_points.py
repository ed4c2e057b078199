"""Takes the zero points out of a quantised matmul: sum((a - p) * (b - q)) = sum(ab) - q sum(a) - p sum(b) + pqk."""

from __future__ import annotations

from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import PARALLEL, REDUCTION, BatchMatmul, Generic, Matmul, Structured, named_op
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.types import I1, IntegerType, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted
from pyopt.transforms.pointwise import body_of, zeros


def _sums(builder: Builder, source: Value, axis: int, element: Type) -> Value:
    """The sums along an axis, in a wider type."""
    rank = source.type.rank
    kept = [other for other in range(rank) if other != axis]
    start = zeros(builder, [tensor.size_of(builder, source, other) for other in kept], element)

    def step(inside: Builder, term: Value, total: Value) -> Value:
        return inside.add(arith.AddI.build(arith.convert_scalar(inside, term, element, False), total))

    maps = [AffineMap.projection(rank, inverted([*kept, axis])), AffineMap.projection(rank, range(rank - 1))]
    iterators = [*[PARALLEL] * (rank - 1), REDUCTION]
    return builder.add(Generic.build([source], [start], maps, iterators, body_of(builder, [source, start], step)))


def _corrected(inside: Builder, total: Value, *scalars: Value) -> Value:
    """The scalars are pairs of a sum and a zero point, then pqk if there are two pairs, then the unused `out`."""
    terms = scalars[:-1]
    for summed, zero_point in zip(terms[::2], terms[1::2], strict=False):
        total = inside.add(arith.SubI.build(total, inside.add(arith.MulI.build(summed, zero_point))))
    return inside.add(arith.AddI.build(total, terms[-1])) if len(terms) % 2 else total


@pattern(named_op("quantized_matmul"), named_op("quantized_batch_matmul"))
def separate_zero_points(op: Structured, rewriter: Rewriter) -> bool:
    """Exact for integers, which wrap alike in any order. A zero point that is the constant 0 needs no term."""
    if not op.results:
        return False
    lhs, rhs, lhs_zero, rhs_zero, init = op.operands
    element, rank = init.type.element, init.type.rank
    if element is I1 or not all(isinstance(value.type.element, IntegerType) for value in op.operands):
        return decline("preprocess", "only a sum of integers can be regrouped exactly", op)
    accept("preprocess", "a quantised matmul, as a matmul and corrections for its zero points", op)
    product = rewriter.add((Matmul if rank == 2 else BatchMatmul).build([lhs, rhs], init))
    has_lhs_zero, has_rhs_zero = constant_int(lhs_zero) != 0, constant_int(rhs_zero) != 0
    if not (has_lhs_zero or has_rhs_zero):
        rewriter.replace(op, product)
        return True

    lhs_zero, rhs_zero = (arith.convert_scalar(rewriter, zero, element, False) for zero in (lhs_zero, rhs_zero))
    empty = rewriter.add(tensor.Empty.build(tensor.sizes_of(rewriter, init), element))
    *batch, row, column = range(rank)
    reads = [(product, [*batch, row, column])]
    if has_rhs_zero:
        reads += [(_sums(rewriter, lhs, column, element), [*batch, row]), (rhs_zero, [])]
    if has_lhs_zero:
        reads += [(_sums(rewriter, rhs, row, element), [*batch, column]), (lhs_zero, [])]
    if has_lhs_zero and has_rhs_zero:
        both = rewriter.add(arith.MulI.build(lhs_zero, rhs_zero))
        depth = rewriter.add(arith.IndexCast.build(rewriter.add(rewriter.new_dim(lhs, column)), element))
        reads.append((rewriter.add(arith.MulI.build(both, depth)), []))
    inputs = [value for value, _ in reads]
    maps = [*[AffineMap.projection(rank, loops) for _, loops in reads], AffineMap.identity(rank)]
    body = body_of(rewriter, [*inputs, empty], _corrected)
    result = rewriter.add(Generic.build(inputs, [empty], maps, [PARALLEL] * rank, body))
    rewriter.replace(op, tensor.cast_to(rewriter, result, init.type))
    return True
