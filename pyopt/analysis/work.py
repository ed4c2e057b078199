"""What kind of work a structured op does, and how often a consumer would repeat it."""

from __future__ import annotations

import math

from pyopt.analysis.coverage import is_injective
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Structured
from pyopt.interfaces.scalars import ScalarKind, added_product, rounds, scalar_kind
from pyopt.ir.core import Op, Value
from pyopt.ir.types import DYNAMIC

_CASTS = ScalarKind.WIDENING, ScalarKind.NARROWING, ScalarKind.INTEGER_TO_FLOAT

Reshape = (tensor.ExpandShape, tensor.CollapseShape)


def behind_reshapes(value: Value) -> Op | None:
    """The op that makes the value's elements."""
    while isinstance(value.producer, Reshape):
        value = value.producer.src
    return value.producer


def is_heavy(scalar: Op) -> bool:
    """Whether the op is costly to repeat: a math function or a division."""
    return scalar_kind(scalar) in (ScalarKind.FUNCTION, ScalarKind.DIVISION)


def only_moves_data(op: Structured) -> bool:
    """Whether the body only yields, as that of a copy, transpose, broadcast or fill does."""
    return op.body.first is op.body.last


def only_widens(op: Structured) -> bool:
    """Whether the op is a copy into a wider type, which its readers are better off doing themselves."""
    first = op.body.first
    return first is not None and first.next is op.body.last and scalar_kind(first) is ScalarKind.WIDENING


def _uncast(value: Value) -> Value:
    return value.producer.operands[0] if value.producer and scalar_kind(value.producer) in _CASTS else value


def is_contraction(op: Structured) -> bool:
    """out += a * b, where a and b do not follow the same loops: a matmul, a convolution or their kin."""
    if op.is_all_parallel or len(op.results) != 1 or op.input_count < 2:
        return False
    total, running = op.yielded[0].producer, op.body.arguments[-1]
    product = added_product(total, lambda term: _uncast(term).producer)
    if total is None or product is None or running not in total.operands:
        return False
    sources = [_source(factor) for factor in product.operands]
    if any(source.producer or source.block is not op.body for source in sources):
        return False
    first, second = (op.maps[source.index].used_dims for source in sources)
    return first != second


def _source(factor: Value) -> Value:
    """The factor as it was before any cast, and before a quantised op subtracted its zero point."""
    if factor.producer and scalar_kind(factor.producer) is ScalarKind.DIFFERENCE and not rounds(factor.producer):
        factor = factor.producer.operands[0]
    return _uncast(factor)


def is_batched(op: Structured) -> bool:
    """Whether it is a contraction with a loop that both factors and the result have."""
    return is_contraction(op) and bool(op.maps[0].used_dims & op.maps[1].used_dims & op.maps[-1].used_dims)


def reads_per_element(op: Structured, position: int) -> int:
    """About how often the op reads each element of an operand: exactly 1 if at most once, DYNAMIC if unknown."""
    map, sizes, shape = op.maps[position], op.known_loop_sizes, op.operands[position].type.shape
    if map.is_permutation or is_injective(map, sizes):
        return 1
    if map.is_projected_permutation:
        sizes, shape = tuple([size for loop, size in enumerate(sizes) if loop not in map.used_dims]), ()
    if DYNAMIC in sizes or DYNAMIC in shape:
        return DYNAMIC
    return max(2, round(math.prod(sizes) / max(1, math.prod(shape))))
