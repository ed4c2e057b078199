"""Splits an op in two along one loop, and chooses tile sizes with which no tile is partial."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.size_bounds import is_positive
from pyopt.dialects import affine, arith, scf, tensor
from pyopt.dialects.linalg import Structured
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dominance import is_available
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.types import INDEX
from pyopt.registry import op_class
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.integers import ceil_div
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.indices import S0, S1, S2, S3, alignment, minus, smaller
from pyopt.transforms.tiling.interface import resolved, whole
from pyopt.transforms.tiling.structured import loop_sizes
from pyopt.transforms.tiling.tile import tiles_of


def split(op: Op, loop: int, point: Mixed, rewriter: Rewriter) -> tuple[Op | None, Op | None]:
    """Replace an op by one for a loop's first `point` iterations and one for the rest. If none are left, it stays.

    Legal where tiling that loop is.
    """
    tiles = tiles_of(op)
    if loop in tiles.indivisible_loops or (constant_int(point) or 0) < 0:
        raise RefusalError(f"loop #{loop} cannot be split there", op)
    if isinstance(point, Value) and not is_available(point, op):
        raise RefusalError("the split point is not computed before the op that it splits", op)
    rewriter.before(op)
    rewriter.location = op.location
    box = whole(tiles.loop_sizes(rewriter))
    first = smaller(rewriter, point, box.sizes[loop])
    rest = minus(rewriter, box.sizes[loop], first)
    if rest == 0:
        return op, None
    if first == 0 and isinstance(op, Structured) and not all(map.is_projected_permutation for map in op.maps):
        return None, op  # The verifier would hold the empty part's subscripts to an iteration that it does not have.
    tiles.require_divisible([alignment(first) if at == loop else 0 for at in range(len(box.sizes))])
    tiles.require_order_kept([(loop, first)])
    values = tiles.destinations(rewriter)

    def part(offset: Mixed, size: Mixed) -> Op:
        tiles.write_into(values)
        tile = tiles.tile(rewriter, box.along(loop, offset, size))
        for at, value in enumerate(tile.values):
            window = tiles.result_box(rewriter, at, box.along(loop, offset, size)).window
            values[at] = rewriter.add(tensor.InsertSlice.with_window([value, values[at]], window, [values[at].type]))
        return tile.op

    parts = part(0, first), part(resolved(rewriter, first), rest)
    rewriter.replace(op, values)
    return parts


class TwoSizes(NamedTuple):
    """Tiles of `low` up to `point`, and of `high` from there on, cover a loop exactly."""

    low: Mixed
    high: Mixed
    point: Mixed


def two_static_sizes(extent: int, target: int, divisor: int) -> TwoSizes | None:
    """Two consecutive multiples of `divisor` near `target`; None if it does not divide the extent."""
    if min(extent, target, divisor) <= 0 or extent % divisor:
        return None
    units = extent // divisor
    count = ceil_div(units, ceil_div(target, divisor))
    low = units // count * divisor
    return TwoSizes(low, low + divisor, low * (count - units % count))


def _apply(builder: Builder, expr: AffineExpr, *operands: Value) -> Value:
    return builder.add(affine.build_composed_apply(expr, operands))


def two_sizes(op: Structured, loop: int, target: int, divisor: int, builder: Builder) -> TwoSizes:
    """Insert the ops that compute `two_static_sizes` at run time, and assert that there is an answer.

    They would divide by zero for an empty loop, so they are skipped for one. Any sizes cover that.
    """
    wanted, unit = builder.index(target), builder.index(divisor)
    extent = builder.index(loop_sizes(builder, op, op.operands)[loop])
    if is_positive(extent):
        return _two_sizes_of(extent, wanted, unit, builder)
    zero = builder.index(0)
    has_steps = builder.add(arith.CmpI.build("ne", extent, zero))
    choice = builder.insert(scf.If.build([INDEX] * 3, has_steps, Region(Block()), Region(Block())))
    with builder.inside(choice.body):
        builder.insert(scf.Yield.build([*map(builder.index, _two_sizes_of(extent, wanted, unit, builder))]))
    with builder.inside(choice.regions[1].blocks[0]):
        builder.insert(scf.Yield.build([unit, unit, zero]))
    # A handle needs an op of its own for each size.
    return TwoSizes(*[_apply(builder, S0, size) for size in choice.results])


def _two_sizes_of(extent: Value, wanted: Value, unit: Value, builder: Builder) -> TwoSizes:
    units = _apply(builder, S0 // S1, extent, unit)
    count = _apply(builder, (S0 + S1 - 1) // S1, units, _apply(builder, (S0 + S1 - 1) // S1, wanted, unit))
    low = _apply(builder, S0 // S1 * S2, units, count, unit)
    highs = _apply(builder, S0 % S1, units, count)
    lows = _apply(builder, S0 - S1, count, highs)
    high = _apply(builder, S0 + S1, low, unit)
    is_exact = arith.CmpI.build("eq", _apply(builder, S0 * S1 + S2 * S3, low, lows, high, highs), extent)
    message = StringAttr("could not compute dynamic multi-size tile shapes")
    builder.insert(op_class("cf.assert")([builder.add(is_exact)], (), {"msg": message}))
    return TwoSizes(low, high, _apply(builder, S0 * S1, low, lows))


def _halvings(size: int) -> list[int]:
    """The powers of two below a size, largest first."""
    return [1 << power for power in reversed(range((size - 1).bit_length()))]


def falling_static_sizes(extent: int, target: int) -> tuple[Sequence[int], Sequence[int]]:
    """The target, then ever smaller powers of two for what is left; and how much of the loop each size covers."""
    chunks = {}
    for size in [target, *_halvings(target)]:
        if extent >= size or size == target:
            chunks[size], extent = extent - extent % size, extent % size
    return list(chunks), list(chunks.values())


def falling_sizes(op: Structured, loop: int, target: int, builder: Builder) -> tuple[Sequence[Value], Sequence[Value]]:
    """Insert the ops that compute `falling_static_sizes` at run time."""
    extent = loop_sizes(builder, op, op.operands)[loop]
    size = builder.index(target)
    whole_loop = builder.index(extent)
    counts = {size: _apply(builder, S0 // S1, whole_loop, size)}
    left = _apply(builder, S0 % S1, whole_loop, size)
    affine.composed_apply(builder, S0 // S1, [whole_loop, size])  # Upstream's output has it.
    for number in _halvings(target):
        size = builder.index(number)
        count = _apply(builder, S0 // S1, left, size)
        if affine.composed_apply(builder, S0 // S1, [left, size]) != 0:
            counts[size] = count
        left = _apply(builder, S0 % S1, left, size)
    return list(counts), [_apply(builder, S0 * S1, size, count) for size, count in counts.items()]
