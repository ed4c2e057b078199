"""Between the interpreter's arrays and the NumPy arrays that users hand in and get back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pyopt.analysis.signatures import NOTHING, passed_types
from pyopt.dialects.func import Function
from pyopt.interpreter.numbers import Complexes, Data, Floats, Format, Integers, format_of
from pyopt.interpreter.values import Array
from pyopt.ir.types import DYNAMIC, Type
from pyopt.support.diagnostics import Error


def import_arguments(function: Function, arrays: Mapping[str, Any]) -> list[Array]:
    """From arrays named arg0, arg1 and so on."""
    types = {f"arg{position}": type for position, type in enumerate(passed_types(function))}
    takes = f"@{function.sym_name.value} takes {len(types)} argument{'s' if len(types) != 1 else ''}"
    arrays = {**arrays, **{name: np.zeros(0, bool) for name, type in types.items() if type is NOTHING}}
    for name, type in types.items():
        if name not in arrays:
            raise Error(f"the inputs have no array '{name}' for '{type}': {takes}, and they hold {_names(arrays)}")
    if extra := [name for name in arrays if name not in types and name.startswith("arg")]:
        raise Error(f"the inputs hold {_names(extra)}, but {takes}")
    return [import_array(name, np.asarray(arrays[name]), type) for name, type in types.items()]


def _names(names: Iterable[str]) -> str:
    return ", ".join([f"'{name}'" for name in names]) or "nothing"


def import_array(name: str, data: Data, type: Type) -> Array:
    """Floats are rounded to the type. Integers have to fit its width, read as either signed or unsigned."""
    format = format_of(type)
    fits = len(data.shape) == type.rank and all(b in (a, DYNAMIC) for a, b in zip(data.shape, type.shape, strict=True))
    if type.has_rank and not fits:
        raise Error(f"'{name}' has shape {list(data.shape)}, which does not fit '{type}'")
    data = _in_numpy_dtype(data, format)
    kinds = "biu" if isinstance(format, Integers) else "fc" if isinstance(format, Complexes) else "f"
    if data.dtype.kind not in kinds:
        wanted = {"biu": "an integer", "fc": "a complex", "f": "a float"}[kinds]
        raise Error(f"'{name}' has dtype {data.dtype}, but '{type}' needs {wanted} dtype such as {format.dtype}")
    if isinstance(format, Integers) and data.size:
        for extreme in int(data.min()), int(data.max()):
            if not format.lowest <= extreme <= format.mask:
                raise Error(f"'{name}' holds {extreme}, which does not fit '{type.element}'")
    with np.errstate(all="ignore"):
        return Array(format.fit(data))


def _in_numpy_dtype(data: Data, format: Format) -> Data:
    """Widens the dtypes of ml_dtypes, such as bfloat16. An .npz file keeps only their bits, which the type explains."""
    if data.dtype.type.__module__ == "ml_dtypes":
        return data.astype(np.float32 if "float" in data.dtype.name else np.int8)
    is_raw = data.dtype.kind == "V" and data.dtype.fields is None
    if is_raw and isinstance(format, Floats) and format.exact.type.__module__ == "ml_dtypes":
        return format.from_bits(data.view(format.bits_dtype)) if data.itemsize == format.exact.itemsize else data
    if is_raw and isinstance(format, Integers) and format.width < 8 and data.itemsize == 1:
        return format.fit(data.view(np.uint8))
    return data


def export_array(array: Array, type: Type) -> Data:
    """An undefined element becomes NaN, or 0 in an integer type."""
    data = format_of(type).export(array.data)
    if array.undefined is None:
        return data
    return np.where(array.undefined, np.asarray(np.nan if data.dtype.kind in "fc" else 0).astype(data.dtype), data)


def export_arguments(function: Function, arguments: Iterable[Array]) -> dict[str, Data]:
    pairs = zip(arguments, passed_types(function), strict=True)
    return {f"arg{position}": export_array(array, type) for position, (array, type) in enumerate(pairs)}
