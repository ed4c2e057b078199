"""Complex numbers with float parts."""

from __future__ import annotations

import numpy as np

from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Complexes, Floats, Integers, floats_of, format_of
from pyopt.interpreter.pointwise import define, finish, precise, stored
from pyopt.interpreter.rules import arith
from pyopt.interpreter.values import Array
from pyopt.ir.core import Op

_SAME_NAME = "abs", "angle", "conj", "cos", "exp", "expm1", "log", "log1p", "sin", "sqrt", "tan", "tanh"
define("complex", precise, {name: getattr(np, name) for name in _SAME_NAME}, rounds=True)
define("complex", stored, {"add": np.add, "sub": np.subtract}, rounds=True)
define("complex", stored, {"neg": np.negative, "re": np.real, "im": np.imag})
define("complex", stored, {"eq": np.equal, "neq": np.not_equal})
define(
    "complex",
    precise,
    {
        "mul": np.multiply,
        "div": np.divide,
        "pow": np.power,
        "powi": np.power,
        "rsqrt": lambda z: 1 / np.sqrt(z),
        "sign": lambda z: np.where(z == 0, z, z / np.abs(z)),
        "atan2": lambda y, x: -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y)),
    },
    rounds=True,
)
evaluates("complex.constant", lanewise=True)(arith.constant_op)


@evaluates("complex.create", lanewise=True)
def create(op: Op, frame: Frame, real: Array, imaginary: Array) -> Array:
    format = format_of(op.result.type)
    assert isinstance(format, Complexes)
    return finish(op, [real, imaginary], format.join(real.data, imaginary.data))


@evaluates("complex.bitcast", lanewise=True)
def bitcast(op: Op, frame: Frame, operand: Array) -> Array:
    """The real part is the low half."""
    source, target = format_of(op.operands[0].type), format_of(op.result.type)
    if isinstance(source, Complexes):
        real, imaginary = (source.part.to_bits(part).astype(object) for part in (operand.data.real, operand.data.imag))
        bits = np.asarray(real | imaginary << source.part.info.bits, object)
    else:
        assert isinstance(source, (Integers, Floats))
        bits = source.to_bits(operand.data).astype(object)
    if isinstance(target, Complexes):
        part = floats_of(op.result.type)
        modulus = 1 << part.info.bits
        return Array(target.join(part.from_bits(bits % modulus), part.from_bits(bits // modulus)), operand.undefined)
    assert isinstance(target, (Integers, Floats))
    return Array(target.from_bits(bits), operand.undefined)
