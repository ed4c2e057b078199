"""The transform dialect: ops that say how to transform other ops, and the interpreter that runs them.

A *schedule* is a program in this dialect, and the *payload* is the IR that it works on.
"""

from pyopt.ir.dialect import Dialect

_MODULES = (
    "named",
    "match",
    "handles",
    "control",
    "cleanup",
    "pattern_sets",
    "navigation",
    "params",
    "debug",
    "matchers",
)
"""Loaded on first use, the commonest first."""

DIALECT = Dialect(
    types="pyopt.schedules.types:TYPES",
    op_modules=[f"{__name__}.{name}" for name in _MODULES],
    is_complete=True,
)
