"""Padding makes loops longer. This tells whether the steps that it adds change a result, and which values avoid that.

A sum of floats may be padded with +0.0, although a total of -0.0 then becomes +0.0.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from itertools import chain, islice, product

from pyopt.analysis.bodies import has_pure_body
from pyopt.dialects import tensor, ub
from pyopt.dialects.linalg import PARALLEL, Index, Structured
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.attributes import POISON, ArrayAttr, Attribute, FloatAttr, IntegerAttr
from pyopt.ir.core import Block, CloneMap, Op, Value
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type
from pyopt.rewrite.builder import Builder

_MOST_TRIALS = 200


def zero_of(type: Type) -> Attribute:
    """Poison, for a type that has no constants."""
    return _candidates(type)[0]


def padding_scalar(builder: Builder, value: Attribute, type: Type) -> Value:
    assert tensor.DIALECT.materialize is not None
    constant = None if value is POISON else tensor.DIALECT.materialize(value, type)
    return builder.add(constant or ub.Poison.build(type))


def padding_obstacle(op: Structured, loops: Collection[int], values: Sequence[Attribute]) -> str | None:
    """Why these loops cannot be lengthened with one value for each operand. Poison stands for any value at all."""
    if loops and not has_pure_body(op):
        return "the body has effects, which would run for the padding too"
    return next(filter(None, (_added_step_obstacle(op, loop, values) for loop in loops)), None)


def harmless_padding(op: Structured, loops: Collection[int]) -> list[Attribute] | None:
    """A value for each operand with which there is no `padding_obstacle`. Zeros are tried first."""
    choices = []
    for position, (operand, map) in enumerate(zip(op.operands, op.maps, strict=True)):
        matters = op.reads(position) and any(loop in map.bare_dims for loop in loops)
        choices.append(_candidates(scalar_type(operand.type))[: None if matters else 1])
    longest = max(len(each) for each in choices)
    alike = [[each[min(rank, len(each) - 1)] for each in choices] for rank in range(longest)]
    trials = islice(chain(alike, product(*choices)), _MOST_TRIALS)
    return next((list(values) for values in trials if padding_obstacle(op, loops, values) is None), None)


def _candidates(type: Type) -> list[Attribute]:
    """Zero, and then the values that a product, a maximum, a minimum or a conjunction ignores."""
    match type:
        case FloatType():
            return [FloatAttr(number, type) for number in (0.0, 1.0, -math.inf, math.inf, math.nan)]
        case IntegerType() | IndexType():
            sign = 1 << max((type.width if isinstance(type, IntegerType) else 64) - 1, 0)
            return [IntegerAttr(number, type) for number in (0, 1, -sign, sign - 1, -1)]
        case ComplexType():
            return [ArrayAttr([zero_of(type.part)] * 2)]
    return [POISON]


def _added_step_obstacle(op: Structured, loop: int, values: Sequence[Attribute]) -> str | None:
    """Folds a copy of the body, in which the operands that follow the loop hold their padding."""
    scratch = Block([argument.type for argument in op.body.arguments])
    builder = Builder(scratch)
    scalars: CloneMap = {}
    new: set[Value] = set()  # What no step of the original op may have seen.
    for argument, operand, map, value in zip(op.body.arguments, op.operands, op.maps, values, strict=False):
        known = value if loop in map.bare_dims else operand.constant if operand.type is argument.type else None
        if known is None or known is POISON:
            scalars[argument] = scratch.arguments[argument.index]
        else:
            scalars[argument] = padding_scalar(builder, known, argument.type)
        if loop in map.used_dims:
            new.add(argument)
    has_poison = any(value is POISON and loop in map.used_dims for value, map in zip(values, op.maps, strict=False))
    try:
        for step in op.body.ops[:-1]:
            if step.regions or new.intersection(step.operands) or (isinstance(step, Index) and step.dim.value == loop):
                new.update(step.results)
            copy = step.clone(scalars)
            # A fold may assume that its op is defined, as that of an `extract` from a splat does.
            is_safe = copy.is_speculatable()
            is_constant = all(value.constant is not None and not value.type.shape for value in copy.operands)
            scalars.update(zip(step.results, _folded(builder, copy), strict=True))
            is_safe = is_safe or (is_constant and copy.block is None)
            may_branch_on_poison = has_poison and step.regions
            if may_branch_on_poison or (new.intersection(step.results) and not is_safe):
                return f"'{step.name}' may be undefined on the padding of loop {loop}"
        for position, yielded in enumerate(op.yielded, op.input_count):
            if loop not in op.maps[position].bare_dims and scalars.get(yielded) is not scratch.arguments[position]:
                return f"the padding of loop {loop} would be reduced into the result"
            if loop not in op.maps[position].used_dims and _is_lone_parallel_step(op, loop):
                return f"loop {loop} is parallel, and its added steps would write the same elements"
        return None
    finally:
        for copy in reversed(scratch.ops):
            copy.erase()


def _is_lone_parallel_step(op: Structured, loop: int) -> bool:
    return op.iterators[loop] == PARALLEL and op.known_loop_sizes[loop] in (0, 1)


def _folded(builder: Builder, op: Op) -> Sequence[Value]:
    """Like `insert_folded`, but it also overlooks the sign of a zero."""
    kind, zeros = scalar_kind(op), [_is_zero(operand) for operand in op.operands]
    if (kind is ScalarKind.SUM and any(zeros)) or (kind is ScalarKind.PRODUCT and all(zeros)):
        kept = op.operands[1 if zeros[0] else 0]
        op.erase()
        return [kept]
    return builder.insert_folded(op)


def _is_zero(value: Value) -> bool:
    parts = value.constant.items if isinstance(value.constant, ArrayAttr) else [value.constant]
    return all(isinstance(part, (FloatAttr, IntegerAttr)) and part.value == 0 for part in parts)
