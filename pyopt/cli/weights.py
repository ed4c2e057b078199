"""`--weights FILE.safetensors`"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from pyopt.cli.errors import show
from pyopt.interpreter.weights import describe_missing, missing_weights
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import IntegerType, Type
from pyopt.support.diagnostics import Error

weights_option = click.option(
    "--weights",
    multiple=True,
    metavar="FILE.safetensors",
    help="Data for the weights that the program only names. May be repeated.",
)

_FLOATS = {"F8_E4M3": "f8E4M3FN", "F8_E5M2": "f8E5M2", "F8_E8M0": "f8E8M0FNU", "C64": "complex<f32>"}


def _read(path: str) -> dict[str, Any]:
    try:
        import safetensors
    except ImportError:
        raise Error("--weights needs the safetensors package: pip install 'pyopt[weights]'") from None
    try:
        return dict(safetensors.deserialize(Path(path).read_bytes()))  # type: ignore[no-untyped-call]
    except OSError as fault:
        raise Error(f"cannot read '{path}': {fault.strerror}") from None
    except safetensors.SafetensorError as fault:
        raise Error(f"'{path}' is not a safetensors file: {fault}") from None


def _holds(dtype: str, element: Type) -> bool:
    if isinstance(element, IntegerType):
        return dtype in (["BOOL"] if element.width == 1 else [f"I{element.width}", f"U{element.width}"])
    return _FLOATS.get(dtype, dtype.lower()) == str(element)


def _is_reshape(stored: Sequence[int], wanted: Sequence[int]) -> bool:
    """IREE folds reshapes into a weight's type. The same sizes in another order are more likely a missed transpose."""
    first, second = ([size for size in shape if size != 1] for shape in (stored, wanted))
    return math.prod(first) == math.prod(second) and (first == second or sorted(first) != sorted(second))


def _dense(name: str, tensor: dict[str, Any], type: Type) -> Attribute:
    if not _is_reshape(tensor["shape"], type.shape) or not _holds(tensor["dtype"], type.element):
        raise Error(f"the weight '{name}' is {tensor['dtype']} of shape {tensor['shape']}, but '{type}' is expected")
    return DenseElements.from_bytes(type, tensor["data"])


def put_weights(tensors: Mapping[str, Any], root: Op) -> None:
    """Give the program those that it names and does not hold."""
    found = {
        attribute: _dense(name, tensors[name], attribute.value_type)
        for attribute, name in missing_weights(root).items()
        if name in tensors and attribute.value_type
    }
    for op in root.walk() if found else ():
        op.attributes = {key: found.get(value, value) for key, value in op.attributes.items()}


def supply_weights(paths: Sequence[str], *roots: Op) -> dict[str, Any]:
    """Put the files' tensors into the programs by name, and say so if stand-ins are needed for others."""
    tensors = {name: tensor for path in paths for name, tensor in _read(path).items()}
    for root in roots:
        put_weights(tensors, root)
    if message := describe_missing(*roots):
        show("note", message)
    return tensors
