"""A shape is held as a tensor of its sizes."""

from __future__ import annotations

import numpy as np

from pyopt.dialects import shape
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.rules import tensor
from pyopt.interpreter.values import Array, Buffer, constant
from pyopt.ir.core import Op

evaluates("shape.to_extent_tensor")(tensor.cast)


@evaluates("shape.const_shape")
def const_shape(op: shape.ConstShape, frame: Frame) -> Array:
    return constant(op.shape, op.shape.type)


@evaluates("shape.shape_of")
def shape_of(op: Op, frame: Frame, source: Array | Buffer) -> Array:
    return Array(np.array(source.shape, np.int64))
