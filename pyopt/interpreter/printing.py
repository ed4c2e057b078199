"""What a program has printed, in the words of MLIR's runtime library."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias

from pyopt.interpreter.numbers import format_of
from pyopt.interpreter.values import Array
from pyopt.ir.types import INDEX, FloatType, Type

Printed: TypeAlias = str | tuple[Array, Type]


def _spell_number(array: Array, type: Type) -> str:
    if array.mask:
        return "?"
    if isinstance(type, FloatType):
        return f"{float(array.data):g}"
    number = int(format_of(type).export(array.data))
    return str(number % 2**64 if type is INDEX else number)


def printed_text(items: Iterable[Printed], spell_number: Callable[[Array, Type], str] = _spell_number) -> str:
    def spell(array: Array, type: Type) -> str:
        if array.shape:
            return f"( {', '.join([spell(array[row], type.element) for row in range(array.shape[0])])} )"
        return spell_number(array, type) if type is type.element else f"( {spell_number(array, type.element)} )"

    return "".join([item if isinstance(item, str) else spell(*item) for item in items])
