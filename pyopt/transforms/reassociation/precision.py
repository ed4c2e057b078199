"""Computes in f32 what a front end widens to f64 and narrows again, as torch-mlir does with a variance."""

from __future__ import annotations

from pyopt.analysis.work import Reshape
from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import Generic
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.core import Op, Value
from pyopt.ir.types import F32, F64, RankedTensorType
from pyopt.rewrite.observers import accept, decline, rewritten
from pyopt.rewrite.rewriter import Rewriter

_ARITHMETIC = (ScalarKind.SUM, ScalarKind.DIFFERENCE, ScalarKind.PRODUCT, ScalarKind.DIVISION, ScalarKind.FUNCTION)


def _is_wide(value: Value) -> bool:
    return isinstance(value.type, RankedTensorType) and value.type.element is F64


def _island(start: Op) -> tuple[dict[Op, None], bool]:
    """The ops that f64 tensors link to this one, and whether all those tensors are made by ops."""
    ops, pending, seen, is_closed = {start: None}, [start], set(), True
    while pending:
        op = pending.pop()
        for value in filter(_is_wide, (*op.operands, *op.results)):
            if value not in seen:
                seen.add(value)
                is_closed &= value.producer is not None
                pending += [linked for linked in (value.producer, *value.users) if linked and linked not in ops]
                ops |= dict.fromkeys(filter(None, (value.producer, *value.users)))
    return ops, is_closed


def _can_narrow(op: Op) -> bool:
    if not isinstance(op, Generic):
        return isinstance(op, (*Reshape, tensor.Empty, tensor.Dim))
    return F64 not in op.operand_types and all(
        isinstance(scalar, (arith.ExtF, arith.TruncF)) or scalar_kind(scalar) in _ARITHMETIC
        for scalar in op.body.ops[:-1]
        if scalar.regions or F64 in (*scalar.operand_types, *scalar.result_types)
    )


def _narrow_body(op: Generic, rewriter: Rewriter) -> None:
    for scalar in op.body.ops:
        for position, value in enumerate(scalar.operands):
            if value.type is F64 and value.block is not op.body:
                rewriter.before(op)
                rewriter.set_operand(scalar, position, rewriter.add_folded(arith.TruncF.build(value, F32)))
    for value in (*op.body.arguments, *[result for scalar in op.body.ops for result in scalar.results]):
        if value.type is F64:
            value.type = F32
    for scalar in op.body.ops:
        if isinstance(scalar, (arith.ExtF, arith.TruncF)) and scalar.operand_types == scalar.result_types:
            rewriter.replace(scalar, scalar.operands[0])


def narrow_wide_sums(root: Op) -> None:
    """truncf(f(extf(x))) is f(x), if f has a reduction, is plain arithmetic, and no f64 tensor enters or leaves it."""
    seen: set[Op] = set()
    rewriter = Rewriter()
    for start in root.walk():
        if start in seen or not isinstance(start, Generic) or start.is_all_parallel:
            continue
        if not any(map(_is_wide, start.results)):
            continue
        ops, is_closed = _island(start)
        seen.update(ops)
        if not (is_closed and all(map(_can_narrow, ops))):
            decline("reassociate", "the f64 values come from or go to more than plain arithmetic", start)
            continue
        accept("reassociate", "an f64 sum of narrower numbers, computed in f32", start)
        for op in ops:
            rewriter.location = op.location
            for result in filter(_is_wide, op.results):
                result.type = RankedTensorType(result.type.shape, F32, tensor.encoding_of(result.type))
            if isinstance(op, Generic):
                _narrow_body(op, rewriter)
            rewriter.modified(op)
        rewritten("narrow_wide_sums", start)
