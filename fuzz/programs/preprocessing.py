"""The shapes that `--iree-dispatch-creation-fusion-preprocessing` looks for, each with its near misses."""

from programs import generics, layouts, named, scalars
from programs.layouts import Tiling, Window
from programs.writer import Axis


def shared_permutation(w):
    flaw = w.flaw("one differs", "reduction", "two results", "nested index")
    loops, element = w.axes(w.between(2, 3)), w.pick("i32", w.element())
    everywhere = list(range(len(loops)))
    maps = [w.shuffled(everywhere)] * w.between(1, 2)
    if flaw == "one differs":
        maps.append(w.shuffled(everywhere))
    inputs = [w.tensor([loops[loop] for loop in map], element) for map in maps]
    written = w.shuffled(everywhere) if w.chance(0.5) else everywhere
    written, reductions = (written[2:], written[:2]) if flaw == "reduction" else (written, [])
    inits = [w.tensor([loops[loop] for loop in written], element) for _ in range(1 + (flaw == "two results"))]

    def compute(*arguments):
        terms = [*arguments[: len(inputs)], *(scalars.loop_index(w, loop) for loop in everywhere if w.chance(0.5))]
        if flaw == "nested index":
            terms[0] = scalars.through_inner_generic(w, terms[0])
        olds = arguments[len(inputs) :]
        if reductions:
            return [scalars.accumulate(w, olds[0], scalars.combine(w, terms, element), in_any_order=False)]
        return [scalars.combine(w, [*terms, old] if w.chance(0.2) else terms, element) for old in olds]

    return w.generic(inputs, inits, maps + [written] * len(inits), compute, reductions=reductions)[-1]


def nested_inserts(w):
    flaw = w.flaw("inner strided", "outer strided", "inner new axis", "outer new axis", "other value", "no fill")
    result = w.tensor(w.axes(w.between(1, 2)), w.element())
    value = w.scalar(result.element)
    for level in "inner", "outer":
        odds = {"stride_odds": 0.7 * (flaw == f"{level} strided"), "new_axis_odds": 0.6 * (flaw == f"{level} new axis")}
        window, axes = layouts.window_around(w, result.axes, **odds)
        value = w.scalar(result.element) if flaw == "other value" else value
        dest = w.argument(axes, result.element) if flaw == "no fill" and w.chance(0.6) else w.fill(axes, value)
        result = layouts.insert_window(w, result, dest, window)
    return result


def padded_insert(w):
    """For `--canonicalize`: a pad, inserted into a fill of the same value or of another."""
    source = w.tensor(w.axes(w.between(1, 2)), w.element())
    value = w.scalar(source.element)
    padded = layouts.pad(w, source, value)
    window, axes = layouts.window_around(w, padded.axes, stride_odds=0.3)
    dest = w.fill(axes, value if w.chance(0.8) else w.scalar(source.element))
    if w.chance(0.3):
        earlier = layouts.window_in(w, axes)
        dest = layouts.insert_window(w, w.tensor(earlier.sizes, source.element), dest, earlier)
    return layouts.insert_window(w, padded, dest, window)


def _plain_axes(w):
    return [w.axis(w.between(1, 6)) for _ in range(w.between(1, 3))]


def pad_then_pack(w):
    flaw = w.flaw("low", "whole tile", "other value", "untiled axis", "varying")
    source = w.tensor(_plain_axes(w), w.element())
    tiling, value = Tiling.draw(w, source.rank), w.scalar(source.element)
    low, high = [0] * source.rank, [int(flaw == "untiled axis")] * source.rank
    for axis, tile in zip(tiling.tiled, tiling.tiles, strict=True):
        missing = -source.shape[axis] % tile.size
        high[axis] = w.pick(missing, missing, missing // 2) + tile.size * (flaw == "whole tile")
    if flaw == "low":
        low, high = high, low
    padded = layouts.pad_by(
        w, source, list(map(Axis, low)), list(map(Axis, high)), None if flaw == "varying" else value
    )
    return layouts.pack(w, padded, tiling, None if flaw == "other value" else value)


def _transposed(w, source, permutation=None):
    if w.chance(0.5):
        return named.transpose(w, source, permutation)
    loops = w.shuffled(range(source.rank)) if w.chance(0.3) else list(range(source.rank))
    return generics.copy(w, source, loops, [loops[axis] for axis in permutation or w.shuffled(loops)])


def _packed_permutation(w, rank, tiling):
    """Mostly one that keeps the tiles apart from the outer axes."""
    everything = range(rank + len(tiling.tiles))
    return w.shuffled(everything) if w.chance(0.3) else w.shuffled(everything[:rank]) + w.shuffled(everything[rank:])


def transposed_pack(w):
    source = w.tensor(_plain_axes(w), w.element())
    if w.chance(0.5):
        return layouts.pack(w, _transposed(w, source))
    tiling = Tiling.draw(w, source.rank)
    return _transposed(w, layouts.pack(w, source, tiling), _packed_permutation(w, source.rank, tiling))


def unpack_and_neighbour(w):
    axes, element = _plain_axes(w), w.element()
    tiling = Tiling.draw(w, len(axes))
    packed_axes, neighbour = tiling.packed(axes), w.pick("before", "after", "trim", "trim", "slice")
    if neighbour == "before":
        permutation = _packed_permutation(w, len(axes), tiling)
        source = w.tensor([packed_axes[permutation.index(axis)] for axis in range(len(permutation))], element)
        return layouts.unpack(w, _transposed(w, source, permutation), tiling, axes)
    unpacked = layouts.unpack(w, w.tensor(packed_axes, element), tiling, axes)
    if neighbour == "trim":
        sizes = [Axis(max(axis.size - w.pick(0, 0, 1, 2), 1)) for axis in axes]
        return layouts.extract_window(w, unpacked, Window([Axis(0)] * len(axes), sizes, [Axis(1)] * len(axes)))
    return _transposed(w, unpacked) if neighbour == "after" else layouts.extract_slice(w, unpacked)


SHAPES = [shared_permutation, nested_inserts, nested_inserts, pad_then_pack, transposed_pack, unpack_and_neighbour]
