"""IREE's calls, and its hints to the optimizer."""

from __future__ import annotations

from typing import Any

from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.rules import func
from pyopt.ir.core import Op

evaluates("util.call")(func.call)


@evaluates("util.optimization_barrier")
def optimization_barrier(op: Op, frame: Frame, *values: Any) -> list[Any]:
    return list(values)
