"""Repeats the body of an `scf.for`, so that the loop takes fewer and longer steps."""

from __future__ import annotations

from pyopt.dialects import arith, scf
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import CloneMap, Value
from pyopt.ir.mixed import constant_int
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.edits import continue_after, inline_if_run_once, known_trip_count, spans_at_least


def unroll(loop: scf.For, factor: int, rewriter: Rewriter) -> bool:
    """The iterations keep their order, and a second loop does those that are left over.

    Legal for signed bounds, provided that the longer step fits their type.
    """
    lower, upper, step = map(constant_int, loop.operands[:3])
    count, old_step = known_trip_count(loop), loop.step
    if loop.unsigned_cmp or IntegerAttr(factor * (step or 1), old_step.type).value != factor * (step or 1):
        return False
    if loop.body.first is loop.body.last:
        return True
    rewriter.before(loop)
    if count is None or lower is None or upper is None or step is None:
        end, new_step = _dynamic_bounds(loop, factor, rewriter)
    elif factor == 1:
        inline_if_run_once(loop, rewriter)
        return True
    else:
        last = lower + (count - count % factor) * step
        end = _number(last, loop, rewriter) if last < upper else loop.upper_bound
        new_step = _number(step * factor, loop, rewriter)
    if end is not loop.upper_bound:
        inline_if_run_once(continue_after(loop, end, rewriter), rewriter)
    rewriter.set_operands(loop, [loop.lower_bound, end, new_step, *loop.init_args])
    _repeat_body(loop, factor, old_step, rewriter)
    inline_if_run_once(loop, rewriter)
    return True


def _number(number: int, loop: scf.For, rewriter: Rewriter) -> Value:
    return rewriter.constant(IntegerAttr(number, loop.step.type))


def _dynamic_bounds(loop: scf.For, factor: int, rewriter: Rewriter) -> tuple[Value, Value]:
    """Where the whole groups of iterations end, and the step from one group to the next."""
    add, lower, step = rewriter.add, loop.lower_bound, loop.step
    distance = add(arith.SubI.build(loop.upper_bound, lower))
    if constant_int(step) != 1 and not spans_at_least(loop, 0):  # The division below is unsigned.
        distance = add(arith.MaxSI.build(distance, _number(0, loop, rewriter)))
    rounding = add(arith.SubI.build(step, _number(1, loop, rewriter)))
    count = add(arith.DivUI.build(add(arith.AddI.build(distance, rounding)), step))
    times = _number(factor, loop, rewriter)
    whole = add(arith.SubI.build(count, add(arith.RemSI.build(count, times))))
    return add(arith.AddI.build(lower, add(arith.MulI.build(whole, step)))), add(arith.MulI.build(step, times))


def _repeat_body(loop: scf.For, factor: int, step: Value, rewriter: Rewriter) -> None:
    *body, end = loop.body.ops
    yielded, reads_variable = end.operands, bool(loop.induction_var.uses)
    rewriter.before(end)
    for copy in range(1, factor):
        mapping: CloneMap = dict(zip(loop.iter_args, yielded, strict=True))
        if reads_variable:
            offset = rewriter.add(arith.MulI.build(step, _number(copy, loop, rewriter)))
            mapping[loop.induction_var] = rewriter.add(arith.AddI.build(loop.induction_var, offset))
        for op in body:
            rewriter.clone(op, mapping)
        yielded = [mapping.get(value, value) for value in end.operands]
    rewriter.set_operands(end, yielded)
