"""Reassociations: for each axis of a collapsed shape, the run of expanded axes that it stands for."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import TypeAlias

from pyopt.ir.types import DYNAMIC

Groups: TypeAlias = tuple[tuple[int, ...], ...]
GroupsLike: TypeAlias = Sequence[Sequence[int]]
Shape: TypeAlias = Sequence[int]


def groups_of_lengths(lengths: Iterable[int]) -> Groups:
    """Groups of consecutive axes with these lengths: (2, 1) gives ((0, 1), (2,))."""
    return _consecutive_groups(tuple(lengths))


@cache
def _consecutive_groups(lengths: tuple[int, ...]) -> Groups:
    return tuple([tuple(range(start, stop)) for start, stop in pairwise(accumulate(lengths, initial=0))])


def groups_without(dropped: Sequence[int], rank: int) -> list[range]:
    """Each dropped axis joins the next that is kept, or else the last."""
    ends = [axis + 1 for axis in range(rank) if axis not in dropped]
    return [range(start, rank if end == ends[-1] else end) for start, end in zip([0, *ends], ends, strict=False)]


def split_by_group(shape: Shape, groups: GroupsLike) -> list[list[int]]:
    return [[shape[axis] for axis in group] for group in groups]


def collapsed_shape(shape: Shape, groups: GroupsLike) -> tuple[int, ...]:
    return tuple([DYNAMIC if DYNAMIC in sizes else math.prod(sizes) for sizes in split_by_group(shape, groups)])


def follows_from_product(sizes: Shape) -> bool:
    """Whether knowing the product of these sizes tells each dynamic one."""
    return DYNAMIC not in sizes or (sizes.count(DYNAMIC) == 1 and 0 not in sizes)


def compose_groups(first: GroupsLike, second: GroupsLike) -> Groups:
    """One reassociation for two collapses in a row, or for two expansions."""
    fine, coarse = (first, second) if len(first) > len(second) else (second, first)
    return tuple([tuple([axis for middle in group for axis in fine[middle]]) for group in coarse])


def groups_for_reshape(source: Shape, target: Shape) -> Groups | None:
    """`groups_for_collapse`, from whichever shape has more axes."""
    return groups_for_collapse(source, target) if len(source) > len(target) else groups_for_collapse(target, source)


def groups_for_collapse(source: Shape, target: Shape) -> Groups | None:
    """The reassociation that collapses `source` to the shorter `target`; None if there is none, or a real choice."""
    if len(source) <= len(target):
        return None
    if not target:
        return () if all(size in (1, DYNAMIC) for size in source) else None
    forward, backward = _group_lengths(source, target), _group_lengths(source[::-1], target[::-1])
    if forward is None or backward is None:
        return None
    groups = groups_of_lengths(forward)
    for group, other in zip(groups, groups_of_lengths(backward[::-1]), strict=True):
        if any(source[axis] != 1 for axis in set(group) ^ set(other)):
            return None
    return groups


def _group_lengths(source: Shape, target: Shape) -> list[int] | None:
    """Give each target size the earliest run of source axes that fits it."""
    lengths: list[int] = []
    for axis, size in enumerate(target):
        rest = source[sum(lengths) :]
        run = _first_run(rest, size)
        if run is None or (run.start and (axis == 0 or target[axis - 1] != DYNAMIC)):
            return None
        if run.start:
            lengths[-1] += run.start
        lengths.append(len(run))
    leftover = source[sum(lengths) :]
    if target[-1] != DYNAMIC and any(size != 1 for size in leftover):
        return None
    lengths[-1] += len(leftover)
    return lengths


def _first_run(sizes: Shape, product: int) -> range | None:
    if product == DYNAMIC:
        return range(sizes.index(DYNAMIC) + 1) if DYNAMIC in sizes else None
    start = 0
    for stop, size in enumerate(sizes, 1):
        if size == DYNAMIC:
            start = stop
            continue
        while math.prod(sizes[start:stop]) > product and start < stop - 1:
            start += 1
        if math.prod(sizes[start:stop]) == product:
            return range(start, stop)
    return None
