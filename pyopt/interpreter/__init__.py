"""Executes IR with NumPy. It shares no arithmetic with the folds."""

from __future__ import annotations

import warnings
from typing import Any

from pyopt.dialects.func import Function
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.exchange import export_array, import_arguments
from pyopt.interpreter.functions import functions_of, named_outputs
from pyopt.interpreter.machine import Machine, Strategy
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.values import Array
from pyopt.interpreter.weights import describe_missing

__all__ = [
    "Array",
    "Machine",
    "Strategy",
    "UndefinedBehaviour",
    "Unsupported",
    "execute",
    "functions_of",
]


def execute(function: Function, *arguments: Any, strategy: Strategy = "fast") -> list[Data]:
    """The function's results, and then the final contents of its memref arguments, all as NumPy arrays."""
    if message := describe_missing(function.parent or function):
        warnings.warn(message, stacklevel=2)
    arrays = import_arguments(function, {f"arg{position}": data for position, data in enumerate(arguments)})
    outputs = zip(Machine(strategy).run(function, arrays), named_outputs(function), strict=True)
    return [export_array(array, type) for array, (_, type) in outputs]
