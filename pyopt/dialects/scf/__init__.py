"""Structured control flow: loops and conditionals whose bodies are regions."""

from typing import TYPE_CHECKING

from pyopt.dialects.scf.flow import RegionBranch, Yield
from pyopt.families.control import ControlTransfer
from pyopt.ir.dialect import Dialect, lazy_exports

__all__ = [
    "DIALECT",
    "Condition",
    "ControlTransfer",
    "ExecuteRegion",
    "For",
    "Forall",
    "If",
    "InParallel",
    "IndexSwitch",
    "Parallel",
    "Reduce",
    "ReduceReturn",
    "RegionBranch",
    "While",
    "Yield",
]

_MODULES = [f"{__name__}.{name}" for name in ("conditionals", "loops", "forall", "parallel")]
"""Loaded on first use, the commonest first."""

if TYPE_CHECKING:
    from pyopt.dialects.scf.conditionals import ExecuteRegion, If, IndexSwitch
    from pyopt.dialects.scf.forall import Forall, InParallel
    from pyopt.dialects.scf.loops import Condition, For, While
    from pyopt.dialects.scf.parallel import Parallel, Reduce, ReduceReturn
else:
    __getattr__ = lazy_exports(globals(), _MODULES)

DIALECT = Dialect(
    canonicalizations="pyopt.patterns.scf:PATTERNS",
    execution="pyopt.interpreter.rules.scf",
    op_modules=_MODULES,
    is_complete=True,
)
