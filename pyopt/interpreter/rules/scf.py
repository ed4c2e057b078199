"""Structured control flow. Parallel loops run in order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects import scf, tensor
from pyopt.interpreter.errors import UndefinedBehaviour
from pyopt.interpreter.loop_nests import counter_ranges, points, run_nest
from pyopt.interpreter.machine import Frame, evaluates, no_rule
from pyopt.interpreter.numbers import integers_of
from pyopt.interpreter.rules.tensor import write_slice
from pyopt.interpreter.values import Array, choose
from pyopt.ir.core import Op, Region
from pyopt.ir.mixed import Mixed


def _run(frame: Frame, region: Region) -> list[Any]:
    return frame.run_region(region) if region.blocks else []


@evaluates("scf.if", lanewise=True)
def if_op(op: scf.If, frame: Frame, condition: Array) -> list[Any]:
    """On whole arrays both branches run, each with the other's points masked off so that they raise no error."""
    frame.forbid(op, condition.undefined, "depends on an uninitialised or poison value")
    masks = [taken if frame.active is None else taken & frame.active for taken in (condition.data, ~condition.data)]
    if not (masks[0].any() and masks[1].any()):
        return _run(frame, op.regions[0 if masks[0].any() else 1])
    branches = []
    for region, mask in zip(op.regions, masks, strict=True):
        with frame.at(frame.point, mask):
            branches.append(_run(frame, region))
    return [choose(condition, *pair) for pair in zip(*branches, strict=True)]


@evaluates("scf.index_switch")
def index_switch(op: scf.IndexSwitch, frame: Frame, _: Array) -> list[Any]:
    """The default is the first region."""
    value = frame.integer(op, op.arg)
    return frame.run_region(op.regions[op.cases.index(value) + 1 if value in op.cases else 0])


@evaluates("scf.execute_region")
def execute_region(op: Op, frame: Frame) -> list[Any]:
    return frame.run_region(op.regions[0])


def _range(op: Op, lower: int, upper: int, step: int) -> range:
    if step < 1:
        raise UndefinedBehaviour(op, f"has the step {step}, which is not positive", [(step, 1)])
    return range(lower, upper, step)


def _ranges_between(op: Op, frame: Frame, bounds: Sequence[Sequence[Mixed]]) -> list[range]:
    return [_range(op, *frame.integers(op, loop)) for loop in zip(*bounds, strict=True)]


counter_ranges.of(scf.Parallel)(lambda op, frame: _ranges_between(op, frame, [op.lower_bound, op.upper_bound, op.step]))


@counter_ranges.of(scf.For)
def _for_range(op: scf.For, frame: Frame) -> list[range]:
    format = integers_of(op.step.type)
    bounds = [bound & format.mask for bound in frame.integers(op, op.operands[:3])]
    if not op.unsigned_cmp:
        bounds = [bound - format.mask - 1 if bound > format.highest else bound for bound in bounds]
    return [_range(op, *bounds)]


@evaluates("scf.for")
def for_op(op: scf.For, frame: Frame, *operands: Any) -> list[Any]:
    format, carried = integers_of(op.step.type), list(operands[3:])
    for counter in () if run_nest(op, frame) else counter_ranges(op, frame)[0]:
        carried = frame.run_block(op.body, [Array(format.fit(counter)), *carried])
    return carried


@evaluates("scf.while")
def while_op(op: scf.While, frame: Frame, *inits: Any) -> list[Any]:
    carried = list(inits)
    while True:
        passed = frame.run_block(op.before, carried)[1:]
        if not frame.integer(op.condition_op, op.condition_op.condition):
            return passed
        carried = frame.run_block(op.after, passed)


@evaluates("scf.parallel")
def parallel(op: scf.Parallel, frame: Frame, *_: Any) -> list[Any]:
    totals = [frame[value] for value in op.init_vals]
    for point in () if run_nest(op, frame) else points(counter_ranges(op, frame)):
        triples = zip(op.body.terminator.regions, totals, frame.run_block(op.body, point), strict=True)
        totals = [frame.run_region(combiner, [total, term])[0] for combiner, total, term in triples]
    return totals


@evaluates("scf.forall")
def forall(op: scf.Forall, frame: Frame, *_: Any) -> list[Array]:
    inits = [frame[value] for value in op.outputs]
    results = {shared: init.copy() for shared, init in zip(op.shared_outs, inits, strict=True)}
    for point in points(_ranges_between(op, frame, op.ranges)):
        frame.run_block(op.body, point + inits)
        for insertion in op.insertions:
            if not isinstance(insertion, tensor.ParallelInsertSlice):
                no_rule(insertion)
            write_slice(insertion, frame, results[insertion.operands[1]])
    return [result.settled() for result in results.values()]
