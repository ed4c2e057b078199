"""IREE's test assertions. One that fails ends the run."""

from __future__ import annotations

import numpy as np

from pyopt.dialects import check
from pyopt.interpreter.errors import require_equal
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.values import Array, constant, either
from pyopt.ir.core import Op


@evaluates(check.ExpectTrue, check.ExpectFalse)
def condition(op: check.Condition, frame: Frame, _: Array) -> None:
    holds = bool(frame.integer(op, op.actual)) == isinstance(op, check.ExpectTrue)
    frame.forbid(op, np.asarray(not holds), "failed")


@evaluates(check.ExpectEq, check.ExpectEqConst, check.ExpectAlmostEq, check.ExpectAlmostEqConst)
def equality(op: Op, frame: Frame, actual: Array, *others: Array) -> None:
    expected = others[0] if others else constant(op.attributes["value"], op.operands[0].type)
    require_equal(op, "the tensor", actual.shape, expected.shape)
    frame.forbid(op, either([actual.undefined, expected.undefined]), "depends on an uninitialised or poison value")
    if isinstance(op, check.Approximate):
        matches = np.isclose(actual.data, expected.data, op.rtol.value, op.atol.value, equal_nan=True)
    else:
        matches = actual.data == expected.data
    frame.forbid(op, ~matches, "failed")
