"""Calls."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import func
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.ir.core import Op

_CALLERS_SHOWN = 5


@evaluates("func.constant")
def constant(op: func.Constant, frame: Frame) -> Op | None:
    return frame.machine.symbols.lookup(op, op.value)


@evaluates("func.call")
def call(op: func.DirectCall, frame: Frame, *arguments: Any) -> list[Any]:
    callee = frame.machine.symbols.lookup(op, op.callee)
    assert isinstance(callee, func.Function)
    return call_indirect(op, frame, callee, *arguments)


@evaluates("func.call_indirect")
def call_indirect(op: Op, frame: Frame, callee: func.Function, *arguments: Any) -> list[Any]:
    if callee.is_declaration:
        raise Unsupported(f"@{callee.sym_name.value} has no body to execute")
    try:
        return frame.machine.call(callee, arguments)
    except UndefinedBehaviour as error:
        error.site = op
        if len(error.notes) < _CALLERS_SHOWN:
            error.note("called from here", op.place())
        raise
