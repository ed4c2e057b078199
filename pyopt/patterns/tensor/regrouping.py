"""Two reshapes in a row as one, on tensors and memrefs alike."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from pyopt.dialects import arith
from pyopt.families.buffers import layout_of
from pyopt.families.reassociation import (
    Groups,
    Shape,
    compose_groups,
    follows_from_product,
    groups_for_collapse,
    groups_of_lengths,
    split_by_group,
)
from pyopt.families.reshaping import Collapse, Expand, Regroup
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.types import Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter


def _are_contiguous(*values: Value) -> bool:
    return not any(layout_of(value.type) for value in values)


def compose_alike(op: Regroup, rewriter: Rewriter) -> bool:
    """expand(expand(x)) = expand(x), and likewise for collapse, where no layout is involved."""
    first = op.src.producer
    if not isinstance(first, type(op)) or not _are_contiguous(first.src, op.src, op.result):
        return False
    if len(first.groups) == len(op.groups):
        return False
    groups = compose_groups(first.groups, op.groups)
    if isinstance(op, Expand):
        rewriter.replace(op, op.build(first.src, groups, op.result.type, op.mixed_output_shape))
    elif isinstance(op, Collapse):
        rewriter.replace(op, op.build(first.src, groups, op.result.type))
    return True


def _coarsening(fine: Groups, coarse: Groups) -> Groups | None:
    """How `coarse` merges the groups of `fine`; None if it cuts through one."""
    ends = {group[-1]: count for count, group in enumerate(fine, 1)}
    if any(group[-1] not in ends for group in coarse):
        return None
    counts = [ends[group[-1]] for group in coarse]
    return groups_of_lengths([stop - start for start, stop in zip([0, *counts], counts, strict=False)])


def _product(builder: Builder, sizes: Sequence[Mixed]) -> Mixed:
    factors = [as_mixed(size) for size in sizes]
    number = math.prod([factor for factor in factors if isinstance(factor, int)])
    values = [factor for factor in factors if isinstance(factor, Value)]
    if not values:
        return number
    product = values[0]
    for value in values[1:]:
        product = builder.add(arith.MulI.build(product, value))
    return product if number == 1 else builder.add(arith.MulI.build(product, builder.index(number)))


def compose_collapse_of_expand(op: Collapse, rewriter: Rewriter, cast: Callable[[Value, Type], Op]) -> bool:
    """collapse(expand(x)) is one reshape of x if either op's groups are unions of the other's."""
    expand = op.src.producer
    if not isinstance(expand, Expand) or not _are_contiguous(expand.src, op.src):
        return False
    source, type = expand.src, op.result.type
    shrinks = source.type.rank > type.rank
    groups = _coarsening(expand.groups, op.groups) if shrinks else _coarsening(op.groups, expand.groups)
    if groups is None or source.type is type:
        return False
    if shrinks:
        rewriter.replace(op, op.build(source, groups, type))
    elif source.type.rank == type.rank:
        rewriter.replace(op, cast(source, type))
    else:
        parts = expand.mixed_output_shape
        sizes = [_product(rewriter, [parts[axis] for axis in group]) for group in op.groups]
        rewriter.replace(op, expand.build(source, groups, type, sizes))
    return True


def _direct_collapse(long: Shape, long_groups: Groups, short: Shape, short_groups: Groups) -> Groups | None:
    """The groups that collapse `long` to `short`, given how each collapses to one common shape."""
    if not long_groups:
        return groups_for_collapse(long, short)
    lengths: list[int] = []
    for sizes, targets in zip(split_by_group(long, long_groups), split_by_group(short, short_groups), strict=True):
        if not follows_from_product(targets):
            return None
        groups = groups_of_lengths([1] * len(sizes)) if sizes == targets else groups_for_collapse(sizes, targets)
        if groups is None:
            return None
        lengths += map(len, groups)
    return groups_of_lengths(lengths)


def compose_expand_of_collapse(op: Expand, rewriter: Rewriter) -> bool:
    """expand(collapse(x)) is one reshape of x if the types alone prove that one shape merges axes of the other."""
    collapse = op.src.producer
    if not isinstance(collapse, Collapse) or not _are_contiguous(collapse.src, op.src):
        return False
    source, type = collapse.src, op.result.type
    if source.type.rank > type.rank:
        groups = _direct_collapse(source.type.shape, collapse.groups, type.shape, op.groups)
    elif source.type.rank < type.rank:
        groups = _direct_collapse(type.shape, op.groups, source.type.shape, collapse.groups)
    else:
        return False
    if groups is None:
        return False
    if source.type.rank > type.rank:
        rewriter.replace(op, collapse.build(source, groups, type))
    else:
        rewriter.replace(op, op.build(source, groups, type, op.mixed_output_shape))
    return True


def expand_patterns(expand: type[Expand]) -> list[Pattern]:
    return [pattern(expand)(compose_alike), pattern(expand)(compose_expand_of_collapse)]


def collapse_patterns(collapse: type[Collapse], cast: Callable[[Value, Type], Op]) -> list[Pattern]:
    """`cast` builds the dialect's cast op."""
    of_expand = Pattern(
        compose_collapse_of_expand.__name__,
        (collapse,),
        lambda op, rewriter: compose_collapse_of_expand(op, rewriter, cast),
    )
    return [pattern(collapse)(compose_alike), of_expand]
