"""Takes the scale of a fused dequantisation out of the sum."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyopt.analysis.weights import is_all_zeros
from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import PARALLEL, REDUCTION, Generic
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import F32, F64, RankedTensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.pointwise import Formula, body_of, pointwise, zeros

_TO_FLOAT = (arith.SIToFP, arith.UIToFP)


def _factors(op: Generic, kind: type[Op]) -> Iterator[Op]:
    """The op of this kind in a body `out + x * kind(...)`, whose steps have no other use.

    It must be in f32 or f64, since a sum of unscaled numbers could overflow a narrower type.
    """
    if op.is_all_parallel or len(op.results) != 1 or op.result.type.element not in (F32, F64) or op.index_ops:
        return
    if not (all(map.is_projected_permutation for map in op.maps) and is_effect_free(op)):
        return
    total, running = op.yielded[0].producer, op.body.arguments[-1]
    if not isinstance(total, arith.AddF) or running not in total.operands or len(running.uses) != 1:
        return
    product = next((term.producer for term in total.operands if term is not running), None)
    if isinstance(product, arith.MulF) and product.use_count == total.use_count == 1:
        for other in product.operands:
            if isinstance(other.producer, kind) and len(other.uses) == 1 and other.block is op.body:
                yield other.producer


def _is_input(op: Generic, scalar: Value) -> bool:
    return scalar in op.body.arguments[: op.input_count]


def _reductions(op: Generic) -> set[int]:
    return {loop for loop, iterator in enumerate(op.iterators) if iterator == REDUCTION}


def _maps(order: Sequence[int], layouts: Sequence[Sequence[int]]) -> list[AffineMap]:
    """For a nest with these of the old loops, the maps whose subscripts are those."""
    return [AffineMap.projection(len(order), map(order.index, loops)) for loops in layouts]


def _is_a_step(scalar: Value, body: Block) -> bool:
    is_arithmetic = isinstance(scalar.producer, (arith.MulF, arith.SubF, arith.AddF, *_TO_FLOAT))
    return is_arithmetic and scalar.block is body and len(scalar.uses) == 1


def _widened(scalar: Value, wide: Type, body: Block, builder: Builder) -> Value:
    """The same formula, with each of its steps in the wide type."""
    step = scalar.producer
    if step is None or not _is_a_step(scalar, body):
        return builder.add_folded(arith.ExtF.build(scalar, wide))
    if isinstance(step, _TO_FLOAT):
        return builder.add(type(step).build(step.operands[0], wide))
    return builder.add(type(step).build(*[_widened(operand, wide, body, builder) for operand in step.operands]))


@pattern(Generic)
def dequantise_in_wide_type(op: Generic, rewriter: Rewriter) -> bool:
    """extf((q - z) * s) is (q - extf(z)) * extf(s) as a factor in a sum: CPUs round to half precision slowly."""
    for extension in _factors(op, arith.ExtF):
        if _is_a_step(narrow := extension.operands[0], op.body):
            accept("reassociate", "a factor computed in the type of the sum", op)
            rewriter.before(extension)
            rewriter.replace(extension, _widened(narrow, extension.result.type, op.body, rewriter))
            return True
    return False


@pattern(Generic)
def convert_scales_first(op: Generic, rewriter: Rewriter) -> bool:
    """An input that is only converted, and stays the same along a part of the sum, is converted by an op before."""
    if not any(_factors(op, arith.MulF)):
        return False
    for cast in op.body.ops:
        if not isinstance(cast, (arith.ExtF, *_TO_FLOAT)) or not _is_shared_along_sum(op, element := cast.operands[0]):
            continue
        source, wide = op.operands[element.index], cast.result.type
        if isinstance(source.type, RankedTensorType):
            accept("reassociate", "a scale converted once, before the sum", op)
            reads, sizes = [(source, AffineMap.identity(source.type.rank))], tensor.sizes_of(rewriter, source)
            converted = pointwise(rewriter, reads, sizes, wide, _converting(cast))
            rewriter.set_operand(op, element.index, converted)
            element.type = wide
            rewriter.replace(cast, element)
            return True
    return False


def _converting(cast: Op) -> Formula:
    return lambda inside, element: inside.clone(cast, {cast.operands[0]: element}).result


def _is_shared_along_sum(op: Generic, scalar: Value) -> bool:
    """Whether it is an input with one use, and lacks one of the reduction loops."""
    return _is_input(op, scalar) and len(scalar.uses) == 1 and bool(_reductions(op) - op.maps[scalar.index].used_dims)


@pattern(Generic)
def factor_out_scale(op: Generic, rewriter: Rewriter) -> bool:
    """sum[g, k](x * (q * s[g])) is sum[g](s[g] * sum[k](x * q)), where s is an input with no other use."""
    for scaling in _factors(op, arith.MulF):
        for scale in scaling.operands:
            if _is_shared_along_sum(op, scale):
                accept("reassociate", "a scale taken out of the sum", op)
                _sum_then_scale(op, scaling, scale, rewriter)
                return True
    return False


def _sum_then_scale(op: Generic, scaling: Op, scale: Value, rewriter: Rewriter) -> None:
    position, body = scale.index, op.body
    scale_loops, result_loops = op.maps[position].bare_dims, op.maps[-1].bare_dims
    outer = [*[loop for loop in result_loops if loop not in scale_loops], *scale_loops]
    inner = [loop for loop in range(op.loop_count) if loop not in outer]
    kept, sizes = [at for at in range(op.input_count) if at != position], op.loop_sizes(rewriter)
    start = zeros(rewriter, [sizes[loop] for loop in outer], scale.type)
    rewriter.replace(scaling, next(factor for factor in scaling.operands if factor is not scale))
    body.set_arguments([*[body.arguments[at] for at in kept], body.arguments[-1]])
    maps = _maps(outer + inner, [*[op.maps[at].bare_dims for at in kept], outer])
    iterators = [PARALLEL] * len(outer) + [REDUCTION] * len(inner)
    sums = rewriter.add(Generic.build([op.operands[at] for at in kept], [start], maps, iterators, op.regions[0].take()))

    order = sorted(outer, key=lambda loop: op.iterators[loop] == REDUCTION)
    inputs, init = [sums, op.operands[position]], op.inits[0]
    adds_nothing = len(outer) == len(result_loops) and is_all_zeros(init)

    def formula(inside: Builder, total: Value, factor: Value, running: Value) -> Value:
        product = inside.add(arith.MulF.build(total, factor))
        return product if adds_nothing else inside.add(arith.AddF.build(running, product))

    maps, iterators = _maps(order, [outer, scale_loops, result_loops]), [op.iterators[loop] for loop in order]
    rewriter.replace(op, Generic.build(inputs, [init], maps, iterators, body_of(rewriter, [*inputs, init], formula)))
