"""Recognises a `linalg.generic` as a named op.

The maps pick a candidate. A contraction, convolution or pooling is then taken only if its body, built
from its own definition, computes what the generic's does.
"""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.dialects import arith, math
from pyopt.dialects.linalg import (
    PARALLEL,
    REDUCTION,
    BatchMatmul,
    Broadcast,
    Copy,
    Fill,
    Generic,
    Matmul,
    Named,
    Structured,
    Transpose,
    catalog,
)
from pyopt.dialects.linalg.bodies import UnsupportedTypesError
from pyopt.dialects.linalg.indexed import notation_iterators, notation_maps, steps_attribute, window_loops
from pyopt.dialects.linalg.named import CAST_UNSIGNED
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.affine_expr import Add, AffineExpr, Const, Dim, Mul
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.types import I1, ComplexType, FloatType
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

_POINTWISE: dict[type[Op], str] = {
    math.Exp: "exp",
    arith.AddF: "add",
    arith.SubF: "sub",
    arith.MulF: "mul",
    arith.DivF: "div",
}
_UNUSUAL_IN_WINDOWS = ScalarKind.NARROWING, ScalarKind.FLOAT_TO_INTEGER, ScalarKind.OR
"""Upstream leaves a convolution or pooling generic if it narrows, or works on booleans or complex numbers."""
_PERMISSIONS = ("fastmath", "overflowFlags")
"""Attributes that only allow more results, so that an op without them is still right."""


@pattern(Generic)
def specialize_generic(op: Generic, rewriter: Rewriter) -> bool:
    """Legal when the named op reads and writes the same elements, and computes the same function of them."""
    if named := named_form(op):
        rewriter.replace(op, named)
    return named is not None


def named_form(op: Generic) -> Structured | None:
    """The named op that can take its place, in no block yet."""
    if len(op.inits) != 1:
        return None
    if op.is_all_parallel:
        return _movement(op) if op.body.first is op.body.last else _pointwise(op)
    return _matmul(op) or _windowed(op)


def _movement(op: Generic) -> Structured | None:
    """A body that only yields: a fill, copy, broadcast or transpose, provided that it writes every element."""
    (yielded,), (init,), inputs, target = op.yielded, op.inits, op.inputs, op.maps[-1]
    if not target.is_permutation:
        return None
    if not inputs:
        return Fill.build(yielded, init) if isinstance(yielded.producer, arith.Constant) else None
    if len(inputs) != 1 or yielded is not op.body.arguments[0]:
        return None
    input, source = inputs[0], op.maps[0]
    if source.is_identity and target.is_identity:
        return Copy.build(input, init)
    if scalar_type(input.type) is input.type:
        return Fill.build(input, init)
    kept = source.bare_dims
    if not (target.is_identity and source.is_projected_permutation):
        return None
    if input.type.shape != tuple([init.type.shape[axis] for axis in kept]):
        return None  # Unlike a generic, these two do not let a dynamic size meet a static one.
    if source.is_permutation:
        return Transpose.build(input, init, map(kept.index, range(len(kept))))
    added = [axis for axis in range(op.loop_count) if axis not in kept]
    return Broadcast.build(input, init, added) if list(kept) == sorted(kept) else None


def _pointwise(op: Generic) -> Named | None:
    """A body of one op that takes each input once, in any order."""
    scalar, *rest = op.body.ops
    arguments = op.body.arguments[:-1]
    if len(rest) != 1 or type(scalar) not in _POINTWISE or op.yielded != scalar.results:
        return None
    if not op.loop_count or not all(map.is_identity for map in op.maps):
        return None
    if scalar.operands not in (arguments, arguments[::-1]) or not isinstance(scalar.result.type, FloatType):
        return None
    inputs = [op.operands[argument.index] for argument in scalar.operands]
    return catalog.named_op(_POINTWISE[type(scalar)]).build(inputs, op.inits)


def _matmul(op: Generic) -> Named | None:
    """Leading batch loops, then one loop each for m, n and k in any order; at most one input is transposed."""
    batch = op.loop_count - 3
    if len(op.operands) != 3 or batch not in (0, 1) or op.operands[-1].type.element is I1:
        return None
    axes = [map.bare_dims for map in op.maps if map.is_projected_permutation]
    if len(axes) != 3 or any(len(dims) != batch + 2 or dims[:batch] != tuple(range(batch)) for dims in axes):
        return None
    loops = [*axes[2], *[loop for loop in range(op.loop_count) if loop not in axes[2]]]
    if [op.iterators[loop] for loop in loops] != [PARALLEL] * (batch + 2) + [REDUCTION]:
        return None
    m, n, k = loops[batch:]
    lhs, rhs = axes[0][batch:], axes[1][batch:]
    if (lhs, rhs) not in (((m, k), (k, n)), ((k, m), (k, n)), ((m, k), (n, k))):
        return None
    kind = BatchMatmul if batch else Matmul
    maps = tuple([AffineMap.projection(len(loops), map(loops.index, dims)) for dims in axes])
    attributes = {} if maps == notation_maps(kind.notation) else {"indexing_maps": ArrayAttr(maps)}
    return _if_same_body(op, kind, attributes, commute=True) or _if_same_body(
        op, kind, {**attributes, "cast": CAST_UNSIGNED}, commute=True
    )


def _windowed(op: Generic) -> Named | None:
    """A convolution or pooling whose loops come in the named op's own order."""
    if isinstance(op.inits[0].type.element, ComplexType) or any(
        scalar_kind(scalar) in _UNUSUAL_IN_WINDOWS or isinstance(scalar, arith.IndexCast) for scalar in op.body.ops
    ):
        return None
    for name, notation in _windowed_rows():
        if notation_iterators(notation) != op.iterators or notation_maps(notation)[1:] != op.maps[1:]:
            continue
        steps = _window_steps(op.maps[0], notation)
        if steps is None:
            continue
        kind = catalog.named_op(name)
        attributes: dict[str, Attribute] = {}
        if "strides" in kind.inherent:
            attributes = {"strides": steps_attribute(steps[0]), "dilations": steps_attribute(steps[1])}
        elif set(steps[0] + steps[1]) != {1}:
            continue
        if named := _if_same_body(op, kind, attributes, commute=False):
            return named
    return None


def _windowed_rows() -> Iterator[tuple[str, str]]:
    yield from catalog.CONVOLUTIONS.items()
    for name, (notation, _) in catalog.POOLINGS.items():
        yield name, notation


def _window_steps(image: AffineMap, notation: str) -> tuple[list[int], list[int]] | None:
    """The strides and dilations with which the row would read its first operand through this map."""
    plain = notation_maps(notation)[0].results
    if len(image.results) != len(plain):
        return None
    factors: dict[AffineExpr, int] = {}
    for found, expected in zip(image.results, plain, strict=True):
        if isinstance(expected, Add) and isinstance(found, Add):
            terms = dict(map(_scaled_dim, (found.lhs, found.rhs)))
            if terms.keys() != {expected.lhs, expected.rhs} or min(terms.values()) < 1:
                return None
            factors |= terms
        elif found is not expected:
            return None
    pairs = window_loops(notation)
    return [factors[Dim(output)] for output, _ in pairs], [factors[Dim(window)] for _, window in pairs]


def _scaled_dim(term: AffineExpr) -> tuple[AffineExpr, int]:
    match term:
        case Mul(dim, Const(factor)):
            return dim, factor
    return term, 1


def _if_same_body(op: Generic, kind: type[Named], attributes: Attributes, commute: bool) -> Named | None:
    try:
        body = kind.build_body(op.operands, attributes)
    except UnsupportedTypesError:
        return None
    defined = body.blocks[0]
    is_same = len(defined.ops) == len(op.body.ops) and _same_value(
        defined.terminator.operands[0], op.yielded[0], op.body, commute
    )
    return kind.build(op.inputs, op.inits, attributes) if is_same else None


def _meaning(op: Op) -> tuple[object, ...]:
    attributes = {
        name: value for name, value in op.attributes.items() if name in op.inherent and name not in _PERMISSIONS
    }
    return op.name, op.result_types, attributes


def _same_value(defined: Value, found: Value, body: Block, commute: bool) -> bool:
    """Whether a value of the generic's body is this value of a named op's, which is a few ops deep."""
    expected, actual = defined.producer, found.producer
    if found.block is not body or expected is None or actual is None:
        return found.block is body and expected is actual and defined.index == found.index
    commutes = commute and scalar_kind(actual) in (ScalarKind.SUM, ScalarKind.PRODUCT)
    orders = [actual.operands, actual.operands[::-1]] if commutes else [actual.operands]
    return _meaning(expected) == _meaning(actual) and any(
        all(_same_value(a, b, body, commute) for a, b in zip(expected.operands, order, strict=True)) for order in orders
    )
