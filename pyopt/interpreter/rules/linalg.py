"""Structured ops, which all run through their maps and body, and the few linalg ops that have neither."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from pyopt.dialects import linalg
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported, require_equal
from pyopt.interpreter.indexing import readable, writable
from pyopt.interpreter.machine import Frame, evaluates, is_lanewise, no_rule
from pyopt.interpreter.numbers import Data, Floats, floats_of
from pyopt.interpreter.structured.nest import Nest
from pyopt.interpreter.structured.reductions import pairwise, sums_in_order
from pyopt.interpreter.structured.reference import run_points
from pyopt.interpreter.structured.whole_array import CHUNK, WholeArrayRun
from pyopt.interpreter.values import Array, Buffer, Shape
from pyopt.ir.core import Op
from pyopt.ir.mixed import merge_mixed


@evaluates("linalg.*")
def structured(op: Op, frame: Frame, *operands: Array | Buffer) -> list[Array]:
    if not isinstance(op, linalg.Structured):
        no_rule(op)
    _require_views_apart(op, operands)
    inputs = [readable(op, operand) for operand in operands[: op.input_count]]
    inits = [writable(op, init) if isinstance(init, Buffer) else init for init in operands[op.input_count :]]
    nest, machine = Nest(op, frame, inputs + inits), frame.machine
    if not nest.points:
        return inits
    if machine.strategy == "reference" or not machine.derived(is_lanewise, op) or _has_aliasing(nest):
        outputs = inits if op.on_buffers else [init.copy() for init in inits]
        run_points(nest, outputs)
        return [output.settled() for output in outputs]
    outputs = WholeArrayRun(nest).run()
    if op.on_buffers:
        for init, output in zip(inits, [output.copy() for output in outputs], strict=True):
            init[...] = output
    return outputs


def _require_views_apart(op: linalg.Structured, operands: Sequence[Array | Buffer]) -> None:
    """Two `memref.view` ops of the same bytes keep their own cells, and see each other's writes only between ops."""
    allocations = {at: operand.allocation for at, operand in enumerate(operands) if isinstance(operand, Buffer)}
    for written in [allocations[at] for at in op.init_positions if at in allocations]:
        if any(other is not written and other.overlaps(written) for other in allocations.values()):
            raise Unsupported(f"'{op.name}' cannot be executed on overlapping views of bytes", op.place())


def _has_aliasing(nest: Nest) -> bool:
    """Whether a point might read or write, through another operand, what a different point writes."""
    op = nest.op

    def interferes(written: int, other: int) -> bool:
        if op.operands[written] is op.operands[other] and other < op.input_count:
            return not (nest.maps[written] is nest.maps[other] and nest.maps[other].is_permutation)
        return bool(np.may_share_memory(nest.operands[written].data, nest.operands[other].data))

    return op.on_buffers and any(
        interferes(written, other) for written in op.init_positions for other in range(written)
    )


@evaluates("linalg.index", lanewise=True)
def index(op: linalg.Index, frame: Frame) -> Array:
    assert frame.point is not None
    return Array(frame.point(op.dim.value))


def _softmax_of_rows(format: Floats, rows: Data, in_order: bool) -> Data:
    """exp(x - max(x)) / sum(exp(x - max(x))), with each step rounded to the element type."""

    def add(a: Array, b: Array) -> Array:
        return Array(format.fit(a.data + b.data))

    shifted = format.fit(rows - np.fmax.reduce(rows, 1, keepdims=True))
    powers = format.fit(np.exp(shifted, dtype=np.float64))
    total = reduce(add, map(Array, powers.T[..., None])) if in_order else pairwise(add, Array(powers), 1)
    return format.fit(powers / total.data)


@evaluates("linalg.softmax", rounds=True)
def softmax(op: linalg.Softmax, frame: Frame, input: Array | Buffer, output: Array | Buffer) -> Array:
    source, format, axis = readable(op, input), floats_of(op.operands[1].type), op.dimension.value
    require_equal(op, "output", output.shape, source.shape)
    if not source.data.size:
        return Array(format.fit(source.data))
    moved, length = np.moveaxis(source.data, axis, -1), source.shape[axis]
    rows, count = moved.reshape(-1, length), max(1, CHUNK // length)
    data, in_order = np.empty(rows.shape, format.dtype), sums_in_order(frame, format, length, rows.size)
    for start in range(0, len(rows), count):
        data[start : start + count] = _softmax_of_rows(format, rows[start : start + count], in_order)
    undefined = None if source.undefined is None else source.undefined.any(axis, keepdims=True)
    result = Array(np.moveaxis(data.reshape(moved.shape), -1, axis), undefined)
    if isinstance(output, Buffer):
        writable(op, output)[...] = result
    return result


class _Tiling:
    """How a plain shape, padded to whole tiles, becomes a packed one by a reshape and a transpose."""

    def __init__(self, op: linalg.Pack | linalg.UnPack, frame: Frame, plain: Shape, packed: Shape) -> None:
        sizes = frame.integers(op, merge_mixed(op.static_inner_tiles, op.inner_tiles))
        if invalid := [(size, 1) for size in sizes if size < 1]:
            raise UndefinedBehaviour(op, f"has a tile size below 1 in {sizes}", invalid)
        tiles = dict(zip(op.inner_dims_pos, sizes, strict=True))
        pairs = [(-(-size // tiles.get(axis, 1)), tiles.get(axis, 1)) for axis, size in enumerate(plain)]
        self.padded = tuple([outer * tile for outer, tile in pairs])
        self.split = [size for pair in pairs for size in pair]
        used = [2 * axis for axis in op.outer_dims_perm or range(len(plain))] + [2 * axis + 1 for axis in tiles]
        self.order = used + [2 * axis + 1 for axis in range(len(plain)) if axis not in tiles]
        self.interior = (*map(slice, plain), ...)
        require_equal(op, "the packed tensor", packed, [self.split[axis] for axis in used])


@evaluates("linalg.pack")
def pack(op: linalg.Pack, frame: Frame, source: Array, dest: Array, *_: Array) -> Array:
    tiling = _Tiling(op, frame, source.shape, dest.shape)
    if op.padding_value is None:
        require_equal(op, "source, which has no padding value,", source.shape, tiling.padded)
    elif source.shape != tiling.padded:
        padded = frame[op.padding_value].broadcast(tiling.padded).copy()
        padded[tiling.interior] = source
        source = padded
    return source.reshape(tiling.split).transpose(tiling.order).reshape(dest.shape)


@evaluates("linalg.unpack")
def unpack(op: linalg.UnPack, frame: Frame, source: Array, dest: Array, *_: Array) -> Array:
    tiling = _Tiling(op, frame, dest.shape, source.shape)
    split = source.reshape([tiling.split[axis] for axis in tiling.order]).transpose(np.argsort(tiling.order).tolist())
    return split.reshape(tiling.padded)[tiling.interior].settled()
