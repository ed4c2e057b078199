"""Values that are the same on every call, though they may not be constants that folds can read."""

from __future__ import annotations

from pyopt.interfaces import interface
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait


@interface
def is_constant(op: Op) -> bool:
    """Whether its result is fixed before any function is called: a constant, a weight, an immutable global."""
    return bool(op.traits & Trait.CONSTANT)


@interface
def constant_value(op: Op) -> Attribute | None:
    """What such an op gives, if the file says. It may name data that lies elsewhere, as `dense_resource` may."""
    return op.result.constant if op.traits & Trait.CONSTANT else None
