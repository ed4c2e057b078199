"""Arithmetic on `index`, which is 64 bits wide here."""

from __future__ import annotations

from functools import partial

import numpy as np

from pyopt.dialects.index import Cmp
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.pointwise import define, signed, unsigned
from pyopt.interpreter.rules import arith
from pyopt.interpreter.values import Array

define("index", signed, {"add": np.add, "sub": np.subtract, "mul": np.multiply})
define("index", signed, {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor})
define("index", signed, {"maxs": np.maximum, "mins": np.minimum, "casts": np.asarray, "sizeof": lambda: 64})
define("index", unsigned, {"maxu": np.maximum, "minu": np.minimum, "castu": np.asarray})
evaluates("index.constant", "index.bool.constant", lanewise=True)(arith.constant_op)

for _names, _rule in (arith.SHIFTS, arith.shift), (arith.DIVISIONS, arith.divide):
    for _name in _names:
        evaluates(_name.replace("arith", "index").removesuffix("i"), lanewise=True)(partial(_rule, _name))


@evaluates("index.cmp", lanewise=True)
def cmp(op: Cmp, frame: Frame, *operands: Array) -> Array:
    return arith.compare_integers(op.predicate, op, operands)
