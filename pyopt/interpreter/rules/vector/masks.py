"""Masks, and the op that puts another under one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects.vector import ConstantMask, CreateMask, Mask, Maskable
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.values import Array, Shape, check_size, choose, either, running_shape


def _corner(shape: Shape, sizes: Sequence[int]) -> Array:
    """True below the size on every axis. A mask of rank 0 has one size, like one of a single lane."""
    check_size(shape)
    lanes = np.zeros(shape or (1,), bool)
    lanes[tuple([slice(max(size, 0)) for size in sizes])] = True
    return Array(lanes.reshape(shape))


@evaluates(CreateMask)
def create_mask(op: CreateMask, frame: Frame, *sizes: Array) -> Array:
    lanes = _corner(running_shape(op.result.type), [int(size.data) for size in sizes])
    return Array(lanes.data, either([size.undefined for size in sizes]))


@evaluates(ConstantMask)
def constant_mask(op: ConstantMask, frame: Frame) -> Array:
    """A scalable axis is set in full or not at all."""
    stated, shape = op.result.type.shape or (1,), running_shape(op.result.type)
    triples = zip(op.mask_dim_sizes, stated, shape or (1,), strict=True)
    return _corner(shape, [running if size == whole else size for size, whole, running in triples])


def enclosing_mask(op: Maskable, frame: Frame) -> Array | None:
    masking = op.masking_op
    return None if masking is None else frame[masking.mask]


@evaluates(Mask)
def mask(op: Mask, frame: Frame, lanes: Array, passthru: Array | None = None) -> list[Any]:
    """The op inside asks for the mask itself. A read applies the passthru too, since its mask may be transposed."""
    results = frame.run_block(op.body)
    if passthru is not None and op.masked_op is None and lanes.shape == passthru.shape == results[0].shape:
        results[0] = choose(lanes, results[0], passthru)
    return results


def enclosing_passthru(op: Maskable, frame: Frame) -> Array | None:
    masking = op.masking_op
    return frame[masking.passthru] if masking and masking.passthru else None
