"""Dense data and resources as NumPy arrays, and back. This loads NumPy, so import it only where it is used."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyopt.ir.attributes import ArrayAttr, Attribute, DenseArray, FloatAttr, IntegerAttr
from pyopt.ir.elements import (
    DenseElements,
    DenseStrings,
    ElementsAttr,
    Resource,
    ResourceElements,
    SparseElements,
    storage_bytes,
)
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, RankedTensorType, ShapedType, Type
from pyopt.support.diagnostics import Error
from pyopt.support.excerpts import Excerpt

NUMPY_FLOATS = {"f64": "float64", "f32": "float32", "f16": "float16"}
ML_FLOATS = {
    "bf16": "bfloat16",
    "f8E5M2": "float8_e5m2",
    "f8E4M3": "float8_e4m3",
    "f8E3M4": "float8_e3m4",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E4M3B11FNUZ": "float8_e4m3b11fnuz",
    "f8E8M0FNU": "float8_e8m0fnu",
    "f6E2M3FN": "float6_e2m3fn",
    "f6E3M2FN": "float6_e3m2fn",
    "f4E2M1FN": "float4_e2m1fn",
}
_ALIGNMENT = (64).to_bytes(4, "little")


def dtype_of(element: Type) -> np.dtype[Any]:
    """An integer of an odd width, such as `i4`, takes the next dtype up."""
    match element:
        case IntegerType(1):
            return np.dtype(bool)
        case IntegerType(width, signedness) if storage_bytes(element) in (1, 2, 4, 8) and width:
            return np.dtype(f"<{'u' if signedness == 'u' else 'i'}{storage_bytes(element)}")
        case IndexType():
            return np.dtype("<i8")
        case FloatType(name) if name in NUMPY_FLOATS:
            return np.dtype(NUMPY_FLOATS[name])
        case FloatType(name) if name in ML_FLOATS:
            import ml_dtypes  # noqa: F401 (it registers these names with NumPy)

            return np.dtype(ML_FLOATS[name])
        case ComplexType(FloatType("f32" | "f64")):
            return np.dtype(f"<c{storage_bytes(element)}")
    raise Error(f"NumPy has no dtype for '{element}'")


def element_of(dtype: np.dtype[Any]) -> Type:
    """Signed integers become signless, as arith wants them."""
    if dtype.kind in "biu":
        return IntegerType(1 if dtype.kind == "b" else 8 * dtype.itemsize, "u" if dtype.kind == "u" else "")
    if dtype.kind == "c":
        return ComplexType(element_of(np.finfo(dtype).dtype))
    for name, known in (NUMPY_FLOATS | ML_FLOATS).items():
        if dtype.name == known:
            return FloatType(name)
    raise Error(f"MLIR has no element type for the dtype '{dtype}'")


def _spare_bits(element: Type) -> int:
    """How many bits of its bytes an integer leaves unused."""
    return -element.width % 8 if isinstance(element, IntegerType) and element.width > 1 else 0


def to_numpy(data: Attribute) -> NDArray[Any]:
    match data:
        case ElementsAttr():
            return _elements(data)
        case IntegerAttr() | FloatAttr():
            return _elements(DenseElements.from_elements(RankedTensorType((), data.type), [data]))
        case DenseArray(values, element):
            return _elements(DenseElements.from_bits(RankedTensorType([len(values)], element), values))
        case ArrayAttr(items):
            return np.array([to_numpy(item) for item in items])
    raise Error(f"'{data}' holds no numbers")


def _elements(data: ElementsAttr) -> NDArray[Any]:
    shape, element = data.type.shape, data.type.element
    match data:
        case DenseStrings(strings=strings):
            flat = np.array(strings)
        case SparseElements(_, indices, values):
            array = np.zeros(shape, to_numpy(values).dtype)
            if indices.count:
                array[tuple(to_numpy(indices).reshape(-1, len(shape)).T)] = to_numpy(values)
            return array
        case DenseElements():
            flat = np.frombuffer(data.data, dtype_of(element))
        case ResourceElements(_, resource):
            raw = resource.data
            if raw is None or len(raw) != data.count * storage_bytes(element):
                raise Error(f"the file lacks the data of resource '{resource.key}', or it has the wrong length")
            flat = np.frombuffer(raw, dtype_of(element))
        case _:
            raise Error(f"'{data}' holds no data")
    if spare := _spare_bits(element):
        flat = flat << spare >> spare
    return np.broadcast_to(flat.reshape(()), shape) if data.is_splat else flat.reshape(shape)


def dense(array: ArrayLike, type: Type | None = None, *, resource: str = "") -> ElementsAttr:
    """The attribute that holds an array.

    `type` is its element type, or a whole type to whose shape the array is broadcast; by default the dtype tells it.
    With a `resource`, the data is a `dense_resource` whose key begins with that name.
    """
    given = np.asarray(array)
    type = type or element_of(given.dtype)
    shaped = type if isinstance(type, ShapedType) else RankedTensorType(given.shape, type)
    if not shaped.is_static:
        raise Error(f"dense data needs a static shape, which '{shaped}' lacks")
    converted = given.astype(dtype_of(shaped.element), copy=False)
    if spare := _spare_bits(shaped.element):
        converted = converted & (1 << 8 * converted.itemsize - spare) - 1
    try:
        whole = np.broadcast_to(converted, shaped.shape)
    except ValueError:
        raise Error(f"an array of shape {list(given.shape)} does not fit '{shaped}'") from None
    if not resource:
        return DenseElements.from_bytes(shaped, (converted if whole.size and converted.size == 1 else whole).tobytes())
    raw = whole.tobytes()
    # The checksums keep one name with two contents apart.
    blob = Resource(f"{resource}_{zlib.crc32(raw):08x}{zlib.adler32(raw):08x}")
    blob.hex = Excerpt((_ALIGNMENT + raw).hex().upper())
    return ResourceElements(shaped, blob)
