"""Runs a structured op on operands that are padded at their high ends, and slices the results back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pyopt.analysis.extents import Extent, same_extent
from pyopt.analysis.largest_sizes import largest_extent
from pyopt.analysis.size_bounds import SizeBounds, is_positive
from pyopt.analysis.size_conflicts import SIZE_CONFLICT, has_size_conflict
from pyopt.dialects import affine, arith, scf, tensor
from pyopt.dialects.linalg import Generic, Structured
from pyopt.dialects.linalg.loops import loop_sources
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.affine_expr import Add, AffineExpr, Const, Dim, Mul, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import POISON, Attribute
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.mixed import Mixed, as_mixed, constant_int
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.integers import ceil_div
from pyopt.transforms.layouts.lowering import leading_slice
from pyopt.transforms.layouts.padding_values import harmless_padding, padding_obstacle, padding_scalar, zero_of
from pyopt.transforms.layouts.relayouts import divides
from pyopt.transforms.refusal import RefusalError

CopyBack = Callable[[Value, Value], Op]
"""Builds the op that writes a result into the original init."""


class Padded(NamedTuple):
    op: Structured
    pads: list[Op]
    copies: list[Op]


def pad_high(builder: Builder, source: Value, sizes: Mapping[int, Mixed], value: Value, nofold: bool = False) -> Value:
    """Pad the given axes to the given sizes."""
    shape = list(source.type.shape)
    high: list[Mixed] = [0] * len(shape)
    for axis, size in sorted(sizes.items()):
        size = as_mixed(size)
        high[axis] = affine.composed_apply(builder, Dim(0) - Dim(1), [size, builder.size(source, axis)])
        shape[axis] = size if isinstance(size, int) else DYNAMIC
    low = [0] * len(shape)
    type = tensor.Pad.infer_type(source.type, low, high, shape)
    return builder.add(tensor.Pad.build(source, low, high, value, type, nofold))


def pad_to_bounds(
    op: Structured,
    multiples: Mapping[int, int],
    rewriter: Rewriter,
    *,
    values: Sequence[Attribute] = (),
    nofold: Sequence[bool] = (),
    keep_dynamic: bool = False,
    copy_back: CopyBack | None = None,
) -> Padded:
    """Pad each loop in `multiples` to a static size: the most that it can be, rounded up to its multiple.

    With `keep_dynamic`, a dynamic size is only rounded up. An operand in `nofold` gets a pad even if that adds
    nothing. Legal when the added steps change no result; see `padding_obstacle`.
    """
    multiples = {loop: multiple for loop, multiple in multiples.items() if loop < op.loop_count}
    if any(multiple <= 0 for multiple in multiples.values()):
        raise RefusalError("a multiple must be positive", op)
    known = op.known_loop_sizes
    longer = [loop for loop, multiple in multiples.items() if known[loop] == DYNAMIC or known[loop] % multiple]
    values = _checked_values(op, longer, values)
    plans = [_static_sizes(op, position, multiples, keep_dynamic) for position in range(len(op.operands))]
    growing = [position for position, plan in enumerate(plans) if _grows(op.operands[position], plan)]
    forced = [position for position, flag in enumerate(nofold[: len(plans)]) if flag and _is_tensor(op, position)]
    if max([*growing, *forced], default=-1) >= len(values):
        raise RefusalError("an operand that must be padded has no padding value", op)

    rewriter.before(op)
    own_sizes = [tensor.sizes_of(rewriter, value) if keep_dynamic and value.type.shape else [] for value in op.operands]
    rounding = [multiples.get(loop, 1) for loop in range(op.loop_count)]

    def padded_size(position: int, axis: int) -> Mixed:
        planned, expr = plans[position].get(axis), op.maps[position].results[axis]
        if planned != DYNAMIC:
            return rewriter.size(op.operands[position], axis) if planned is None else planned
        if not isinstance(expr, Dim):
            return _at_least(
                own_sizes[position][axis], _extent(rewriter, expr, op.loop_sizes(rewriter), rounding), rewriter
            )
        multiple = rounding[expr.position]
        return affine.composed_apply(rewriter, Symbol(0).ceil_div(multiple) * multiple, [own_sizes[position][axis]])

    operands = list(op.operands)
    for position in sorted({*growing, *forced}):
        type = operands[position].type
        scalar = padding_scalar(rewriter, values[position], type.element)
        sizes = {axis: padded_size(position, axis) for axis in range(type.rank) if position in growing}
        earlier = _earlier_padded(op, position, sizes, longer, values)
        operands[position] = earlier or pad_high(rewriter, operands[position], sizes, scalar, position in forced)
    return _replace_on(op, operands, rewriter, copy_back)


def pad_to_sizes(
    op: Structured,
    sizes: Sequence[Mixed],
    rewriter: Rewriter,
    *,
    values: Sequence[Attribute] = (),
    as_multiples: bool = False,
) -> Padded:
    """Pad each loop to its size, or with `as_multiples` to a multiple of that. A size of 0 leaves a loop as it is.

    Legal when the added steps change no result. The caller promises that a loop of unknown length fits in its size.
    """
    sizes = [*map(as_mixed, sizes[: op.loop_count]), *[0] * (op.loop_count - len(sizes))]
    longer = []
    for loop, (size, length) in enumerate(zip(sizes, op.known_loop_sizes, strict=True)):
        if isinstance(size, int) and size and size < (0 if as_multiples else _most_steps(op, loop)):
            raise RefusalError(f"loop {loop} does not fit in a size of {size}", op)
        if size != 0 and not (divides(size, length) if as_multiples else size == length):
            longer.append(loop)
    values = _checked_values(op, longer, values)
    if any(_is_tensor(op, position) for position in range(len(values), len(op.operands))):
        raise RefusalError("an operand has no padding value", op)

    rewriter.before(op)
    images = {place: rewriter.size(op.operands[place[0]], place[1]) for place in _axes_to_crop(op, longer)}
    lengths = op.loop_sizes(rewriter)
    rounding = [size or 1 if as_multiples else 1 for size in sizes]
    if not as_multiples:
        lengths = [size or length for size, length in zip(sizes, lengths, strict=True)]
    operands = list(op.operands)
    for position in [position for position in range(len(operands)) if _is_tensor(op, position)]:
        operand, extents = operands[position], {}
        for axis, expr in enumerate(op.maps[position].results):
            terms = _terms(expr)
            if isinstance(expr, Dim) or (terms and not expr.dims.isdisjoint(longer)):
                extents[axis] = _extent(rewriter, expr, lengths, rounding)
                if (position, axis) in images:
                    operand = _cropped(operand, axis, images[position, axis], extents[axis], rewriter)
                elif not (isinstance(expr, Dim) or _ends_with_last_window(op, position, axis)):
                    extents[axis] = _at_least(rewriter.size(operand, axis), extents[axis], rewriter)
        scalar = padding_scalar(rewriter, values[position], operand.type.element)
        earlier = _earlier_padded(op, position, extents, longer, values)
        operands[position] = earlier or pad_high(rewriter, operand, extents, scalar)
    return _replace_on(op, operands, rewriter, None)


def _loop_extent(op: Structured, loop: int) -> Extent:
    position, axis = (loop_sources(op.maps) or ())[loop]
    return op.operands[position], axis


def _most_steps(op: Structured, loop: int) -> int:
    """0 where no bound is known."""
    known = op.known_loop_sizes[loop]
    return largest_extent(_loop_extent(op, loop)) or 0 if known == DYNAMIC else known


def _has_dense_windows(op: Structured, position: int, axis: int) -> bool:
    """Whether the axis is dynamic, and its subscript a sum of loops, as under a convolution without strides."""
    expr = op.maps[position].results[axis]
    is_sum = not isinstance(expr, Dim) and set((_terms(expr) or {}).values()) == {1}
    return is_sum and op.operands[position].type.shape[axis] == DYNAMIC


def _ends_with_last_window(op: Structured, position: int, axis: int) -> bool:
    if not _has_dense_windows(op, position, axis):
        return False
    bounds = SizeBounds()
    lasts = [bounds.defined(_loop_extent(op, loop)) - 1 for loop in range(op.loop_count)]
    reach = op.maps[position].results[axis].substitute(lasts, []) + 1
    return bounds.proves(bounds.defined((op.operands[position], axis)), reach)


def _axes_to_crop(op: Structured, longer: Sequence[int]) -> list[tuple[int, int]]:
    """The inputs' axes that may go on beyond their last window. With two empty loops, that would end before 0."""
    return [
        (position, axis)
        for position, map in enumerate(op.maps[: op.input_count])
        for axis, expr in enumerate(map.results)
        if not expr.dims.isdisjoint(longer)
        and _has_dense_windows(op, position, axis)
        and not _ends_with_last_window(op, position, axis)
        and sum(not is_positive(_loop_extent(op, loop)) for loop in expr.dims) <= 1
    ]


def _cropped(source: Value, axis: int, size: Mixed, most: Mixed, builder: Builder) -> Value:
    """Drop what lies beyond `most` on an axis of the given size, since padding cannot be negative."""
    is_longer = builder.add(arith.CmpI.build("sgt", builder.index(size), builder.index(most)))
    choice = builder.insert(scf.If.build([source.type], is_longer, Region(Block()), Region(Block())))
    with builder.inside(choice.body):
        sizes = [most if at == axis else builder.size(source, at) for at in range(source.type.rank)]
        builder.insert(scf.Yield.build([tensor.cast_to(builder, leading_slice(builder, source, sizes), source.type)]))
    with builder.inside(choice.regions[1].blocks[0]):
        builder.insert(scf.Yield.build([source]))
    return choice.result


def _grows(operand: Value, sizes: Mapping[int, int]) -> bool:
    return any(size == DYNAMIC or size != operand.type.shape[axis] for axis, size in sizes.items())


def _is_tensor(op: Structured, position: int) -> bool:
    type = op.operands[position].type
    return scalar_type(type) is not type


def _checked_values(op: Structured, longer: Sequence[int], values: Sequence[Attribute]) -> Sequence[Attribute]:
    """The given padding values, or harmless ones if none are given."""
    if not op.results:
        raise RefusalError("only an op on tensors can be padded", op)
    if has_size_conflict(op):
        raise RefusalError(SIZE_CONFLICT, op)
    for expr in [expr for map in op.maps for expr in map.results]:
        if not expr.dims.isdisjoint(longer) and _terms(expr) is None:
            raise RefusalError("a padded loop is in a subscript that is no sum of positive multiples of loops", op)
    zeros = [zero_of(scalar_type(operand.type)) for operand in op.operands]
    if not values:
        values = harmless_padding(op, longer) or zeros
    if obstacle := padding_obstacle(op, longer, [*values, *zeros[len(values) :]]):
        harmless = harmless_padding(op, longer)
        advice = f"; these padding values would do: [{', '.join(map(str, harmless))}]" if harmless else ""
        raise RefusalError(obstacle + advice, op)
    return values


def _terms(expr: AffineExpr) -> dict[int | None, int] | None:
    """The factor of each loop, and under None the constant, if it is a sum in which none of them is negative."""
    match expr:
        case Const(number) if number >= 0:
            return {None: number}
        case Dim(loop):
            return {loop: 1}
        case Mul(Dim(loop), Const(factor)) if factor > 0:
            return {loop: factor}
        case Add(first, second):
            left, right = _terms(first), _terms(second)
            return None if left is None or right is None or left.keys() & right.keys() else left | right
    return None


def _extent(builder: Builder, expr: AffineExpr, lengths: Sequence[Mixed], multiples: Sequence[Mixed]) -> Mixed:
    """One more than the last element that the subscript reaches, with each loop rounded up to its multiple."""
    terms = _terms(expr)
    assert terms is not None
    lasts: list[Mixed] = []
    for loop in sorted(expr.dims):
        length, multiple = lengths[loop], multiples[loop]
        if _is_one_tile(length, multiple):
            length = multiple
        reach = affine.composed_apply(builder, Dim(0).ceil_div(Symbol(0)) * Symbol(0) * terms[loop], [length, multiple])
        lasts.append(affine.composed_apply(builder, Dim(0) - terms[loop], [reach]))
    total: AffineExpr = sum(map(Dim, range(1, len(lasts))), start=Dim(0))
    return affine.composed_apply(builder, total + (terms.get(None, 0) + 1), lasts)


def _at_least(size: Mixed, extent: Mixed, builder: Builder) -> Mixed:
    """The last window may stop short of the end of its axis, and padding cannot be negative."""
    return affine.composed_max(builder, AffineMap.identity(2), [size, extent])


def _is_one_tile(length: Mixed, multiple: Mixed) -> bool:
    """Whether the length is `min(multiple, ...)` and positive, as that of a tile is."""
    minimum, number = None if isinstance(length, int) else length.producer, constant_int(multiple)
    if not isinstance(minimum, affine.Min) or number is None:
        return False
    return Const(number) in minimum.map.results and is_positive(length)


def _static_sizes(op: Structured, position: int, multiples: Mapping[int, int], keep_dynamic: bool) -> dict[int, int]:
    """The padded size of each axis that follows a padded loop. Operands that share a loop get the same one."""

    def rounded(loop: int) -> int:
        size, multiple = op.known_loop_sizes[loop], multiples.get(loop, 1)
        if size == DYNAMIC and loop in multiples and not keep_dynamic:
            pairs = zip(op.operands, op.maps, strict=True)
            axes = [(value, map.result_dims.index(loop)) for value, map in pairs if loop in map.bare_dims]
            size = min([bound for bound in map(largest_extent, axes) if bound is not None], default=DYNAMIC)
            if size == DYNAMIC:
                raise RefusalError(f"the size of loop {loop} has no static bound", op)
        return size if size == DYNAMIC else ceil_div(size, multiple) * multiple

    sizes = {}
    for axis, expr in enumerate(op.maps[position].results):
        terms = _terms(expr)
        if terms is None or expr.dims.isdisjoint(multiples):
            continue
        if isinstance(expr, Dim):
            stays_dynamic = keep_dynamic and op.operands[position].type.shape[axis] == DYNAMIC
            sizes[axis] = DYNAMIC if stays_dynamic else rounded(expr.position)
            continue
        lengths = {loop: rounded(loop) for loop in expr.dims}
        bound = None if keep_dynamic else largest_extent((op.operands[position], axis))
        if DYNAMIC in lengths.values() or (bound is None and op.operands[position].type.shape[axis] == DYNAMIC):
            if not keep_dynamic:
                raise RefusalError(f"axis {axis} of operand #{position} has no static bound", op)
            sizes[axis] = DYNAMIC
            continue
        reach = terms.get(None, 0) + 1 + sum(terms[loop] * (length - 1) for loop, length in lengths.items())
        multiple = multiples[[loop for loop in multiples if loop in expr.dims][-1]]
        own = op.operands[position].type.shape[axis] if bound is None else bound
        sizes[axis] = max(reach, ceil_div(own, multiple) * multiple)
    return sizes


def _earlier_padded(
    op: Structured, position: int, sizes: Mapping[int, Mixed], longer: Sequence[int], values: Sequence[Attribute]
) -> Value | None:
    """The padded tensor that an operand was sliced from, if it has these sizes and what it holds beyond is harmless."""
    operand = op.operands[position]
    shape = [as_mixed(sizes.get(axis, size)) for axis, size in enumerate(operand.type.shape)]
    whole = _sliced_padding(operand, values[position])
    if whole is None or list(whole.type.shape) != shape or DYNAMIC in shape:
        return None
    # Other operands may be reused as well, so nothing is assumed of any that is such a slice.
    pairs = zip(op.operands, [*values, *[POISON] * len(op.operands)], strict=False)
    assumed = [POISON if _sliced_padding(value, padding) else padding for value, padding in pairs]
    return whole if isinstance(whole.producer, tensor.Pad) or not padding_obstacle(op, longer, assumed) else None


def _sliced_padding(part: Value, scalar: Attribute) -> Value | None:
    """x, if `part` is slice(x) and x was computed into a slice of the same size that was padded with the scalar."""
    slice = part.producer
    if not isinstance(slice, tensor.ExtractSlice) or slice.dropped_axes:
        return None
    start = slice.source
    while isinstance(start.producer, Structured):
        start = start.producer.inits[start.index]
    pad = start.producer
    if not isinstance(pad, tensor.Pad) or not (slice.window.has_zero_offsets and slice.window.has_unit_strides):
        return None
    earlier, padding = pad.source.producer, pad.constant_padding
    if not isinstance(earlier, tensor.ExtractSlice) or earlier.dropped_axes or any(map(as_mixed, pad.mixed_low)):
        return None
    is_alike = padding is not None and padding.constant is scalar
    return slice.source if is_alike and all(map(same_extent, slice.mixed_sizes, earlier.mixed_sizes)) else None


def _replace_on(op: Structured, operands: Sequence[Value], rewriter: Rewriter, copy_back: CopyBack | None) -> Padded:
    shapes = op.reify_shapes(rewriter)
    if DestinationStyle.accepts_operand_types(op, [operand.type for operand in operands]):
        padded = op.clone()
        padded.set_operands(operands, op.segments)
        padded.retype_results()
    else:  # A size has become static in one operand only, which some named ops forbid.
        inputs, inits = operands[: op.input_count], operands[op.input_count :]
        padded = Generic.build(inputs, inits, op.maps, op.iterators, op.regions[0].clone({}))
    rewriter.insert(padded)
    results = [
        leading_slice(rewriter, result, sizes, old.type)
        for result, sizes, old in zip(padded.results, shapes, op.results, strict=True)
    ]
    copies = [rewriter.insert(copy_back(*pair)) for pair in zip(results, op.inits, strict=True)] if copy_back else []
    rewriter.replace(op, [copy.result for copy in copies] or results)
    return Padded(padded, [value.producer for value in operands if isinstance(value.producer, tensor.Pad)], copies)
