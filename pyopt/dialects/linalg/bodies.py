"""The scalar bodies of named ops, built from their element types."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias

from pyopt import registry
from pyopt.dialects import arith
from pyopt.dialects.linalg.structured import Index, Yield
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.core import Block, Region, Value
from pyopt.ir.types import F64, I1, I32, ComplexType, FloatType, IntegerType, Type
from pyopt.rewrite.builder import Builder

UNARY = {
    "exp": "math.exp",
    "log": "math.log",
    "abs": "math.absf",
    "ceil": "math.ceil",
    "floor": "math.floor",
    "negf": "arith.negf",
    "reciprocal": "arith.divf",
    "round": "math.round",
    "sqrt": "math.sqrt",
    "rsqrt": "math.rsqrt",
    "square": "arith.mulf",
    "tanh": "math.tanh",
    "erf": "math.erf",
}
NAMED_UNARY = tuple(UNARY)
"""Those that are also ops of their own. The rest came after LLVM 22, as kinds of `linalg.elementwise`."""
UNARY |= {
    name: f"math.{name}"
    for name in ("sin", "cos", "tan", "acos", "acosh", "asin", "asinh", "atan", "atanh", "log10", "log1p", "log2")
}

# The op for floats, integers, booleans and complex numbers.
BINARY = {
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", None, "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", None, "complex.div"),
    "div_unsigned": (None, "arith.divui", None, None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi", "arith.maxsi"),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi", "arith.minsi"),
    "max_unsigned": (None, "arith.maxui", None, None),
    "min_unsigned": (None, "arith.minui", None, None),
    "powf": ("math.powf",) * 4,
}

ARITY = dict.fromkeys(UNARY, 1) | dict.fromkeys(BINARY, 2) | {"select": 3}


class UnsupportedTypesError(ValueError):
    """The named op has no body for these element types."""


class Scalars(Builder):
    """Builds a body. Types that merely disagree are left for the verifier to report."""

    def __init__(self, block: Block, unsigned: bool) -> None:
        super().__init__(block)
        self.unsigned = unsigned

    def op(self, name: str, type: Type, *operands: Value) -> Value:
        kind = registry.find_op(name)
        assert kind is not None
        return self.add(kind(operands, [type]))

    def cast(self, value: Value, type: Type) -> Value:
        return value if value.type is type else arith.convert_scalar(self, value, type, self.unsigned)

    def apply(self, function: str, *operands: Value) -> Value:
        """Any function that `ARITY` lists."""
        if function == "select":
            return self.op("arith.select", operands[1].type, *operands)
        return self.unary(function, *operands) if function in UNARY else self.binary(function, *operands)

    def unary(self, function: str, x: Value) -> Value:
        if not isinstance(x.type, FloatType):
            raise UnsupportedTypesError("unsupported non numeric type")
        if function == "reciprocal":
            return self.op(UNARY[function], x.type, self.add(arith.Constant.build(FloatAttr(1, x.type))), x)
        return self.op(UNARY[function], x.type, *[x] * (2 if function == "square" else 1))

    def binary(self, function: str, a: Value, b: Value) -> Value:
        if type(a.type) is not type(b.type) or not isinstance(a.type, (FloatType, IntegerType, ComplexType)):
            raise UnsupportedTypesError(
                "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, "
                f"got '{a.type}' and '{b.type}'"
            )
        floats, integers, booleans, complexes = BINARY[function]
        if isinstance(a.type, IntegerType):
            name = booleans if a.type is I1 and b.type is I1 else integers
        else:
            name = floats if isinstance(a.type, FloatType) else complexes
        if name is None:
            stem, _, unsigned = function.partition("_")
            problem = f"unsigned {stem} not on uint" if unsigned else f"{stem} with bools"
            raise UnsupportedTypesError(f"unsupported operation: {problem}")
        return self.op(name, a.type, a, b)


Formula: TypeAlias = Callable[..., Value]
"""Takes a `Scalars`, then an element of each input and of the init, and gives the new element."""


def build_body(formula: Formula, element_types: Iterable[Type], unsigned: bool = False) -> Region:
    block = Block(element_types)
    block.insert(Yield([formula(Scalars(block, unsigned), *block.arguments)]))
    return Region(block)


def first_input(s: Scalars, x: Value, out: Value) -> Value:
    return x


def converted_input(s: Scalars, x: Value, out: Value) -> Value:
    return s.cast(x, out.type)


def pointwise(function: str) -> Formula:
    return lambda s, *elements: s.apply(function, *elements[:-1])


def multiply_add(s: Scalars, a: Value, b: Value, out: Value) -> Value:
    return s.binary("add", out, s.binary("mul", s.cast(a, out.type), s.cast(b, out.type)))


def quantized_multiply_add(s: Scalars, a: Value, b: Value, a_zero: Value, b_zero: Value, out: Value) -> Value:
    a = s.binary("sub", s.cast(a, out.type), s.cast(a_zero, out.type))
    b = s.binary("sub", s.cast(b, out.type), s.cast(b_zero, out.type))
    return s.binary("add", out, s.binary("mul", a, b))


def pool(function: str) -> Formula:
    """The window operand gives only its shape."""

    def formula(s: Scalars, x: Value, window: Value, out: Value) -> Value:
        s.unsigned = function.endswith("unsigned")
        return s.binary(function, out, s.cast(x, out.type))

    return formula


def random_uniform(s: Scalars, low: Value, high: Value, seed: Value, out: Value) -> Value:
    """Two steps of a linear congruential generator, one for each index, scaled to [low, high)."""

    def number(value: int, type: Type) -> Value:
        return s.cast(s.add(arith.Constant.build(IntegerAttr(value))), type)

    def step(index: Value, state: Value) -> Value:
        product = s.binary("mul", s.binary("add", index, state), number(1103515245, I32))
        return s.binary("add", product, number(12345, I32))

    middle = number(2**31 - 1, F64)
    column, row = (s.cast(s.add(Index.build(dim)), I32) for dim in (1, 0))
    drawn = s.binary("add", middle, s.cast(step(column, step(row, seed)), F64))
    scale = s.binary("mul", s.binary("sub", high, low), s.add(arith.Constant.build(FloatAttr(2.3283064e-10))))
    return s.cast(s.binary("add", s.binary("mul", drawn, scale), low), out.type)
