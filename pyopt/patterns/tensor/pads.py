"""Canonicalisations of `tensor.pad`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import affine
from pyopt.dialects.tensor import Cast, ExtractSlice, Pad, before_cast, cast_to, preserves_static_information
from pyopt.families.slicing import Window, fold_constants
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.types import DYNAMIC, Type, shapes_compatible
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _rebuilt(
    op: Pad, rewriter: Rewriter, source: Value, low: Sequence[Mixed], high: Sequence[Mixed], type: Type
) -> Value:
    """A new pad that takes over the op's region, flag and other attributes."""
    pad = Pad.build(source, low, high, op.regions[0].take(), type, op.nofold)
    pad.attributes = {**op.discardable_attributes, **pad.attributes}
    return rewriter.add(pad)


def _refined_type(op: Pad, source: Type, low: Sequence[Mixed], high: Sequence[Mixed]) -> Type | None:
    """The op's type with the sizes that follow from other operands; None if those contradict it."""
    type = Pad.infer_type(source, low, high, op.result.type.shape)
    is_possible = all(size >= 0 or size == DYNAMIC for size in type.shape)
    return type if is_possible and shapes_compatible(type, op.result.type) else None


def _constant_edges(op: Pad) -> tuple[list[Mixed], list[Mixed]]:
    return fold_constants(op.mixed_low, negative=True), fold_constants(op.mixed_high, negative=True)


def _replace_with_pad(op: Pad, rewriter: Rewriter, source: Value, low: Sequence[Mixed], high: Sequence[Mixed]) -> None:
    type = op.result.type.with_shape(Pad.infer_type(source.type, low, high, op.result.type.shape).shape)
    rewriter.replace(op, cast_to(rewriter, _rebuilt(op, rewriter, source, low, high, type), op.result.type))


@pattern(Pad)
def pad_by_nothing(op: Pad, rewriter: Rewriter) -> bool:
    """pad(x, 0, 0) = cast(x), unless it is marked `nofold`."""
    if op.nofold or op.padded_axes or not shapes_compatible(op.source.type, op.result.type):
        return False
    rewriter.replace(op, Cast.build(op.source, op.result.type))
    return True


@pattern(Pad)
def pad_of_cast(op: Pad, rewriter: Rewriter) -> bool:
    """pad(cast(x)) = cast(pad(x)), if the cast only forgets sizes. The type changes first, then the operand."""
    source = before_cast(op.source)
    type = None if source is op.source else _refined_type(op, source.type, op.mixed_low, op.mixed_high)
    if type is None:
        return False
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
    else:
        pad = _rebuilt(op, rewriter, op.source, op.mixed_low, op.mixed_high, type)
        rewriter.replace(op, Cast.build(pad, op.result.type))
    return True


@pattern(Pad)
def cast_of_pad(op: Pad, rewriter: Rewriter) -> bool:
    """A pad takes the type of its only user, if that is a cast that only adds sizes and runs if the pad does."""
    cast = op.result.users[0] if len(op.result.uses) == 1 else None
    if not isinstance(cast, Cast) or cast.block is not op.block:
        return False
    if not preserves_static_information(op.result.type, cast.result.type):
        return False
    pad = _rebuilt(op, rewriter, op.source, op.mixed_low, op.mixed_high, cast.result.type)
    rewriter.replace(op, pad)
    rewriter.replace(cast, pad)
    return True


def _padded_slice(op: Pad) -> ExtractSlice | None:
    """The op's source, if it is a full-rank slice with unit strides that is padded at its high end alone."""
    slice = op.source.producer
    if not isinstance(slice, ExtractSlice) or slice.dropped_axes or not slice.window.has_unit_strides:
        return None
    return slice if all(as_mixed(amount) == 0 for amount in op.mixed_low) else None


def _same_constant(first: Value | None, second: Value | None) -> bool:
    return first is not None and second is not None and first.constant is not None and first.constant is second.constant


@pattern(Pad)
def merge_orthogonal_pads(op: Pad, rewriter: Rewriter) -> bool:
    """pad(slice(pad(slice(x)))) = pad(slice(x)), if both pad with one constant, along different axes.

    Each slice must start at zero along the axes that the other pair pads, and the second must keep
    the whole of those that the first pads.
    """
    second = _padded_slice(op)
    earlier = second.source.producer if second else None
    if second is None or not isinstance(earlier, Pad) or earlier.nofold or (first := _padded_slice(earlier)) is None:
        return False
    early_axes, late_axes = earlier.padded_axes, op.padded_axes
    if not _same_constant(op.constant_padding, earlier.constant_padding) or set(early_axes) & set(late_axes):
        return False
    offsets: list[Mixed] = []
    for axis, (early, late) in enumerate(zip(first.mixed_offsets, second.mixed_offsets, strict=True)):
        if axis not in late_axes and as_mixed(late) == 0:
            offsets.append(early)
        elif axis not in early_axes and as_mixed(early) == 0:
            offsets.append(late)
        else:
            return False
    sizes = second.mixed_sizes
    high = [amount if axis in late_axes else 0 for axis, amount in enumerate(op.mixed_high)]
    for axis in early_axes:
        if as_mixed(sizes[axis]) != earlier.result.type.shape[axis]:
            return False
        sizes[axis], high[axis] = first.mixed_sizes[axis], earlier.mixed_high[axis]
    window = Window(offsets, sizes, second.mixed_strides)
    whole = first.source.type
    if window.overrun(whole.shape) or not _refined_type(op, whole.with_shape(window.shape), op.mixed_low, high):
        return False
    _replace_with_pad(op, rewriter, rewriter.add(ExtractSlice.build(first.source, *window)), op.mixed_low, high)
    return True


@pattern(Pad)
def constants_into_pad(op: Pad, rewriter: Rewriter) -> bool:
    """Constant amounts become numbers, if that makes a size of the result static."""
    low, high = _constant_edges(op)
    type = _refined_type(op, op.source.type, low, high)
    if type is None or type.shape == op.result.type.shape:
        return False
    rewriter.replace(op, Cast.build(_rebuilt(op, rewriter, op.source, low, high, type), op.result.type))
    return True


@pattern(Pad)
def merge_consecutive_pads(op: Pad, rewriter: Rewriter) -> bool:
    """pad(pad(x, a), b) = pad(x, a + b), if both pad with one value, neither is `nofold` and `a` crops nothing."""
    first = op.source.producer
    if not isinstance(first, Pad) or op.nofold or first.nofold or first.crops:
        return False
    if op.constant_padding is None or op.constant_padding is not first.constant_padding:
        return False
    if not _refined_type(op, Pad.infer_type(first.source.type, *_constant_edges(first)), *_constant_edges(op)):
        return False
    high, low = (
        [affine.composed_apply(rewriter, Dim(0) + Dim(1), amounts) for amounts in zip(*edges, strict=True)]
        for edges in ((op.mixed_high, first.mixed_high), (op.mixed_low, first.mixed_low))
    )
    _replace_with_pad(op, rewriter, first.source, low, high)
    return True


PAD_PATTERNS = [
    pad_by_nothing,
    pad_of_cast,
    cast_of_pad,
    merge_orthogonal_pads,
    constants_into_pad,
    merge_consecutive_pads,
]
