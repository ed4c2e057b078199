"""A layout cannot be seen in a tensor's elements."""

from __future__ import annotations

from pyopt.dialects.iree_encoding import SetEncoding, UnsetEncoding
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.values import Array
from pyopt.ir.core import Op


@evaluates(SetEncoding, UnsetEncoding)
def relayout(op: Op, frame: Frame, source: Array, *_: Array) -> Array:
    return source
