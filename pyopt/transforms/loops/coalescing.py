"""Makes one `scf.for` of a perfect nest."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from pyopt.dialects import affine, scf
from pyopt.dialects.affine.indexing import Delinearize
from pyopt.ir.affine_expr import Const, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, as_mixed, constant_int
from pyopt.ir.types import INDEX
from pyopt.rewrite.blocks import replace_by_block
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.edits import spans_at_least


def coalesce(outermost: scf.For, rewriter: Rewriter) -> bool:
    """Merge each band of the perfect nest that starts here, the innermost first. The iterations keep their order.

    Legal for signed index loops that hand all they carry straight on, and whose bounds do not change within the band.
    """
    nest = [outermost]
    while isinstance(inner := nest[-1].body.first, scf.For) and inner.next is nest[-1].body.last:
        nest.append(inner)
    length = len(nest)
    changed = False
    while length > 1:
        start = next(start for start in range(length) if start == length - 1 or _is_band(nest[start:length]))
        if start < length - 1:
            _merge(nest[start:length], rewriter)
            changed = True
        length = start
    return changed


def _is_band(loops: Sequence[scf.For]) -> bool:
    if any(loop.unsigned_cmp or loop.step.type is not INDEX for loop in loops):
        return False
    return all(
        not any(map(loops[0].defines, inner.operands[:3]))
        and list(inner.init_args) == list(outer.iter_args)
        and list(outer.body.terminator.operands) == list(inner.results)
        and all(len(carried.uses) == 1 for carried in outer.iter_args)
        for outer, inner in pairwise(loops)
    )


def _merge(loops: Sequence[scf.For], rewriter: Rewriter) -> None:
    outermost, innermost = loops[0], loops[-1]
    # Two negative counts would have a positive product.
    must_clamp = sum(not spans_at_least(loop, 0) for loop in loops) > 1
    rewriter.location = outermost.location
    counts = [_count_from_zero(loop, outermost, innermost, must_clamp, rewriter) for loop in loops]
    rewriter.before(outermost)
    total: Mixed = 1
    for count in counts:
        total = affine.composed_apply(rewriter, Symbol(0) * Symbol(1), [total, count])
    rewriter.set_operand(outermost, 1, rewriter.index(total))
    uses = [list(loop.induction_var.uses) for loop in loops]
    rewriter.at_start(innermost.body)
    # A basis must be positive, even in a loop that never runs.
    basis = [max(count, 1) if isinstance(count, int) else count for count in map(as_mixed, counts)]
    digits = rewriter.insert(Delinearize.build(outermost.induction_var, basis)).results
    for digit, places in zip(digits, uses, strict=True):
        for user, position in places:
            rewriter.set_operand(user, position, digit)
    for loop in reversed(loops[1:]):
        replace_by_block(loop, loop.body, rewriter, [outermost.induction_var, *loop.init_args])


def _count_from_zero(loop: scf.For, outermost: scf.For, innermost: scf.For, clamps: bool, rewriter: Rewriter) -> Value:
    """Make the loop go from 0 in steps of 1, and give its number of iterations."""
    lower, upper, step = loop.operands[:3]
    rewriter.before(outermost)
    count = affine.composed_apply(rewriter, (Symbol(1) - Symbol(0)).ceil_div(Symbol(2)), [lower, upper, step])
    if clamps and not spans_at_least(loop, 0):
        count = affine.composed_max(rewriter, AffineMap(1, [Dim(0), Const(0)]), [count])
    bounds = [rewriter.index(bound) for bound in (0, count, 1)]
    rewriter.set_operands(loop, [*bounds, *loop.init_args])
    if (constant_int(lower), constant_int(step)) != (0, 1):
        uses = list(loop.induction_var.uses)
        rewriter.at_start(innermost.body)
        old = affine.composed_apply(rewriter, Dim(0) * Symbol(1) + Symbol(0), [loop.induction_var, lower, step])
        for user, position in uses:
            rewriter.set_operand(user, position, rewriter.index(old))
    return bounds[1]
