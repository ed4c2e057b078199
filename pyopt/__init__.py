"""An opt-style MLIR optimizer. `__all__` is its public API, and each name loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "pyopt.api": (
        "parse",
        "parse_attribute",
        "parse_file",
        "parse_type",
        "run_passes",
        "to_text",
        "verify",
    ),
    "pyopt.support.diagnostics": ("Error",),
    "pyopt.ir.core": ("Block", "Op", "Region", "Value", "field"),
    "pyopt.ir.dialect": ("Dialect",),
    "pyopt.ir.interned": ("Attribute", "Type"),
    "pyopt.ir.traits": ("Trait",),
    "pyopt.registry": ("op_class", "register_dialect", "register_pass"),
    "pyopt.syntax.forms": ("CustomOp", "SameTypeForm"),
    "pyopt.syntax.grammar": ("Grammar",),
    "pyopt.syntax.parser": ("Parser",),
    "pyopt.syntax.printer": ("Printer",),
    "pyopt.rewrite.driver": ("apply_greedily",),
    "pyopt.rewrite.pattern": ("pattern",),
    "pyopt.rewrite.rewriter": ("Rewriter",),
    "pyopt.rewrite.observers": ("Listener", "listening"),
    "pyopt.passes.pipeline": ("Instrument",),
    "pyopt.instruments.dumps": ("PrintIR",),
    "pyopt.instruments.measures": ("Statistics", "Timing"),
    "pyopt.instruments.trace": ("Trace",),
}

__all__ = [
    "Attribute",
    "Block",
    "CustomOp",
    "Dialect",
    "Error",
    "Grammar",
    "Instrument",
    "Listener",
    "Op",
    "Parser",
    "PrintIR",
    "Printer",
    "Region",
    "Rewriter",
    "SameTypeForm",
    "Statistics",
    "Timing",
    "Trace",
    "Trait",
    "Type",
    "Value",
    "apply_greedily",
    "field",
    "listening",
    "op_class",
    "parse",
    "parse_attribute",
    "parse_file",
    "parse_type",
    "pattern",
    "register_dialect",
    "register_pass",
    "run_passes",
    "to_text",
    "verify",
]

if TYPE_CHECKING:
    from pyopt.api import parse, parse_attribute, parse_file, parse_type, run_passes, to_text, verify
    from pyopt.instruments.dumps import PrintIR
    from pyopt.instruments.measures import Statistics, Timing
    from pyopt.instruments.trace import Trace
    from pyopt.ir import field
    from pyopt.ir.core import Block, Op, Region, Value
    from pyopt.ir.dialect import Dialect
    from pyopt.ir.interned import Attribute, Type
    from pyopt.ir.traits import Trait
    from pyopt.passes.pipeline import Instrument
    from pyopt.registry import op_class, register_dialect, register_pass
    from pyopt.rewrite.driver import apply_greedily
    from pyopt.rewrite.observers import Listener, listening
    from pyopt.rewrite.pattern import pattern
    from pyopt.rewrite.rewriter import Rewriter
    from pyopt.support.diagnostics import Error
    from pyopt.syntax.forms import CustomOp, SameTypeForm
    from pyopt.syntax.grammar import Grammar
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer
else:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(home), name)
                return globals()[name]
        raise AttributeError(f"module 'pyopt' has no attribute '{name}'")

    def __dir__():
        return sorted({*globals(), *__all__})
