"""A dialect of fixed-point numbers, with a type, an attribute, two ops, a canonicalisation and execution rules."""

from pathlib import Path

import numpy as np

import pyopt
from pyopt import Trait, field

GRAMMAR = pyopt.Grammar(Path(__file__).with_name("fixed.lark"))
F64 = pyopt.parse_type("f64")
ROUNDINGS = {"nearest": np.rint, "down": np.floor}


class Number(pyopt.DialectType, name="fixed.number"):
    fraction_bits: int
    storage = pyopt.parse_type("i32")


class Rounding(pyopt.DialectAttribute, name="fixed.rounding"):
    mode: str

    def verify(self):
        if self.mode not in ROUNDINGS:
            raise ValueError(f"expected one of: {', '.join(ROUNDINGS)}")


class Quantize(pyopt.CustomOp, name="fixed.quantize"):
    traits = Trait.PURE | Trait.ELEMENTWISE
    syntax = GRAMMAR.rule("quantize_op")
    format = "$rounding, $input $attributes : $type(input) to $type(number)"
    input, rounding, number = field.operand(), field.attribute(Rounding), field.result(Number)


class Value(pyopt.CustomOp, name="fixed.value"):
    traits = Trait.PURE | Trait.ELEMENTWISE
    syntax = GRAMMAR.rule("value_op")
    format = "$number $attributes : $type(number)"
    number, real = field.operand(Number), field.result(type=field.shaped_like("number", F64))


@pyopt.pattern(Quantize)
def skip_round_trip(op, rewriter):
    """quantize(value(x)) is x if their types are the same, since an f64 holds any 32-bit number exactly."""
    match op.input.producer:
        case Value(number=number) if number.type is op.result.type:
            rewriter.replace(op, number)
            return True
    return False


EXECUTION = {
    Quantize: lambda op, x: ROUNDINGS[op.rounding.mode](x * 2.0**op.result.type.fraction_bits).astype(np.int64),
    Value: lambda op, number: number / 2.0**op.number.type.fraction_bits,
}
pyopt.register_dialect(
    "fixed",
    pyopt.Dialect(types=[Number], attributes=[Rounding], canonicalizations=[skip_round_trip], execution=EXECUTION),
)
