"""Unrolls an `scf.for`, and lets the copies of its body share the loops inside it."""

from __future__ import annotations

from itertools import groupby

from pyopt.dialects import arith, scf
from pyopt.interfaces.memory import accessed_element
from pyopt.ir.core import Block, CloneMap, Op, Value
from pyopt.ir.effects import all_effects
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Effect
from pyopt.ir.types import INDEX
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.edits import inline_if_run_once, known_trip_count
from pyopt.transforms.loops.siblings import buffer_accesses
from pyopt.transforms.refusal import RefusalError


def unroll_and_jam(loop: scf.For, factor: int, rewriter: Rewriter) -> None:
    """Run `factor` iterations side by side, or all of them if there are fewer.

    Legal if the factor divides their number, the inner loops' bounds are the same in each, and no iteration touches
    what another writes. That different buffers do not overlap is the caller's promise.
    """
    if factor == 1:
        return
    count, step = known_trip_count(loop), constant_int(loop.step)
    if loop.results or loop.step.type is not INDEX:
        raise RefusalError("it needs a loop over an index that carries no values", loop)
    if not count or step is None or count % (factor := min(factor, count)):
        raise RefusalError("the factor must divide a known number of iterations", loop)
    inner_loops = [op for op in loop.walk()[1:] if isinstance(op, scf.For)]
    if any(loop.defines(bound) for inner in inner_loops for bound in inner.operands[:3]):
        raise RefusalError("the bounds of an inner loop are computed inside it", loop)
    if inner_loops and factor > 1:
        _require_independent(loop)
    if loop.body.first is loop.body.last:
        return
    rewriter.before(loop)
    rewriter.index(factor)  # Upstream's output has it.
    if factor > 1:
        rewriter.set_operand(loop, 2, rewriter.index(step * factor))
    _jam(loop.body, loop.induction_var, {copy * step: {} for copy in range(1, factor)}, rewriter)
    inline_if_run_once(loop, rewriter)


def _require_independent(loop: scf.For) -> None:
    """All accesses to a buffer that is written must have the loop's variable as the same subscript."""
    if all_effects(loop) is None:
        raise RefusalError("its body has unknown effects, which would change their order", loop)
    accesses = [access for access in buffer_accesses(loop) if not loop.defines(access[2])]
    written = {buffer for _, effect, buffer in accesses if effect != Effect.READ}
    common: dict[Value, set[int]] = {}
    for op, _, buffer in accesses:
        if buffer in written:
            element = accessed_element(op)
            indices = element.indices if element and element[0] is buffer else ()
            axes = {axis for axis, index in enumerate(indices) if index is loop.induction_var}
            common[buffer] = common.get(buffer, axes) & axes
            if not common[buffer]:
                raise RefusalError("another iteration may write what this op touches", op)
    if any(value is None and effect != Effect.READ for effect, value in all_effects(loop) or ()):
        raise RefusalError("its body has effects, which would change their order", loop)


def _jam(block: Block, variable: Value, copies: dict[int, CloneMap], rewriter: Rewriter) -> None:
    """Each copy is named by what it adds to the variable."""
    for is_loop, group in groupby(block.ops[:-1], key=lambda op: isinstance(op, scf.For)):
        ops: list[Op] = list(group)
        if is_loop:
            for inner in ops:
                assert isinstance(inner, scf.For)
                _share(inner, variable, copies, rewriter)
            continue
        rewriter.after(ops[-1])
        for offset, mapping in copies.items():
            if variable.uses:
                mapping[variable] = rewriter.add(arith.AddI.build(variable, rewriter.index(offset)))
            for op in ops:
                rewriter.clone(op, mapping)


def _share(inner: scf.For, variable: Value, copies: dict[int, CloneMap], rewriter: Rewriter) -> None:
    """Let an inner loop carry its values once for each copy."""
    carried, end = list(inner.iter_args), inner.body.terminator

    def for_all(values: list[Value]) -> list[Value]:
        return [*values, *[in_copy(value, offset) for offset in copies for value in values]]

    def in_copy(value: Value, offset: int) -> Value:
        if value is variable:
            return rewriter.add(arith.AddI.build(variable, rewriter.index(offset)))
        copy: Value = copies[offset].get(value, value)
        return copy

    for mapping in copies.values():
        mapping.update({value: inner.body.add_argument(value.type, inner.location) for value in carried})
    _jam(inner.body, variable, copies, rewriter)
    if not carried:
        return
    rewriter.before(end)
    rewriter.set_operands(end, for_all(list(end.operands)))
    rewriter.before(inner)
    operands = [*inner.operands[:3], *for_all(list(inner.init_args))]
    new = rewriter.insert(scf.For(operands, end.operand_types, inner.attributes, [inner.regions[0].take()]))
    for number, mapping in enumerate(copies.values(), 1):
        mapping.update(zip(new.results[: len(carried)], new.results[number * len(carried) :], strict=False))
    rewriter.replace(inner, new.results[: len(carried)])
