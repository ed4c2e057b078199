"""IREE's linalg extensions: the tensor computations that no linalg.generic expresses."""

from pyopt.dialects.iree_linalg_ext.attention import Attention as Attention
from pyopt.dialects.iree_linalg_ext.base import Computation as Computation
from pyopt.dialects.iree_linalg_ext.base import Yield as Yield
from pyopt.dialects.iree_linalg_ext.indexed import Gather as Gather
from pyopt.dialects.iree_linalg_ext.indexed import Scatter as Scatter
from pyopt.dialects.iree_linalg_ext.quantization import Dequantize as Dequantize
from pyopt.dialects.iree_linalg_ext.quantization import Quantize as Quantize
from pyopt.dialects.iree_linalg_ext.rows import Scan as Scan
from pyopt.dialects.iree_linalg_ext.rows import Sort as Sort
from pyopt.interfaces.results import extends_linalg, is_tensor_computation
from pyopt.ir.dialect import Dialect

DIALECT = Dialect(
    execution="pyopt.interpreter.rules.linalg_ext", interfaces="pyopt.dialects.iree_linalg_ext.work", is_partial=True
)
extends_linalg.throughout(DIALECT, True)
is_tensor_computation.throughout(DIALECT, True)
