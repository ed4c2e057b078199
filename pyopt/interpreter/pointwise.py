"""What the rules of scalar ops share. Each serves scalars, tensors and whole loop nests alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from pyopt.interpreter.errors import require_equal
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Data, format_of, integers_of
from pyopt.interpreter.values import Array, either
from pyopt.ir.attributes import EnumAttr, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.types import ShapedType, Type

Kernel = Callable[..., Any]
Reader = Callable[[Data, Type], Data]


def stored(data: Data, type: Type) -> Data:
    return data


def signed(data: Data, type: Type) -> Data:
    return integers_of(type).signed(data)


def unsigned(data: Data, type: Type) -> Data:
    return integers_of(type).unsigned(data)


def precise(data: Data, type: Type) -> Data:
    """In double precision, so that the rounded result does not depend on which of NumPy's loops ran."""
    return data.astype(np.complex128 if data.dtype.kind == "c" else np.float64, copy=False)


def require_same_shapes(op: Op, operands: Sequence[Array]) -> None:
    if isinstance(op.results[0].type, ShapedType):
        for position, (value, array) in enumerate(zip(op.operands, operands, strict=True)):
            if isinstance(value.type, ShapedType):
                require_equal(op, f"operand #{position}", array.shape, operands[-1].shape)


def read(op: Op, operands: Sequence[Array], reader: Reader) -> list[Data]:
    require_same_shapes(op, operands)
    return [reader(array.data, value.type) for array, value in zip(operands, op.operands, strict=True)]


def flags(op: Op, name: str) -> list[str]:
    attribute = op.attributes.get(name)
    return attribute.value.replace(" ", "").split(",") if isinstance(attribute, EnumAttr) else []


def rounding_mode(op: Op) -> int | None:
    attribute = op.attributes.get("roundingmode")
    return attribute.value if isinstance(attribute, IntegerAttr) else None


def finish(op: Op, operands: Sequence[Array], data: Any, poison: Data | None = None, result: int = 0) -> Array:
    """Fit `data` to the result's type. It is undefined where an operand is, or where the op makes poison."""
    fitted = format_of(op.results[result].type).fit(data)
    masks = [array.undefined for array in operands]
    if poison is not None and np.any(poison):
        masks.append(poison)
    if "fastmath" in op.attributes:
        promised = flags(op, "fastmath")
        floats = [item for item in (fitted, *[array.data for array in operands]) if item.dtype.kind in "fc"]
        for flag, breaks_promise in ("nnan", np.isnan), ("ninf", np.isinf):
            if flag in promised or "fast" in promised:
                masks += map(breaks_promise, floats)
    return Array(fitted, either(masks))


def define(dialect: str, reader: Reader, kernels: Mapping[str, Kernel], rounds: bool = False) -> None:
    """Register ops that are plain functions of their operands, as `reader` presents them."""

    def rule(op: Op, frame: Frame, *operands: Array) -> Array:
        return finish(op, operands, by_name[op.name](*read(op, operands, reader)))

    by_name = {f"{dialect}.{name}": kernel for name, kernel in kernels.items()}
    evaluates(*by_name, lanewise=True, rounds=rounds)(rule)
