"""Canonicalisation of `scf.for`."""

from __future__ import annotations

from pyopt.dialects import func, tensor
from pyopt.dialects.scf import For, If, IndexSwitch
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.core import Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, RankedTensorType, Type
from pyopt.patterns.scf.edits import replace_yield
from pyopt.patterns.scf.trip_count import trip_count
from pyopt.rewrite.blocks import only_yields, replace_by_block
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(For)
def remove_trivial_loop(op: For, rewriter: Rewriter) -> bool:
    """A loop that runs never or once, or that surely runs and only yields values from outside."""
    count = trip_count(op.lower_bound, op.upper_bound, op.step, unsigned=op.unsigned_cmp)
    yielded = op.body.terminator.operands
    if count == 0:
        rewriter.replace(op, op.init_args)
    elif count == 1:
        replace_by_block(op, op.body, rewriter, [op.lower_bound, *op.init_args])
    elif count and only_yields(op.body) and not any(map(op.defines, yielded)):
        rewriter.replace(op, list(yielded))
    else:
        return False
    return True


def _keeps_shape(op: For, index: int, type: Type) -> bool:
    """Whether a carried tensor that starts with the static sizes of `type` ends each iteration with them.

    Only a function without a body is trusted, to return the shape of its first operand of the same type.
    """
    pending, seen = [op.body.terminator.operands[index]], {op.iter_args[index]}
    while pending:
        value = pending.pop()
        if value in seen or _has_static_sizes(value.type, type):
            continue
        seen.add(value)
        sources = _shape_sources(value)
        if not sources:
            return False
        pending += sources
    return True


def _has_static_sizes(found: Type, wanted: Type) -> bool:
    return (
        isinstance(found, RankedTensorType)
        and found.rank == wanted.rank
        and all(size in (DYNAMIC, other) for size, other in zip(wanted.shape, found.shape, strict=True))
    )


def _shape_sources(value: Value) -> list[Value]:
    """Values of which one has this value's shape; none if that is unknown."""
    index, producer = value.index, value.producer
    if producer is None:
        loop = value.block.parent if value.block else None
        return [loop.results[index - 1]] if isinstance(loop, For) else []
    if isinstance(producer, For):
        return [producer.init_args[index], producer.body.terminator.operands[index]]
    if isinstance(producer, (If, IndexSwitch)):
        return [edge.passed[index] for edge in producer.edges()]
    if isinstance(producer, DestinationStyle):
        return producer.inits[index : index + 1]
    if isinstance(producer, tensor.Cast):
        return producer.operands
    if producer.traits & Trait.ELEMENTWISE or (isinstance(producer, func.DirectCall) and producer.calls_a_declaration):
        return [operand for operand in producer.operands if operand.type is value.type][:1]
    return []


@pattern(For)
def carry_uncast_tensor(op: For, rewriter: Rewriter) -> bool:
    """for(cast(x)) = cast(for(x)), if the cast only forgets sizes and every iteration keeps them."""
    for index, (init, result) in enumerate(zip(op.init_args, op.results, strict=True)):
        if not isinstance(init.producer, tensor.Cast) or len(result.uses) != 1:
            continue
        source = init.producer.operands[0]
        forgets = source.type is not init.type and tensor.preserves_static_information(init.type, source.type)
        if forgets and _keeps_shape(op, index, source.type):
            _carry(op, index, source, rewriter)
            return True
    return False


def _carry(op: For, index: int, init: Value, rewriter: Rewriter) -> None:
    def cast_one(values: list[Value], type: Type) -> list[Value]:
        return [*values[:index], rewriter.add(tensor.Cast.build(values[index], type)), *values[index + 1 :]]

    inits, old_type = op.init_args, op.results[index].type
    inits[index] = init
    new = For.build(op.lower_bound, op.upper_bound, op.step, inits)
    new.attributes = op.attributes
    rewriter.insert(new)
    rewriter.at_start(new.body)
    rewriter.inline_block(op.body, new.body, None, [new.induction_var, *cast_one([*new.iter_args], old_type)])
    rewriter.before(new.body.terminator)
    replace_yield(new.body, cast_one(new.body.terminator.operands, init.type), rewriter)
    rewriter.after(new)
    rewriter.replace(op, cast_one(new.results, old_type))


PATTERNS = [remove_trivial_loop, carry_uncast_tensor]
