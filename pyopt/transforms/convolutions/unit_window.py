"""Turns a 2-D convolution or pooling whose window is one row or one column into the 1-D op."""

from __future__ import annotations

from pyopt.analysis.loop_roles import convolution_loops
from pyopt.dialects import linalg, tensor
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import I64, RankedTensorType, VectorType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.named_ops.specialize import named_form

_SMALLER = {
    "conv_2d": "conv_1d",
    "conv_2d_nhwc_hwcf": "conv_1d_nwc_wcf",
    "conv_2d_nchw_fchw": "conv_1d_ncw_fcw",
    "depthwise_conv_2d_nhwc_hwc": "depthwise_conv_1d_nwc_wc",
    **{f"pooling_nchw_{kind}": f"pooling_ncw_{kind}" for kind in ("sum", "max")},
    **{f"pooling_nhwc_{kind}": f"pooling_nwc_{kind}" for kind in ("sum", "max", "min", "max_unsigned", "min_unsigned")},
}
_ONE_STEP = VectorType([1], I64)
_TARGETS = {linalg.named_op(larger): smaller for larger, smaller in _SMALLER.items()}


def drop_unit_window_axis(op: linalg.Structured, rewriter: Rewriter) -> linalg.Structured | None:
    """Legal when the window and the result both have size 1 along an axis: only the image's first row is read there.

    Gives the new op, or None and changes nothing. A generic counts as the named op that it spells out.
    """
    named = named_form(op) if isinstance(op, linalg.Generic) else op
    if named is not None and named is not op:
        named.drop()
    if not isinstance(named, linalg.Named) or type(named) not in _TARGETS or not op.results:
        return None
    loops, sizes = convolution_loops(op), op.static_loop_sizes
    assert loops is not None
    pairs = list(zip(loops.image, loops.window, strict=True))
    dropped = next((axis for axis, pair in enumerate(pairs) if all(sizes[loop] == 1 for loop in pair)), None)
    if dropped is None:
        return None
    axes = [next(at for at, expr in enumerate(map.results) if set(expr.dims) & {*pairs[dropped]}) for map in op.maps]
    *inputs, init = [_first_row(value, axis, rewriter) for value, axis in zip(op.operands, axes, strict=True)]
    kind = linalg.named_op(_TARGETS[type(named)])
    steps = {"strides": loops.strides, "dilations": loops.dilations} if "strides" in kind.inherent else {}
    attributes = {
        name: DenseElements.from_elements(_ONE_STEP, [IntegerAttr(values[1 - dropped])])
        for name, values in steps.items()
    }
    smaller = rewriter.insert(kind.build(inputs, init, attributes))
    window = _window(op.inits[0], axes[-1], rewriter)
    rewriter.replace(op, rewriter.add_folded(tensor.InsertSlice.build(smaller.result, op.inits[0], *window)))
    return smaller


def _window(value: Value, axis: int, rewriter: Rewriter) -> tuple[list[Mixed], list[Mixed], list[Mixed]]:
    sizes = [1 if at == axis else rewriter.size(value, at) for at in range(value.type.rank)]
    return [0] * len(sizes), sizes, [1] * len(sizes)


def _first_row(value: Value, axis: int, rewriter: Rewriter) -> Value:
    type = RankedTensorType([size for at, size in enumerate(value.type.shape) if at != axis], value.type.element)
    return rewriter.add_folded(tensor.ExtractSlice.build(value, *_window(value, axis, rewriter), type))
