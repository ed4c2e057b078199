"""The tensor dialect: making, slicing, reshaping and padding tensors."""

from functools import partial
from typing import TYPE_CHECKING

from pyopt import registry
from pyopt.dialects import arith
from pyopt.dialects.tensor.access import Extract, Insert
from pyopt.dialects.tensor.casts import (
    Bitcast,
    Cast,
    absorb_casts,
    before_cast,
    cast_to,
    join_types,
    preserves_static_information,
)
from pyopt.dialects.tensor.common import encoding_of, resized_splat
from pyopt.dialects.tensor.creation import Empty, FromElements, Generate, Splat, Yield
from pyopt.dialects.tensor.pad import Pad
from pyopt.dialects.tensor.reshapes import CollapseShape, ExpandShape, Reshape, expand
from pyopt.dialects.tensor.sizes import Dim, Rank
from pyopt.dialects.tensor.slices import ExtractSlice, InsertSlice, ParallelInsertSlice, SliceInsertion
from pyopt.families.shaped import dim_of, size_of, sizes_of
from pyopt.interfaces.memory import only_places_elements
from pyopt.interfaces.results import is_tensor_computation
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op
from pyopt.ir.dialect import Dialect, lazy_exports
from pyopt.ir.types import ComplexType, Type

__all__ = [
    "DIALECT",
    "Bitcast",
    "Cast",
    "CollapseShape",
    "Concat",
    "Dim",
    "Empty",
    "ExpandShape",
    "Extract",
    "ExtractSlice",
    "FromElements",
    "Gather",
    "Generate",
    "Insert",
    "InsertSlice",
    "Pad",
    "ParallelInsertSlice",
    "Rank",
    "Reshape",
    "Scatter",
    "SliceInsertion",
    "Splat",
    "Yield",
    "absorb_casts",
    "before_cast",
    "cast_to",
    "dim_of",
    "encoding_of",
    "expand",
    "join_types",
    "preserves_static_information",
    "resized_splat",
    "size_of",
    "sizes_of",
]

_MODULES = [f"{__name__}.{name}" for name in ("concat", "indexed")]
"""Loaded on first use, the commonest first."""

if TYPE_CHECKING:
    from pyopt.dialects.tensor.concat import Concat
    from pyopt.dialects.tensor.indexed import Gather, Scatter
else:
    __getattr__ = lazy_exports(globals(), _MODULES)


def _materialize(value: Attribute, type: Type) -> Op | None:
    # Few programs hold complex numbers, so that dialect loads only for them.
    dialect = registry.find_dialect("complex") if isinstance(type, ComplexType) else arith.DIALECT
    return dialect.materialize(value, type) if dialect and dialect.materialize else None


# The linalg dialect now has these two, and reads their old names too.
_MOVED_OPS = {f"tensor.{name}": partial(registry.find_op, f"linalg.{name}") for name in ("pack", "unpack")}

DIALECT = Dialect(
    materialize=_materialize,
    lazy_ops=_MOVED_OPS,
    general_canonicalizations="pyopt.patterns.tensor:DIALECT_PATTERNS",
    canonicalizations="pyopt.patterns.tensor:PATTERNS",
    execution="pyopt.interpreter.rules.tensor",
    op_modules=_MODULES,
    is_complete=True,
)
is_tensor_computation.throughout(DIALECT, True)
only_places_elements.throughout(DIALECT, True)
