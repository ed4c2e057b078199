"""Structured control flow: loops and conditionals whose bodies are regions."""

from pyopt.dialects.scf.conditionals import ExecuteRegion, If, IndexSwitch
from pyopt.dialects.scf.flow import RegionBranch, Yield
from pyopt.dialects.scf.forall import Forall, InParallel
from pyopt.dialects.scf.loops import Condition, For, While
from pyopt.dialects.scf.parallel import Parallel, Reduce, ReduceReturn
from pyopt.families.control import ControlTransfer
from pyopt.ir.dialect import Dialect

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

DIALECT = Dialect(
    canonicalizations="pyopt.patterns.scf:PATTERNS", execution="pyopt.interpreter.rules.scf", is_complete=True
)
