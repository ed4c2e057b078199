"""Ops that rearrange a tensor: reshapes, casts, slices, pads, concatenations and packs."""

import math
from typing import NamedTuple

from programs import scalars
from programs.writer import Axis, Scalar, commas, typed


def merged(axes):
    return Axis(math.prod(axis.size for axis in axes), any(axis.is_dynamic for axis in axes))


def collapse(w, source):
    groups = []
    for axis in range(source.rank):
        if groups and w.chance(0.6):
            groups[-1].append(axis)
        else:
            groups.append([axis])
    if all(axis == (1, False) for axis in source.axes) and w.chance(0.5):
        groups = []
    if len(groups) == source.rank:
        return source
    result = w.new([merged([source.axes[axis] for axis in group]) for group in groups], source.element)
    return w.define(result, f"tensor.collapse_shape {source} {groups} : {source.type} into {result.type}")


def _split(w, axis):
    outer = w.pick(*[size for size in range(1, axis.size + 1) if axis.size % size == 0] or [2])
    dynamic = w.pick((True, False), (False, True), (True, True)) if axis.is_dynamic else (False, False)
    return w.shuffled(map(Axis, (outer, axis.size // outer), dynamic))


def expand(w, source):
    axes, groups = [], []
    for axis in source.axes:
        parts = _split(w, axis) if w.chance(0.55) and len(axes) < 4 else [axis]
        groups.append(list(range(len(axes), len(axes) + len(parts))))
        axes += parts
    result = w.new(axes or [Axis(1)], source.element)
    if result.rank == source.rank:
        return source
    sizes = w.mixed(result.axes)
    return w.define(
        result, f"tensor.expand_shape {source} {groups} output_shape {sizes} : {source.type} into {result.type}"
    )


def cast(w, source):
    result = w.new([Axis(size, w.chance(0.4)) for size in source.shape], source.element)
    return w.define(result, f"tensor.cast {source} : {source.type} to {result.type}")


class Window(NamedTuple):
    offsets: list[Axis]
    sizes: list[Axis]
    strides: list[Axis]

    def spell(self, w):
        return " ".join(map(w.mixed, self))


def seldom_dynamic(w, number):
    return Axis(number, w.chance(w.dynamic_odds / 3 + 0.03))


def window_in(w, axes):
    window = Window([], [], [])
    for axis in axes:
        offset, size, stride = 0, axis, 1
        if axis.size and w.chance(0.6):
            offset, stride = w.between(0, axis.size - 1), w.pick(1, 1, 1, 2)
            size = seldom_dynamic(w, w.between(1, (axis.size - offset - 1) // stride + 1))
        for part, entry in zip(window, (seldom_dynamic(w, offset), size, seldom_dynamic(w, stride)), strict=True):
            part.append(entry)
    return window


def window_around(w, axes, *, stride_odds=0.15, new_axis_odds=0.15):
    """A window that a tensor with these axes fills, and the axes of a tensor that holds the window."""
    sizes = list(axes)
    while len(sizes) < 4 and w.chance(new_axis_odds):
        sizes.insert(w.between(0, len(sizes)), Axis(1))
    offsets = [seldom_dynamic(w, w.pick(0, 0, 1, 2)) for _ in sizes]
    strides = [seldom_dynamic(w, 2 if w.chance(stride_odds) else 1) for _ in sizes]
    window = Window(offsets, sizes, strides)
    ends = [offset.size + max(size.size - 1, 0) * stride.size + 1 for offset, size, stride in zip(*window, strict=True)]
    return window, [w.axis(end + w.pick(0, 0, 1)) for end in ends]


def extract_window(w, source, window, axes=None):
    result = w.new(window.sizes if axes is None else axes, source.element)
    return w.define(result, f"tensor.extract_slice {source}{window.spell(w)} : {source.type} to {result.type}")


def insert_window(w, source, dest, window):
    text = f"tensor.insert_slice {source} into {dest}{window.spell(w)} : {source.type} into {dest.type}"
    return w.define(w.new(dest.axes, dest.element), text)


def _without_some_units(w, axes):
    return [axis for axis in axes if axis != (1, False) or w.chance(0.6)]


def extract_slice(w, source):
    if 0 in source.shape:  # No offset is in bounds.
        return source
    window = window_in(w, source.axes)
    return extract_window(w, source, window, _without_some_units(w, window.sizes))


def insert_slice(w, source):
    """The tensor is what is inserted, or what is inserted into."""
    if w.chance(0.5) or 0 in source.shape:
        window, axes = window_around(w, source.axes)
        return insert_window(w, source, w.tensor(axes, source.element), window)
    window = window_in(w, source.axes)
    return insert_window(w, w.tensor(_without_some_units(w, window.sizes), source.element), source, window)


def pad_by(w, source, low, high, value=None):
    """Without a value, the padding is computed in the region, perhaps from the position."""
    axes = [
        Axis(sum(part.size for part in parts), any(part.is_dynamic for part in parts))
        for parts in zip(low, source.axes, high, strict=True)
    ]
    positions = [Scalar(w.fresh(), "index") for _ in axes]
    with w.region() as lines:
        w.start_body()
        if value is None:
            varies = positions and w.chance(0.4)
            value = scalars.convert(w, w.pick(*positions), source.element) if varies else w.constant(source.element)
        w.line(f"tensor.yield {typed([value])}")
    result, body = w.new(axes, source.element), "\n  ".join(lines)
    head = f"tensor.pad {source}{' nofold' * w.chance(0.05)} low{w.mixed(low)} high{w.mixed(high)}"
    arguments = commas(f"{position}: index" for position in positions)
    return w.define(result, f"{head} {{\n^bb0({arguments}):\n  {body}\n}} : {source.type} to {result.type}")


def pad(w, source, value=None):
    if not source.rank:
        return source
    padded = [w.chance(0.45) for _ in source.axes]
    low, high = ([seldom_dynamic(w, w.pick(0, 1, 2)) if pads else Axis(0) for pads in padded] for _ in range(2))
    return pad_by(w, source, low, high, value or (w.scalar(source.element) if w.chance(0.7) else None))


def concatenate(w, parts, along):
    axes = list(parts[0].axes)
    axes[along] = Axis(sum(part.shape[along] for part in parts), any(part.axes[along].is_dynamic for part in parts))
    result = w.new(axes, parts[0].element)
    types = commas(part.type for part in parts)
    return w.define(result, f"tensor.concat dim({along}) {commas(parts)} : ({types}) -> {result.type}")


def concat(w, source):
    if not source.rank:
        return source
    along, axes = w.between(0, source.rank - 1), list(source.axes)
    axes[along] = w.axis()
    return concatenate(w, w.shuffled([source, w.tensor(axes, source.element)]), along)


class Tiling(NamedTuple):
    tiled: list[int]
    tiles: list[Axis]
    order: list[int]

    @classmethod
    def draw(cls, w, rank):
        tiled = w.shuffled(range(rank))[: w.between(1, min(rank, 2))]
        order = w.shuffled(range(rank)) if w.chance(0.4) else []
        return cls(tiled, [seldom_dynamic(w, w.pick(1, 2, 2, 3, 4)) for _ in tiled], order)

    def packed(self, axes):
        outer = list(axes)
        for axis, tile in zip(self.tiled, self.tiles, strict=True):
            outer[axis] = Axis(-(-axes[axis].size // tile.size), axes[axis].is_dynamic or tile.is_dynamic)
        return [outer[axis] for axis in self.order or range(len(axes))] + self.tiles

    def spell(self, w):
        order = f"outer_dims_perm = {self.order} " if self.order else ""
        return f"{order}inner_dims_pos = {self.tiled} inner_tiles = {w.mixed(self.tiles)}"


def pack(w, source, tiling=None, value=None):
    if not 0 < source.rank < 4 or 0 in source.shape:
        return source
    tiling = tiling or Tiling.draw(w, source.rank)
    is_ragged = any(source.shape[axis] % tile.size for axis, tile in zip(tiling.tiled, tiling.tiles, strict=True))
    padding = f" padding_value({typed([value or w.scalar(source.element)])})" if is_ragged or w.chance(0.2) else ""
    dest = w.destination(tiling.packed(source.axes), source.element)
    text = f"linalg.pack {source}{padding} {tiling.spell(w)} into {dest} : {source.type} -> {dest.type}"
    return w.define(w.new(dest.axes, dest.element), text)


def unpack(w, source, tiling, axes):
    dest = w.destination(axes, source.element)
    text = f"linalg.unpack {source} {tiling.spell(w)} into {dest} : {source.type} -> {dest.type}"
    return w.define(w.new(axes, source.element), text)


def repack(w, source):
    """Pack, and unpack again with the same tiles."""
    if not 0 < source.rank < 4 or 0 in source.shape:
        return source
    tiling = Tiling.draw(w, source.rank)
    return unpack(w, pack(w, source, tiling), tiling, source.axes)
