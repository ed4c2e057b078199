"""What a caller passes to a function and gets back. A handle to a tensor counts as that tensor."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from pyopt.dialects.func import DirectCall, Function, FunctionReturn
from pyopt.interfaces.handles import Carried, Handle, carried_tensor
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.symbols import find_symbol
from pyopt.ir.types import (
    I1,
    BufferType,
    FunctionType,
    MemRefType,
    RankedTensorType,
    TensorType,
    Type,
    shapes_compatible,
)

_MOST_PAIRINGS = 1000
NOTHING = RankedTensorType([0], I1, StringAttr("unused"))
"""Stands for a handle that carries no data: a fence, or a buffer view that is never read."""


def _callee(op: Op | None) -> Function | None:
    found = find_symbol(op, op.callee) if isinstance(op, DirectCall) else None
    return found if isinstance(found, Function) and not found.is_declaration else None


def _taken_from(handle: Value) -> Iterator[Carried]:
    """Follows the handle into the functions that it is passed to."""
    handles = [handle]
    for value in handles:
        for user, position in value.uses:
            if carried := carried_tensor(user, value):
                yield carried
            elif (callee := _callee(user)) and callee.body.arguments[position] not in handles:
                handles.append(callee.body.arguments[position])


def _returned(function: Function, position: int) -> list[Value]:
    ends = [block.terminator for block in function.regions[0].blocks]
    return [end.operands[position] for end in ends if isinstance(end, FunctionReturn)]


def _result_type(function: Function, position: int) -> Type:
    handles = _returned(function, position)
    for value in handles:
        if value.producer is None:
            return _argument(value).type
        if carried := carried_tensor(value.producer, value):
            return carried.type
        if callee := _callee(value.producer):
            handles += [inner for inner in _returned(callee, value.index) if inner not in handles]
    return NOTHING


def _argument(handle: Value) -> Carried:
    """Storage that the function writes to is a buffer, so that its final contents count."""
    if not isinstance(handle.type, Handle):
        return Carried(handle, handle.type)
    found = list(_taken_from(handle))
    if not found:
        return Carried(Value(NOTHING), NOTHING)
    first = min(found, key=lambda carried: carried.is_written)
    is_written = any(carried.is_written for carried in found)
    return first._replace(type=MemRefType(first.type.shape, first.type.element)) if is_written else first


def passed_values(function: Op) -> list[Value]:
    """For each argument, the value inside the program that holds what the caller passed."""
    return [_argument(value).tensor for value in function.body.arguments]


def passed_types(function: Op) -> list[Type]:
    return [_argument(value).type for value in function.body.arguments]


def executed_signature(function: Function) -> FunctionType:
    results = enumerate(function.signature.results)
    return FunctionType(
        passed_types(function),
        [_result_type(function, at) if isinstance(type, Handle) else type for at, type in results],
    )


def _stands_for(new: Type, old: Type) -> bool:
    """Whether it is the same type, or a buffer for the same elements."""
    is_buffer_for = isinstance(new, BufferType) and isinstance(old, (TensorType, BufferType))
    return new is old or (is_buffer_for and new.element is old.element and shapes_compatible(new, old))


def result_pairings(new: Function, old: Function) -> Iterator[list[int | list[int]]]:
    """The ways in which `new` may give each result of `old`: as a result, or in one of some memref arguments."""
    mine, wanted = executed_signature(new), executed_signature(old).results
    homes = [
        [at for at, input in enumerate(mine.inputs) if isinstance(input, BufferType) and _stands_for(input, type)]
        for type in (wanted if len(mine.results) < len(wanted) else ())
    ]
    droppable = [position for position, found in enumerate(homes) if found]
    choices = combinations(droppable, len(wanted) - len(mine.results)) if len(mine.results) <= len(wanted) else ()
    for dropped in islice(choices, _MOST_PAIRINGS):
        kept = [position for position in range(len(wanted)) if position not in dropped]
        if all(_stands_for(type, wanted[position]) for type, position in zip(mine.results, kept, strict=True)):
            yield [homes[at] if at in dropped else kept.index(at) for at in range(len(wanted))]


def can_replace(new: Function, old: Function) -> bool:
    """Whether it can run on the other's arguments, and gives the same kinds of results. It may be bufferized."""
    mine, theirs = executed_signature(new).inputs, executed_signature(old).inputs
    if len(mine) != len(theirs) or next(result_pairings(new, old), None) is None:
        return False
    pairs = zip(mine, theirs, strict=True)
    return all(type is NOTHING or (_stands_for(type, other) and type.shape == other.shape) for type, other in pairs)
