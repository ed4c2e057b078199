"""Which values may stand for dims and for symbols.

A symbol keeps one value throughout an affine scope; a dim may also follow the affine loops in it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.families.shaped import DimOp
from pyopt.interfaces import interface
from pyopt.interfaces.loops import affine_counters
from pyopt.interfaces.memory import is_shape_cast
from pyopt.interfaces.sizes import result_sizes
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op, Region, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, BufferType

Needs = Sequence[Value] | None
"""The values on whose validity another's depends; None if it is invalid whatever they are."""


@interface
def is_index_arithmetic(op: Op) -> bool:
    """Whether its results are valid dims when its operands are."""
    return False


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
    return loop if loop and value in affine_counters(loop) else None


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
    if isinstance(op, DimOp):
        return () if _is_top_level(op.operands[0]) else _size_needs(*op.operands)
    may_divide_by_zero = op.traits & Trait.DIVISION and not op.is_speculatable()
    return op.operands if op.traits & Trait.PURE and not op.regions and not may_divide_by_zero else None


def _size_needs(shaped: Value, index: Value) -> Needs:
    """The operand that gave a new buffer or view this size."""
    axis, op = constant_int(index), shaped.producer
    while op and is_shape_cast(op) and op.operands[0].type.has_rank:
        op = op.operands[0].producer
    sizes = result_sizes(op) if op and isinstance(shaped.type, BufferType) else None
    if axis is None or sizes is None or not 0 <= axis < len(sizes):
        return None
    size = sizes[axis]
    return () if isinstance(size, int) else [size]


def _dim_needs(value: Value, scope: Region | None) -> Needs:
    op = value.producer
    if op and is_index_arithmetic(op) and not _is_visible_from(value, scope):
        return op.operands
    return () if induction_loop(value) or is_valid_symbol(value, scope) else None
