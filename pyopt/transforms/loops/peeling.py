"""Splits the first iteration, or a last one that is partial, off an `scf.for`."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, arith, scf
from pyopt.dialects.affine.arithmetic import Extremum
from pyopt.dialects.affine.composition import compose
from pyopt.ir.affine_expr import AffineExpr, Const, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Region, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.types import INDEX
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.dataflow.loop_facts import replace_if_decided
from pyopt.transforms.loops.edits import continue_after, known_trip_count, spans_at_least

_LOWER, _UPPER, _STEP = map(Symbol, range(3))


def peel_last_iteration(loop: scf.For, rewriter: Rewriter) -> scf.For | None:
    """Make the step divide the loop's range, and give a second loop that does the rest. None if there is no rest.

    `affine.min` and `affine.max` in both are simplified with what is then known. If the upper bound may lie below the
    lower, the second loop would run where the first did not, so it is guarded.
    """
    upper, step, count = loop.upper_bound, constant_int(loop.step), known_trip_count(loop)
    if not _can_compute_bounds(loop) or count == 0 or (step is not None and step <= 1):
        return None
    remainder = (_UPPER - _LOWER) % _STEP
    if compose(AffineMap(0, [remainder], 3), loop.operands[:3])[0].results[0] is Const(0):
        return None
    is_ordered = spans_at_least(loop, 0)
    rewriter.before(loop)
    split = _bound(_UPPER - remainder, loop.operands[:3], rewriter)
    rest = continue_after(loop, split, rewriter)
    rewriter.set_operand(loop, 1, split)
    for part in loop, rest:
        bounds = Bounds()
        left, stride = bounds.of(upper) - bounds.of(part.induction_var), bounds.of(loop.step)
        bounds.assume(*((stride, left) if part is loop else (left + 1, stride)))
        for op in part.walk_post_order():
            if isinstance(op, Extremum):
                rewriter.before(op)
                replace_if_decided(op, bounds, rewriter, [part.induction_var], [upper, loop.step])
    if not is_ordered:
        _run_only_if_below(rest, loop.lower_bound, upper, rewriter)
    return rest


def peel_first_iteration(loop: scf.For, rewriter: Rewriter) -> scf.For | None:
    """Give a new loop that does the first iteration, guarded if there may be none. None if there is no second."""
    if not _can_compute_bounds(loop) or known_trip_count(loop) in (0, 1):
        return None
    surely_runs = spans_at_least(loop, 1)
    rewriter.before(loop)
    split = _bound(Symbol(0) + Symbol(1), [loop.lower_bound, loop.step], rewriter)
    first = rewriter.clone(loop)
    rewriter.set_operand(first, 1, split)
    rewriter.set_operands(loop, [split, loop.upper_bound, loop.step, *first.results])
    if not surely_runs:
        _run_only_if_below(first, first.lower_bound, loop.upper_bound, rewriter)
    return first


def _can_compute_bounds(loop: scf.For) -> bool:
    """`affine.apply` works on signed indices."""
    is_constant = None not in map(constant_int, loop.operands[:3])
    return not loop.unsigned_cmp and (loop.step.type is INDEX or is_constant)


def _bound(expr: AffineExpr, operands: list[Value], rewriter: Rewriter) -> Value:
    bound, type = (
        rewriter.add_folded(affine.Apply.build(AffineMap(0, [expr], len(operands)), operands)),
        operands[0].type,
    )
    return bound if type is INDEX else rewriter.add_folded(arith.IndexCast.build(bound, type))


def _run_only_if_below(loop: scf.For, lower: Value, upper: Value, rewriter: Rewriter) -> None:
    """Put the loop's body under `if lower < upper`."""
    rewriter.before(loop)
    runs = rewriter.add(arith.CmpI.build("slt", lower, upper))
    body, taken = loop.body.ops, Block()
    otherwise = Region(Block((), [scf.Yield.build(loop.iter_args)])) if loop.results else None
    rewriter.at_end(loop.body)
    guard = rewriter.insert(scf.If.build(loop.result_types, runs, Region(taken), otherwise))
    rewriter.insert(scf.Yield.build(guard.results))
    for op in body:
        rewriter.move(op, taken)
