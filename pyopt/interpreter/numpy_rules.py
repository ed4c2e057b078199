"""Execution rules that are plain functions of NumPy arrays, as a plug-in writes them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyopt.interpreter.numbers import format_of
from pyopt.interpreter.values import Array, either
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait


def numpy_rule(function: Callable[..., Any]) -> Callable[..., list[Array]]:
    """`function(op, *arrays)` gives an array, or a tuple of them, which is then rounded to the result's type."""

    def rule(op: Op, frame: object, *operands: Array) -> list[Array]:
        arrays = [format_of(value.type).export(array.data) for value, array in zip(op.operands, operands, strict=True)]
        given = function(op, *arrays)
        outcomes = [given] if len(op.results) == 1 else list(given or ())
        if len(outcomes) != len(op.results):
            raise op.error(f"has {len(op.results)} results, but its execution rule gave {len(outcomes)}")
        return [_result(op, index, np.asarray(outcome), operands) for index, outcome in enumerate(outcomes)]

    return rule


def _result(op: Op, index: int, data: Any, operands: tuple[Array, ...]) -> Array:
    type = op.results[index].type
    if type.shape and type.is_static and data.shape != type.shape:
        raise op.error(f"has the type '{type}', but its execution rule gave the shape {list(data.shape)}")
    masks = [array.undefined for array in operands if array.undefined is not None]
    if not op.traits & Trait.ELEMENTWISE:  # Then any element may depend on an undefined one.
        masks = [np.ones(data.shape, bool) for mask in masks if mask.any()]
    return Array(format_of(type).fit(data), either(masks))
