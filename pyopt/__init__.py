"""An opt-style MLIR optimizer. `__all__` is its public API, and each name loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "pyopt.api": (
        "_pickled",
        "parse",
        "parse_attribute",
        "parse_file",
        "parse_type",
        "equivalent",
        "run",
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
    "pyopt.analysis.terms": ("Term", "terms"),
    "pyopt.ir.arrays": ("dense",),
    "pyopt.ir.affine_map": ("AffineMap",),
    "pyopt.ir.parametrized": ("DialectAttribute", "DialectType"),
    "pyopt.rewrite.literals": ("affine_map", "attribute", "tensor_type"),
    "pyopt.rewrite.symbols": ("insert_symbol", "lookup_symbol"),
    "pyopt.ir.inference": ("TypeRule",),
    "pyopt.interfaces": ("interface",),
    "pyopt.transforms.bufferize.interface": ("Alias", "Bufferizable", "bufferizes"),
    "pyopt.schedules.base": ("EachOp", "TransformOp", "pattern_set"),
    "pyopt.schedules.types": ("A_PARAM", "A_VALUE_HANDLE", "AN_OP_HANDLE"),
}

__all__ = [
    "AN_OP_HANDLE",
    "A_PARAM",
    "A_VALUE_HANDLE",
    "AffineMap",
    "Alias",
    "Attribute",
    "Block",
    "Bufferizable",
    "CustomOp",
    "Dialect",
    "DialectAttribute",
    "DialectType",
    "EachOp",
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
    "Term",
    "Timing",
    "Trace",
    "Trait",
    "TransformOp",
    "Type",
    "TypeRule",
    "Value",
    "affine_map",
    "apply_greedily",
    "attribute",
    "bufferizes",
    "dense",
    "equivalent",
    "field",
    "insert_symbol",
    "interface",
    "listening",
    "lookup_symbol",
    "op_class",
    "parse",
    "parse_attribute",
    "parse_file",
    "parse_type",
    "pattern",
    "pattern_set",
    "register_dialect",
    "register_pass",
    "run",
    "run_passes",
    "tensor_type",
    "terms",
    "to_text",
    "verify",
]

if TYPE_CHECKING:
    from pyopt.analysis.terms import Term, terms
    from pyopt.api import _pickled as _pickled
    from pyopt.api import equivalent, parse, parse_attribute, parse_file, parse_type, run, run_passes, to_text, verify
    from pyopt.instruments.dumps import PrintIR
    from pyopt.instruments.measures import Statistics, Timing
    from pyopt.instruments.trace import Trace
    from pyopt.interfaces import interface
    from pyopt.ir import field
    from pyopt.ir.affine_map import AffineMap
    from pyopt.ir.arrays import dense
    from pyopt.ir.core import Block, Op, Region, Value
    from pyopt.ir.dialect import Dialect
    from pyopt.ir.inference import TypeRule
    from pyopt.ir.interned import Attribute, Type
    from pyopt.ir.parametrized import DialectAttribute, DialectType
    from pyopt.ir.traits import Trait
    from pyopt.passes.pipeline import Instrument
    from pyopt.registry import op_class, register_dialect, register_pass
    from pyopt.rewrite.driver import apply_greedily
    from pyopt.rewrite.literals import affine_map, attribute, tensor_type
    from pyopt.rewrite.observers import Listener, listening
    from pyopt.rewrite.pattern import pattern
    from pyopt.rewrite.rewriter import Rewriter
    from pyopt.rewrite.symbols import insert_symbol, lookup_symbol
    from pyopt.schedules.base import EachOp, TransformOp, pattern_set
    from pyopt.schedules.types import A_PARAM, A_VALUE_HANDLE, AN_OP_HANDLE
    from pyopt.support.diagnostics import Error
    from pyopt.syntax.forms import CustomOp, SameTypeForm
    from pyopt.syntax.grammar import Grammar
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer
    from pyopt.transforms.bufferize.interface import Alias, Bufferizable, bufferizes
else:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(home), name)
                return globals()[name]
        raise AttributeError(f"module 'pyopt' has no attribute '{name}'")

    def __dir__():
        return sorted({*globals(), *__all__})
