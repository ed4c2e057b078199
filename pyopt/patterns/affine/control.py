"""Canonical forms of affine accesses and conditionals. Loops have only folds."""

from __future__ import annotations

from pyopt.dialects.affine.accesses import Access
from pyopt.dialects.affine.loops import If
from pyopt.ir.affine_expr import Const
from pyopt.patterns.affine.index_maps import simplified
from pyopt.rewrite.blocks import only_yields, replace_by_block
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Access)
def compose_indices(op: Access, rewriter: Rewriter) -> bool:
    """m[f(g(x))] is m[(f . g)(x)], simplified with what is known of x."""
    map, indices = simplified(op.map, op.indices)
    if map is op.map and indices == op.indices:
        return False
    leading = op.operands[: len(op.operands) - len(op.indices)]
    inherent = {name: value for name, value in op.attributes.items() if name in op.inherent}
    rewriter.replace(op, type(op)(leading + indices, op.result_types, {**inherent, "map": map}))
    return True


@pattern(If)
def drop_empty_else(op: If, rewriter: Rewriter) -> bool:
    """An else block that does nothing and yields nothing can go."""
    blocks = op.regions[1].blocks
    if op.results or not blocks or not only_yields(blocks[0]):
        return False
    rewriter.erase_block(blocks[0])
    rewriter.modified(op)
    return True


@pattern(If)
def take_known_branch(op: If, rewriter: Rewriter) -> bool:
    """The set `0 == 0` takes the first branch, and `1 == 0` the second."""
    match op.condition.constraints.results, op.condition.equalities:
        case [Const(0 | 1 as branch)], [True]:
            if op.regions[branch].blocks:
                replace_by_block(op, op.regions[branch].blocks[0], rewriter)
            else:
                rewriter.erase(op)
            return True
    return False


PATTERNS = [compose_indices, drop_empty_else, take_known_branch]
