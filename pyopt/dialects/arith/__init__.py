"""Integer and float arithmetic on scalars, vectors and tensors."""

from typing import TYPE_CHECKING

from pyopt.dialects.arith.base import Binary, FloatUnary, Scalar, Unary
from pyopt.dialects.arith.constant import Constant, index, materialize
from pyopt.dialects.arith.flags import FASTMATH, OVERFLOW, ROUNDING_MODES
from pyopt.dialects.arith.floating import (
    AddF,
    DivF,
    FloatBinary,
    MaximumF,
    MaxNumF,
    MinimumF,
    MinNumF,
    MulF,
    NegF,
    RemF,
    SubF,
)
from pyopt.dialects.arith.folding import filled, is_float, scalar_constant, uniform_bits, uniform_int
from pyopt.dialects.arith.integer import (
    AddI,
    AddUIExtended,
    IntegerBinary,
    MaxSI,
    MaxUI,
    MinSI,
    MinUI,
    MulExtended,
    MulI,
    MulSIExtended,
    MulUIExtended,
    Overflowing,
    SubI,
)
from pyopt.interfaces.scalars import is_arithmetic
from pyopt.ir.dialect import Dialect, lazy_exports

__all__ = [
    "DIALECT",
    "FASTMATH",
    "FLOAT_PREDICATES",
    "INTEGER_PREDICATES",
    "OVERFLOW",
    "ROUNDING_MODES",
    "AddF",
    "AddI",
    "AddUIExtended",
    "AndI",
    "Binary",
    "Bitcast",
    "Cast",
    "CeilDivSI",
    "CeilDivUI",
    "CmpF",
    "CmpI",
    "Constant",
    "DivF",
    "DivSI",
    "DivUI",
    "ExtF",
    "ExtI",
    "ExtSI",
    "ExtUI",
    "FPToSI",
    "FPToUI",
    "FloatBinary",
    "FloatUnary",
    "FloorDivSI",
    "IndexCast",
    "IndexCastUI",
    "IndexConversion",
    "IntegerBinary",
    "IntegerToFloat",
    "MaxNumF",
    "MaxSI",
    "MaxUI",
    "MaximumF",
    "MinNumF",
    "MinSI",
    "MinUI",
    "MinimumF",
    "MulExtended",
    "MulF",
    "MulI",
    "MulSIExtended",
    "MulUIExtended",
    "NegF",
    "OrI",
    "Overflowing",
    "RemF",
    "RemSI",
    "RemUI",
    "SIToFP",
    "Scalar",
    "ScalingExtF",
    "ScalingTruncF",
    "Select",
    "ShLI",
    "ShRSI",
    "ShRUI",
    "SubF",
    "SubI",
    "TruncF",
    "TruncI",
    "UIToFP",
    "Unary",
    "XOrI",
    "cast_between",
    "convert_scalar",
    "filled",
    "index",
    "integers_compare",
    "inverted_predicate",
    "is_float",
    "materialize",
    "scalar_constant",
    "swapped_predicate",
    "uniform_bits",
    "uniform_int",
]

_MODULES = [f"{__name__}.{name}" for name in ("compare", "bitwise", "casts", "conversion", "division", "later")]
"""Loaded on first use, the commonest first."""

if TYPE_CHECKING:
    from pyopt.dialects.arith.bitwise import AndI, OrI, ShLI, ShRSI, ShRUI, XOrI
    from pyopt.dialects.arith.casts import (
        Bitcast,
        Cast,
        ExtF,
        ExtI,
        ExtSI,
        ExtUI,
        FPToSI,
        FPToUI,
        IndexCast,
        IndexCastUI,
        IndexConversion,
        IntegerToFloat,
        ScalingExtF,
        ScalingTruncF,
        SIToFP,
        TruncF,
        TruncI,
        UIToFP,
    )
    from pyopt.dialects.arith.compare import (
        FLOAT_PREDICATES,
        INTEGER_PREDICATES,
        CmpF,
        CmpI,
        Select,
        integers_compare,
        inverted_predicate,
        swapped_predicate,
    )
    from pyopt.dialects.arith.conversion import cast_between, convert_scalar
    from pyopt.dialects.arith.division import CeilDivSI, CeilDivUI, DivSI, DivUI, FloorDivSI, RemSI, RemUI
else:
    __getattr__ = lazy_exports(globals(), _MODULES)

DIALECT = Dialect(
    materialize=materialize,
    enumerations=[FASTMATH, OVERFLOW],
    canonicalizations="pyopt.patterns.arith:PATTERNS",
    execution="pyopt.interpreter.rules.arith",
    op_modules=_MODULES,
    is_complete=True,
)
is_arithmetic.throughout(DIALECT, True)
is_arithmetic.always(False, Constant)
