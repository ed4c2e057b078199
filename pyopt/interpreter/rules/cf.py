"""Branches, whose rules give the successor to take, and assertions."""

from __future__ import annotations

from pyopt.dialects import cf
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.values import Array, constant


@evaluates("cf.assert", lanewise=True)
def assertion(op: cf.Assert, frame: Frame, condition: Array) -> None:
    frame.forbid(op, condition.undefined, "depends on an uninitialised or poison value")
    frame.forbid(op, ~condition.data, f"failed: {op.msg.value}")


@evaluates("cf.br")
def branch(op: cf.Branch, frame: Frame, *_: object) -> int:
    return 0


@evaluates("cf.cond_br")
def conditional_branch(op: cf.CondBranch, frame: Frame, *_: object) -> int:
    return 0 if frame.integer(op, op.condition) else 1


@evaluates("cf.switch")
def switch(op: cf.Switch, frame: Frame, *_: object) -> int:
    """The default is the first successor."""
    flag = frame.integer(op, op.flag)
    cases = constant(op.case_values, op.flag.type).data.tolist() if op.case_values else []
    return cases.index(flag) + 1 if flag in cases else 0
