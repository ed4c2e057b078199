"""What a program has printed, in the words of MLIR's runtime library."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.interpreter.numbers import format_of
from pyopt.interpreter.values import Array
from pyopt.ir.types import INDEX, FloatType, Type


def printed_text(items: Iterable[str | tuple[Array, Type]]) -> str:
    return "".join([item if isinstance(item, str) else _spell(*item) for item in items])


def _spell(array: Array, type: Type) -> str:
    if array.shape:
        return f"( {', '.join([_spell(array[row], type.element) for row in range(array.shape[0])])} )"
    if type is not type.element:
        return f"( {_spell(array, type.element)} )"
    if array.mask:
        return "?"
    if isinstance(type, FloatType):
        return f"{float(array.data):g}"
    number = int(format_of(type).export(array.data))
    return str(number % 2**64 if type is INDEX else number)
