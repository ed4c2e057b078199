"""The vector dialect."""

from pyopt.dialects.vector.arithmetic import (
    ITERATOR_TYPE,
    KIND,
    Combining,
    Contract,
    Fma,
    MultiReduction,
    OuterProduct,
    Reduction,
    Scan,
)
from pyopt.dialects.vector.common import Maskable
from pyopt.dialects.vector.elements import (
    Extract,
    ExtractStridedSlice,
    FromElements,
    Insert,
    InsertStridedSlice,
    ScalableExtract,
    ScalableInsert,
    ToElements,
)
from pyopt.dialects.vector.masks import ConstantMask, CreateMask, Mask, Yield
from pyopt.dialects.vector.memory import (
    Access,
    CompressStore,
    ExpandLoad,
    Gather,
    Indexed,
    Load,
    MaskedLoad,
    MaskedStore,
    Scatter,
    Store,
    TypeCast,
)
from pyopt.dialects.vector.printing import PUNCTUATION, Print
from pyopt.dialects.vector.shapes import (
    BitCast,
    Broadcast,
    Deinterleave,
    Interleave,
    ShapeCast,
    Shuffle,
    Step,
    Transpose,
    VScale,
)
from pyopt.dialects.vector.transfers import Transfer, TransferRead, TransferWrite
from pyopt.ir.dialect import Dialect

__all__ = [
    "DIALECT",
    "Access",
    "BitCast",
    "Broadcast",
    "Combining",
    "CompressStore",
    "ConstantMask",
    "Contract",
    "CreateMask",
    "Deinterleave",
    "ExpandLoad",
    "Extract",
    "ExtractStridedSlice",
    "Fma",
    "FromElements",
    "Gather",
    "Indexed",
    "Insert",
    "InsertStridedSlice",
    "Interleave",
    "Load",
    "Mask",
    "Maskable",
    "MaskedLoad",
    "MaskedStore",
    "MultiReduction",
    "OuterProduct",
    "Print",
    "Reduction",
    "ScalableExtract",
    "ScalableInsert",
    "Scan",
    "Scatter",
    "ShapeCast",
    "Shuffle",
    "Step",
    "Store",
    "ToElements",
    "Transfer",
    "TransferRead",
    "TransferWrite",
    "Transpose",
    "TypeCast",
    "VScale",
    "Yield",
]

DIALECT = Dialect(
    enumerations=[KIND, ITERATOR_TYPE, PUNCTUATION],
    execution="pyopt.interpreter.rules.vector",
    is_complete=True,
)
