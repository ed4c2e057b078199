"""`vector.print`"""

from __future__ import annotations

from pyopt.dialects.vector import Print
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.values import Array

_MARKS = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


@evaluates(Print)
def print_op(op: Print, frame: Frame, source: Array | None = None) -> None:
    printed = frame.machine.printed
    if source is not None:
        printed.append((source, op.operands[0].type))
    printed.append(op.text.value if op.text else _MARKS[op.punctuation.value])
