"""Canonicalisation of calls."""

from __future__ import annotations

from pyopt.dialects.func import Call, CallIndirect
from pyopt.ir.attributes import SymbolRef
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(CallIndirect)
def call_known_function(op: CallIndirect, rewriter: Rewriter) -> bool:
    """call_indirect(constant @f) = call @f"""
    callee = op.callee.constant
    if not isinstance(callee, SymbolRef):
        return False
    rewriter.replace(op, Call(op.arguments, op.result_types, {"callee": callee}))
    return True


PATTERNS = [call_known_function]
