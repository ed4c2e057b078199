"""Writes affine loops, conditionals and accesses as those of scf, memref and vector. Each is always legal."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from pyopt.dialects import arith, memref, scf, vector
from pyopt.dialects.affine import accesses, loops, parallel
from pyopt.dialects.affine.operands import Applied
from pyopt.ir.attributes import TRUE, IntegerAttr
from pyopt.ir.core import Op, Region, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import INDEX
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.identities import identity_element
from pyopt.transforms.lowering import index_arithmetic
from pyopt.transforms.lowering.index_arithmetic import expand_expr, expand_map, extremum

_ACCESSES: dict[type[Op], type[Op]] = {
    accesses.Load: memref.Load,
    accesses.Store: memref.Store,
    accesses.VectorLoad: vector.Load,
    accesses.VectorStore: vector.Store,
    accesses.Prefetch: memref.Prefetch,
}
_REDUCTIONS: dict[str, type[Op]] = {
    "addf": arith.AddF,
    "mulf": arith.MulF,
    "maximumf": arith.MaximumF,
    "minimumf": arith.MinimumF,
    "addi": arith.AddI,
    "muli": arith.MulI,
    "andi": arith.AndI,
    "ori": arith.OrI,
}
"""The op for each kind of reduction that `arith` can express."""


def _with_scf_yield(region: Region, rewriter: Rewriter) -> Region:
    for block in region.blocks:
        with rewriter.inside(block):
            end = block.terminator
            rewriter.insert(scf.Yield(end.operands, location=end.location))
            rewriter.erase(end)
    return region.take()


@pattern(loops.For)
def lower_for(op: loops.For, rewriter: Rewriter) -> bool:
    lower = extremum(rewriter, arith.MaxSI, op.lower_map, op.lower_operands)
    upper = extremum(rewriter, arith.MinSI, op.upper_map, op.upper_operands)
    operands = [lower, upper, rewriter.index(op.step.value), *op.inits]
    rewriter.replace(op, scf.For(operands, op.result_types, None, [_with_scf_yield(op.regions[0], rewriter)]))
    return True


@pattern(loops.If)
def lower_if(op: loops.If, rewriter: Rewriter) -> bool:
    map, zero, holds = op.condition.constraints, rewriter.index(0), None
    for expr, is_equality in zip(map.results, op.condition.equalities, strict=True):
        value = expand_expr(rewriter, expr, op.operands[: map.dim_count], op.operands[map.dim_count :])
        test = rewriter.add(arith.CmpI.build("eq" if is_equality else "sge", value, zero))
        holds = rewriter.add(arith.AndI.build(holds, test)) if holds else test
    branches = [_with_scf_yield(region, rewriter) for region in op.regions]
    rewriter.replace(op, scf.If.build(op.result_types, holds or rewriter.constant(TRUE), *branches))
    return True


def _bounds(bound: Applied, groups: DenseElements) -> list[Applied]:
    (map, operands), exprs = bound, iter(bound[0].results)
    counts = [count.value for count in groups.elements() if isinstance(count, IntegerAttr)]
    return [(map.with_results(islice(exprs, count)), operands) for count in counts]


def _reduction(kinds: Sequence[str], values: Sequence[Value], rewriter: Rewriter) -> Op:
    reduce = rewriter.insert(scf.Reduce.build(values))
    for kind, region in zip(kinds, reduce.regions, strict=True):
        with rewriter.inside(region.blocks[0]) as pair:
            rewriter.insert(scf.ReduceReturn([rewriter.add(_REDUCTIONS[kind].build(*pair))]))
    return reduce


def _start(step: Op, rewriter: Rewriter) -> Value:
    identity, type = identity_element(step), step.result.type
    if identity is None:
        raise step.error(f"has no identity in '{type}', from which a reduction could start")
    return rewriter.constant(identity)


@pattern(parallel.Parallel)
def lower_parallel(op: parallel.Parallel, rewriter: Rewriter) -> bool:
    for kind in op.kinds:
        if kind not in _REDUCTIONS:
            raise op.plain_error(f"Reduction operation type not supported: '{kind}'")
    lower, upper = [], []
    for low, high in zip(*map(_bounds, op.bounds(), (op.lower_groups, op.upper_groups)), strict=True):
        lower.append(extremum(rewriter, arith.MaxSI, *low))
        upper.append(extremum(rewriter, arith.MinSI, *high))
    steps = [rewriter.index(step) for step in op.steps.value]
    if not steps:  # The body runs once, and scf needs a loop to say so.
        lower, upper, steps = ([rewriter.index(bound)] for bound in (0, 1, 1))
        op.body.add_argument(INDEX)
    with rewriter.inside(op.body):
        end = op.body.terminator
        reduction = _reduction(op.kinds, end.operands, rewriter)
        rewriter.erase(end)
    starts = [_start(region.blocks[0].ops[0], rewriter) for region in reduction.regions]
    groups = [lower, upper, steps, starts]
    rewriter.replace(op, scf.Parallel.from_groups(groups, op.result_types, None, [op.regions[0].take()]))
    return True


@pattern(accesses.Access)
def lower_access(op: accesses.Access, rewriter: Rewriter) -> bool:
    leading = op.operands[: len(op.operands) - len(op.indices)]
    kind, indices = _ACCESSES[type(op)], expand_map(rewriter, op.map, op.indices)
    attributes = {name: value for name, value in op.attributes.items() if name in op.inherent and name in kind.inherent}
    rewriter.replace(op, kind([*leading, *indices], op.result_types, attributes))
    return True


@pattern(accesses.Dma)
def lower_dma(op: accesses.Dma, rewriter: Rewriter) -> bool:
    places, (count, *strides) = op.parts()
    elements = [[buffer, *expand_map(rewriter, map, operands)] for buffer, map, operands in places]
    if isinstance(op, accesses.DmaWait):
        rewriter.replace(op, memref.DmaWait([*elements[0], count]))
    else:
        source, destination, tag = elements
        rewriter.replace(op, memref.DmaStart([*source, *destination, count, *tag, *strides]))
    return True


PATTERNS = [*index_arithmetic.PATTERNS, lower_for, lower_if, lower_parallel, lower_access, lower_dma]
