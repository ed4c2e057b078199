"""Which values may stand for dims and for symbols.

A symbol keeps one value throughout an affine scope; a dim may also follow the affine loops in it.
Loops and the ops of later dialects are known here by name, so that this module loads none of them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op, Region, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX

_DIM_OPS = "memref.dim", "tensor.dim"
_INDEX_ARITHMETIC = "affine.apply", "affine.delinearize_index", "affine.linearize_index"

Needs = Sequence[Value] | None
"""The values on whose validity another's depends; None if it is invalid whatever they are."""


def scope_of(op: Op) -> Region | None:
    """The region of the nearest affine scope around the op."""
    while op.block and (region := op.block.region) and region.parent:
        op = region.parent
        if op.traits & Trait.AFFINE_SCOPE:
            return region
    return None


def induction_loop(value: Value) -> Op | None:
    """The `affine.for` or `affine.parallel` that counts with this value."""
    loop = value.block.parent if value.producer is None and value.block else None
    counts = loop and (loop.name == "affine.parallel" or (loop.name == "affine.for" and value.index == 0))
    return loop if counts else None


def is_valid_symbol(value: Value, scope: Region | None = None) -> bool:
    """The scope defaults to the one that defines the value; likewise for dims."""
    if _is_top_level(value) and scope is None:
        return value.type is INDEX
    return _holds_throughout(value, scope, _symbol_needs)


def is_valid_dim(value: Value, scope: Region | None = None) -> bool:
    return (scope is None and _is_top_level(value)) or _holds_throughout(value, scope, _dim_needs)


def verify_operands(op: Op, map: AffineMap, operands: Sequence[Value]) -> None:
    scope = scope_of(op)
    if not all(is_valid_dim(value, scope) for value in operands[: map.dim_count]):
        raise op.error("operand cannot be used as a dimension id")
    if not all(is_valid_symbol(value, scope) for value in operands[map.dim_count :]):
        raise op.error("operand cannot be used as a symbol")


def _holds_throughout(value: Value, scope: Region | None, needs: Callable[[Value, Region | None], Needs]) -> bool:
    scope = scope or (scope_of(value.producer) if value.producer else None)
    pending, seen = [value], {value}
    while pending:
        value = pending.pop()
        needed = needs(value, scope) if value.type is INDEX else None
        if needed is None:
            return False
        pending += [other for other in needed if other not in seen]
        seen.update(needed)
    return True


def _is_top_level(value: Value) -> bool:
    owner = value.block.parent if value.block else None
    return owner is not None and bool(owner.traits & Trait.AFFINE_SCOPE)


def _is_visible_from(value: Value, region: Region | None) -> bool:
    home = value.block.region if value.block else None
    while region is not None and region is not home:
        owner = region.parent
        region = owner.block.region if owner and owner.block and not owner.traits & Trait.ISOLATED else None
    return region is not None


def _symbol_needs(value: Value, scope: Region | None) -> Needs:
    if _is_visible_from(value, scope):
        return ()
    op = value.producer
    if op is None:
        return None
    if op.name in _DIM_OPS:
        return () if _is_top_level(op.operands[0]) else _size_needs(*op.operands)
    may_divide_by_zero = op.traits & Trait.DIVISION and not op.is_speculatable()
    return op.operands if op.traits & Trait.PURE and not op.regions and not may_divide_by_zero else None


def _size_needs(shaped: Value, index: Value) -> Needs:
    """The operand that gave a new buffer or view this size."""
    axis, op = constant_int(index), shaped.producer
    while op and op.name == "memref.cast" and op.operands[0].type.has_rank:
        op = op.operands[0].producer
    if axis is None or op is None or op.name not in ("memref.alloc", "memref.view", "memref.subview"):
        return None
    shape = op.result.type.shape
    if not 0 <= axis < len(shape):
        return None
    if shape[axis] != DYNAMIC:
        return ()
    first = {"memref.alloc": 0, "memref.view": 2}.get(op.name, sum(op.segments[:2]))
    return op.operands[first + shape[:axis].count(DYNAMIC) :][:1]


def _dim_needs(value: Value, scope: Region | None) -> Needs:
    op = value.producer
    if op and op.name in _INDEX_ARITHMETIC and not _is_visible_from(value, scope):
        return op.operands
    return () if induction_loop(value) or is_valid_symbol(value, scope) else None
