"""How often a loop runs, where its bounds tell."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.types import bit_width
from pyopt.support import integers


def trip_count(lower: Mixed, upper: Mixed, step: Mixed, *, unsigned: bool = False) -> int | None:
    """A step must be positive, so a loop with any other is taken never to run."""

    def number(item: Mixed) -> int | None:
        value = constant_int(item)
        if unsigned and value is not None and isinstance(item, Value):
            return integers.unsigned(value, bit_width(item.type))
        return value

    start, stop, stride = number(lower), number(upper), number(step)
    if lower == upper or (stride is not None and stride <= 0):
        return 0
    distance = None
    if start is not None and stop is not None:
        distance = stop - start
    elif isinstance(upper, Value) and isinstance(add := upper.producer, arith.AddI) and add.lhs is lower:
        cannot_wrap = ("nuw" if unsigned else "nsw") in arith.OVERFLOW.members(add.overflow_flags)
        distance = number(add.rhs) if cannot_wrap else None
    if distance is not None and distance <= 0:
        return 0
    return None if distance is None or stride is None else integers.ceil_div(distance, stride)
