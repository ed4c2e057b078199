"""Moves a loop into a function of its own."""

from __future__ import annotations

from pyopt.dialects import arith, func, scf
from pyopt.ir.core import Block, CloneMap, Op, Region
from pyopt.ir.types import INDEX
from pyopt.rewrite.rewriter import Rewriter
from pyopt.rewrite.symbols import insert_symbol


def outline(op: Op, name: str, caller: func.Function, rewriter: Rewriter) -> tuple[func.Func, func.Call]:
    """The function takes every value that the op reads from outside, and stands before `caller`, which holds the op."""
    used = [value for inner in op.walk_post_order() for value in inner.operands]
    captured = [value for value in dict.fromkeys(used) if not op.defines(value)]
    function = func.Func.build(name, [value.type for value in captured], op.result_types)
    insert_symbol(caller, function)
    function.location = op.location
    rewriter.move_before(function, caller)
    mapping: CloneMap = dict(zip(captured, function.body.arguments, strict=True))
    with rewriter.inside(function.body):
        for value in reversed(captured):
            if isinstance(value.producer, arith.Constant) and value.type is INDEX:
                rewriter.clone(value.producer, mapping)
        rewriter.insert(func.Return.build(rewriter.clone(op, mapping).results))
    rewriter.before(op)
    holder = rewriter.insert(scf.ExecuteRegion.build(op.result_types, Region(Block())))
    with rewriter.inside(holder.body):
        call = rewriter.insert(func.Call.build(function, captured))
        rewriter.insert(scf.Yield.build(call.results))
    rewriter.replace(op, holder)
    return function, call
