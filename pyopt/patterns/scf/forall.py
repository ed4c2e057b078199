"""Canonicalisation of `scf.forall`."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.scf import Forall
from pyopt.ir.core import CloneMap, Region, Value
from pyopt.ir.mixed import as_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.patterns.scf.edits import keep_results
from pyopt.patterns.scf.trip_count import trip_count
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

_DEST = 1
"""The position of a `tensor.parallel_insert_slice`'s destination among its operands."""


@pattern(tensor.Dim)
def dim_of_forall(op: tensor.Dim, rewriter: Rewriter) -> bool:
    """A result has the sizes of its output."""
    source = op.operands[0]
    if not isinstance(source.producer, Forall):
        return False
    rewriter.set_operand(op, 0, source.producer.outputs[source.index])
    return True


@pattern(Forall)
def share_uncast_outputs(op: Forall, rewriter: Rewriter) -> bool:
    """forall(cast(x)) = cast(forall(x)), if the cast only forgets sizes, and no insertion is seen to overrun them."""
    outputs = list(map(_before_forgetful_cast, op.outputs))
    shapes = {shared: output.type.shape for shared, output in zip(op.shared_outs, outputs, strict=True)}
    insertions = [insertion for insertion in op.insertions if isinstance(insertion, tensor.SliceInsertion)]
    if outputs == op.outputs or any(insertion.window.overrun(shapes[insertion.dest]) for insertion in insertions):
        return False

    def cast_back(values: list[Value]) -> list[Value]:
        return [
            value if value.type is type else rewriter.add(tensor.Cast.build(value, type))
            for value, type in zip(values, op.result_types, strict=True)
        ]

    lower, upper, step = op.ranges
    new = Forall.build(lower, upper, step, outputs, {"mapping": op.mapping} if op.mapping else None)
    new.body.terminator.erase()
    rewriter.insert(new)
    for insertion in op.insertions:
        insertion.set_operand(_DEST, new.body.arguments[insertion.operands[_DEST].index])
    rewriter.at_start(new.body)
    rewriter.inline_block(op.body, new.body, None, [*new.induction_vars, *cast_back([*new.shared_outs])])
    rewriter.after(new)
    rewriter.replace(op, cast_back(new.results))
    return True


def _before_forgetful_cast(value: Value) -> Value:
    source = value.producer.operands[0] if isinstance(value.producer, tensor.Cast) else value
    return source if tensor.preserves_static_information(value.type, source.type) else value


@pattern(Forall)
def fold_constant_bounds(op: Forall, rewriter: Rewriter) -> bool:
    """A constant bound or step becomes static, unless it is the number that marks a dynamic one."""
    ranges = [[item if as_mixed(item) == DYNAMIC else as_mixed(item) for item in items] for items in op.ranges]
    if ranges == op.ranges:
        return False
    op.set_ranges(ranges)
    rewriter.modified(op)
    return True


@pattern(Forall)
def drop_idle_outputs(op: Forall, rewriter: Rewriter) -> bool:
    """An output whose result is unused, or that nothing is inserted into, need not be shared."""
    written = {insertion.operands[_DEST] for insertion in op.insertions}
    shared, outputs = op.shared_outs, op.outputs
    kept = [index for index, result in enumerate(op.results) if result.uses and shared[index] in written]
    if len(kept) == len(outputs):
        return False
    for insertion in op.insertions:
        if insertion.operands[_DEST].index - op.rank not in kept:
            rewriter.erase(insertion)
    for index, output in enumerate(outputs):
        if index not in kept:
            rewriter.replace_uses(shared[index], output)
            rewriter.replace_uses(op.results[index], output)
    op.body.set_arguments(op.body.arguments[: op.rank] + [op.body.arguments[op.rank + index] for index in kept])
    new = keep_results(op, [op.results[index] for index in kept], rewriter)
    bounds = new.dynamic_lower_bound, new.dynamic_upper_bound, new.dynamic_step
    new.set_operand_groups([*bounds, [outputs[index] for index in kept]])
    return True


@pattern(Forall)
def drop_trivial_forall_loops(op: Forall, rewriter: Rewriter) -> bool:
    """A dimension that never runs leaves the outputs; one that runs once is its lower bound. Mapped loops stay."""
    if op.mapping and op.mapping.items:
        return False
    ranges = op.ranges
    counts = list(map(trip_count, *ranges))
    kept = [axis for axis, count in enumerate(counts) if count != 1]
    if 0 in counts:
        rewriter.replace(op, op.outputs)
        return True
    if kept and len(kept) == op.rank:
        return False
    mapping: CloneMap = {
        variable: rewriter.index(lower)
        for variable, lower, count in zip(op.induction_vars, ranges[0], counts, strict=True)
        if count == 1
    }
    if not kept:
        _run_once(op, list(mapping.values()), rewriter)
        return True
    new = Forall(op.operands, op.result_types, op.attributes, [Region()], (), op.segments)
    new.set_ranges([[items[axis] for axis in kept] for items in ranges])
    new.regions[0].insert(op.regions[0].clone(mapping).blocks[0])
    rewriter.insert(new)
    for inner in new.walk()[1:]:
        rewriter.inserted(inner)
    rewriter.replace(op, new)
    return True


def _run_once(op: Forall, variables: list[Value], rewriter: Rewriter) -> None:
    """Inline the body. Each insertion goes into what the earlier ones made of its own output."""
    end, results = op.body.terminator, op.outputs
    insertions = [(insertion, insertion.operands[_DEST].index - op.rank) for insertion in op.insertions]
    rewriter.inline_before(op.body, op, variables + op.outputs)
    for insertion, index in insertions:
        assert isinstance(insertion, tensor.ParallelInsertSlice)
        place = insertion.mixed_offsets, insertion.mixed_sizes, insertion.mixed_strides
        results[index] = rewriter.add(tensor.InsertSlice.build(insertion.operands[0], results[index], *place))
    rewriter.replace(op, results)
    rewriter.erase(end)


@pattern(Forall)
def fix_single_iteration_variables(op: Forall, rewriter: Rewriter) -> bool:
    """The variable of a dimension that runs once is its lower bound, even where a mapping keeps the dimension."""
    changed = False
    for variable, lower, upper, step in zip(op.induction_vars, *op.ranges, strict=True):
        if variable.uses and trip_count(lower, upper, step) == 1:
            rewriter.replace_uses(variable, rewriter.index(lower))
            changed = True
    return changed


PATTERNS = [
    dim_of_forall,
    share_uncast_outputs,
    fold_constant_bounds,
    drop_idle_outputs,
    drop_trivial_forall_loops,
    fix_single_iteration_variables,
]
