"""Gathers and scatters."""

from __future__ import annotations

import math

import numpy as np

from pyopt.dialects import tm_tensor
from pyopt.dialects.iree_linalg_ext import indexed
from pyopt.interpreter.errors import require_equal
from pyopt.interpreter.indexing import subscript
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.rules.linalg_ext.common import apply_body, computes
from pyopt.interpreter.values import Array, Shape


def _places(
    op: indexed.Indexed, frame: Frame, slices: Shape, whole: Shape, indices: Array, mask: list[Array]
) -> tuple[Data, Data]:
    """For each element of the slices that the mask lets through, its flat position there and in the whole."""
    batch, inner, depth = slices[: op.batch_rank], slices[op.batch_rank :], len(op.dimension_map)
    require_equal(op, "indices", indices.shape, [*batch, depth][: len(indices.shape)])
    chosen = np.arange(math.prod(batch))
    for flags in mask:
        require_equal(op, "mask", flags.shape, batch)
        frame.forbid(op, flags.undefined, "has a mask that is uninitialised or poison")
        chosen = np.flatnonzero(flags.data)
    starts = indices.reshape([math.prod(batch), depth])[chosen].settled()
    padded = (1,) * (len(whole) - len(inner)) + inner
    key = [Array(offsets.reshape(1, -1)) for offsets in np.indices(padded)]
    for column, axis in enumerate(op.dimension_map):
        start = starts[:, column, None]
        key[axis] = Array(start.data + key[axis].data, start.undefined)
    size = math.prod(inner)
    if not size * len(chosen):
        return chosen[:0], chosen[:0]
    targets = np.ravel_multi_index(subscript(op, frame, whole, key), whole)
    return (chosen[:, None] * size + np.arange(size)).ravel(), np.ravel(targets)


@computes(indexed.Gather)
def gather(op: indexed.Gather, frame: Frame, source: Array, indices: Array, *rest: Array) -> list[Array]:
    *mask, output = rest
    in_slices, in_whole = _places(op, frame, output.shape, source.shape, indices, mask)
    result = output.copy().reshape([-1])
    result[in_slices] = source.reshape([-1])[in_whole]
    return [result.reshape(output.shape)]


def _rounds(targets: Data) -> list[Data]:
    """The updates in groups that each hit a place at most once, keeping the order of those that hit the same."""
    order = np.argsort(targets, kind="stable")
    earlier_hits = np.arange(len(order)) - np.searchsorted(targets[order], targets[order])
    return np.split(order[np.argsort(earlier_hits, kind="stable")], np.cumsum(np.bincount(earlier_hits))[:-1])


@computes(indexed.Scatter, tm_tensor.Scatter)
def scatter(op: indexed.Scattering, frame: Frame, updates: Array, indices: Array, *rest: Array) -> list[Array]:
    """Updates land in order, even if they were promised to be unique: front ends promise that without knowing."""
    *mask, original = rest
    in_slices, in_whole = _places(op, frame, updates.shape, original.shape, indices, mask)
    result, terms = original.copy().reshape([-1]), updates.reshape([-1])[in_slices]
    for group in _rounds(in_whole):
        result[in_whole[group]] = apply_body(op, frame, terms[group], result[in_whole[group]])
    return [result.reshape(original.shape)]
