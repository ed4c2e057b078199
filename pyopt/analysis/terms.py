"""What computes a value, in a form that Python's `match` can take apart."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pyopt.dialects.linalg import Structured
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.elements import DenseElements
from pyopt.ir.traits import Trait


def terms(value: Value) -> Iterator[Term]:
    """The value as a term, once for each order of the commutative operands that the loop's body looks into.

    for term in terms(value):
        match term:
            case ("arith.addf", ("arith.mulf", x, y), 1.0) if x == y: ...
    """
    swaps: dict[Op, bool] = {}
    while True:
        yield Term(value, {}, swaps)
        # Count in binary over the ops that were looked into, the latest fastest.
        while swaps and swaps[next(reversed(swaps))]:
            swaps.popitem()
        if not swaps:
            return
        swaps[next(reversed(swaps))] = True


class Term(Sequence[Any]):
    """`(op name, operand, ...)`, or `()` for a block argument. It equals the number that it is a constant of.

    An elementwise linalg op stands for the scalar ops of its body, so one pattern fits fused and unfused forms alike.
    """

    def __init__(self, value: Value, inputs: Mapping[Value, Value], swaps: dict[Op, bool]) -> None:
        self.value = inputs.get(value, value)
        """A tensor, where the term is the input or the result of an elementwise op."""
        self._inputs, self._swaps = inputs, swaps
        self._scalar = self.value
        while (op := self._scalar.producer) and (elements := _elements_of_inputs(op)) is not None:
            self._inputs = {**self._inputs, **elements}
            yielded = op.body.terminator.operands[self._scalar.index]
            self._scalar = elements.get(yielded, yielded)
        self.op = self._scalar.producer

    def __len__(self) -> int:
        return 1 + len(self.op.operands) if self.op else 0

    def __getitem__(self, position: Any) -> Any:
        op = self.op
        if op is None:
            return ()[position]
        operands = op.operands
        if op.traits & Trait.COMMUTATIVE and len(operands) == 2 and self._swaps.setdefault(op, False):
            operands = operands[::-1]
        return (op.name, *[Term(operand, self._inputs, self._swaps) for operand in operands])[position]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, (Term, Value)):
            return self.value is (other.value if isinstance(other, Term) else other)
        constant = self._scalar.constant
        scalar = constant.splat if isinstance(constant, DenseElements) else constant
        if isinstance(scalar, FloatAttr) and isinstance(other, (int, float)):
            return FloatAttr(other, scalar.type) is scalar
        return isinstance(scalar, IntegerAttr) and other in (scalar.value, scalar.bits)

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return f"<term of {self.value!r}>"


def _elements_of_inputs(op: Op) -> dict[Value, Value] | None:
    """The operand that each argument of the body is an element of, if each result element needs only its own."""
    if not isinstance(op, Structured) or not op.results or not is_effect_free(op):
        return None
    if any(inner.traits & Trait.POSITIONAL for inner in op.body.ops):
        return None
    elements: dict[Value, Value] = {}
    for position, (argument, operand, map) in enumerate(zip(op.body.arguments, op.operands, op.maps, strict=True)):
        is_uniform = not operand.type.shape and position not in op.init_positions
        if not (map.is_identity or is_uniform):
            return None
        elements[argument] = operand
    return elements
