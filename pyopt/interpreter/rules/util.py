"""IREE's calls, globals, and hints to the optimizer."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.dialects.util import Call, Initializer, globals, hints
from pyopt.interfaces.handles import Handle
from pyopt.interpreter.errors import Conflict, UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import format_of, integers_of
from pyopt.interpreter.pointwise import finish
from pyopt.interpreter.rules import func
from pyopt.interpreter.values import Array, constant
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op
from pyopt.ir.elements import storage_bytes
from pyopt.ir.types import Type

HANDLE = Array(np.zeros(0, bool))
"""Any fence or device. Ops run one after the other, so these hold no state."""

evaluates(Call)(func.call)


@evaluates(hints.OptimizationBarrier, hints.OptionalNarrow, hints.Cast, lanewise=True)
def unchanged(op: Op, frame: Frame, *values: Any) -> list[Any]:
    return list(values)


@evaluates(hints.Null)
def handle(op: Op, frame: Frame, *_: Array) -> Array:
    return HANDLE


def value_of(attribute: Attribute, type: Type) -> Array:
    """Like `constant`, and also for the attributes that IREE adds."""
    if isinstance(type, Handle):
        return HANDLE
    type = attribute.value_type or type
    if isinstance(attribute, globals.Uninitialized) and type.is_static:
        return Array.uninitialised(type.shape, type)
    if isinstance(attribute, globals.BytePattern) and type.is_static:
        raw = bytes([attribute.byte & 0xFF]) * storage_bytes(type.element)
        return Array(format_of(type).decode(raw).reshape(())).broadcast(type.shape)
    return constant(attribute, type)


def _own_value(op: Op) -> Array:
    return value_of(op.attributes["value"], op.result.type)


@evaluates(hints.UnfoldableConstant)
def constant_op(op: Op, frame: Frame) -> Any:
    return frame.machine.derived(_own_value, op)


def _initial_value(definition: globals.Global) -> Array:
    """A global starts as zeros, if it is given no value."""
    type = definition.type.value
    if definition.initial_value is not definition.fitting_value:
        raise Unsupported(f"the initial value of the global @{definition.sym_name.value} does not have its type")
    if definition.initial_value is not None:
        return value_of(definition.initial_value, type)
    if isinstance(type, Handle):
        return HANDLE
    if not type.is_static:
        raise Unsupported(f"the global @{definition.sym_name.value} is read before it has a shape")
    return Array(np.zeros((), format_of(type).dtype)).broadcast(type.shape)


def _initialize(definition: globals.Global, frame: Frame) -> None:
    """A module's initializers run when one of its globals is first needed."""
    machine, module = frame.machine, definition.parent
    assert module is not None
    if module not in machine.globals:
        machine.globals[module] = None
        for op in module.body.ops:
            if isinstance(op, Initializer):
                machine.call(op, ())


@evaluates(globals.Address)
def address(op: globals.Access, frame: Frame) -> Any:
    return frame.machine.symbols.lookup(op, op.symbol)


@evaluates(globals.LoadIndirect)
def load_indirect(op: Op, frame: Frame, definition: globals.Global) -> Any:
    _initialize(definition, frame)
    return frame.machine.globals.get(definition) or frame.machine.derived(_initial_value, definition)


@evaluates(globals.StoreIndirect)
def store_indirect(op: Op, frame: Frame, value: Any, definition: globals.Global) -> None:
    _initialize(definition, frame)
    frame.machine.globals[definition] = value


@evaluates(globals.Load)
def load(op: globals.Load, frame: Frame) -> Any:
    return load_indirect(op, frame, address(op, frame))


@evaluates(globals.Store)
def store(op: globals.Store, frame: Frame, value: Any) -> None:
    store_indirect(op, frame, value, address(op, frame))


def _breaches(number: int, assumption: hints.Assumption) -> list[Conflict]:
    """The number and a nearby one that would do, if it breaks the assumption."""
    nearest = max(number, assumption.umin or 0)
    nearest = nearest if assumption.umax is None else min(nearest, assumption.umax)
    nearest += -nearest % (assumption.udiv or 1)
    return [] if nearest == number else [(number, nearest)]


@evaluates(hints.AssumeInt)
def assume(op: hints.AssumeInt, frame: Frame, *values: Array) -> list[Array]:
    numbers = [frame.integer(op, value) & integers_of(value.type).mask for value in op.sources]
    pairs = list(zip(numbers, op.rows, strict=True))
    cases = [
        [conflict for number, row in pairs for conflict in _breaches(number, row[position % len(row)])]
        for position in range(max(map(len, op.rows)))
    ]
    if all(cases):
        raise UndefinedBehaviour(op, f"has the operands {numbers}, which break its assumptions", min(cases, key=len))
    return list(values)


@evaluates(hints.Align, lanewise=True)
def align(op: Op, frame: Frame, value: Array, alignment: Array) -> Array:
    return finish(op, [value, alignment], (value.data + alignment.data - 1) & -alignment.data)


@evaluates(hints.CheckOk)
def check_ok(op: hints.CheckOk, frame: Frame, _: Array) -> None:
    if status := frame.integer(op, op.status):
        raise UndefinedBehaviour(op, f"failed with status {status}" + (f": {op.message.value}" if op.message else ""))
