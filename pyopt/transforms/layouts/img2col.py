"""The exact forms that upstream's schedules give a convolution when they turn it into a contraction."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Structured, named_op
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Op, Value
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.convolutions.img2col import img2col, img2col_obstacle
from pyopt.transforms.convolutions.loops import window_loops_of
from pyopt.transforms.pointwise import gathered
from pyopt.transforms.refusal import RefusalError


def convolution_to_contraction(op: Structured, rewriter: Rewriter) -> tuple[Op, Op]:
    """`img2col`, for static shapes. Gives the gather and the op that now makes the result."""
    if obstacle := img2col_obstacle(op):
        raise RefusalError(obstacle, op)
    if not all(operand.type.is_static for operand in op.operands):
        raise RefusalError("the image or the result has a dynamic shape", op)
    if isinstance(op, named_op("depthwise_conv_2d_nhwc_hwc")) and op.inputs[0].type.shape[0] == 1:
        gather, result = _depthwise_to_matvec(op, rewriter)
    else:
        is_channels_first = op.maps[-1].bare_dims[-1] in window_loops_of(op).positions
        gather, contraction, result = img2col(op, rewriter, merged_gather=True)
        _put_product_first(contraction, rewriter)
        if is_channels_first:
            _swap_factors(contraction, rewriter)
    assert result.producer is not None
    return gather, result.producer


def _put_product_first(op: Generic, rewriter: Rewriter) -> None:
    total, running = op.yielded[0].producer, op.body.arguments[-1]
    assert total is not None
    rewriter.set_operands(total, sorted(total.operands, key=lambda term: term is running))


def _swap_factors(op: Generic, rewriter: Rewriter) -> None:
    """Make the filter the left factor, as it is in the product of matrices. Both enter the body alike."""
    first, second = op.body.arguments[:2]
    if first.type is not second.type or len(op.inputs) > 2:
        return
    rewriter.set_attribute(op, "indexing_maps", ArrayAttr([op.maps[1], op.maps[0], *op.maps[2:]]))
    rewriter.set_operands(op, [op.operands[1], op.operands[0], *op.operands[2:]], op.segments)


def _transposed(source: Value, permutation: list[int], rewriter: Rewriter) -> Value:
    read = AffineMap.projection(len(permutation), inverted(permutation))
    return gathered(rewriter, source, read, permuted(source.type.shape, permutation))


def _depthwise_to_matvec(op: Structured, rewriter: Rewriter) -> tuple[Op, Value]:
    """With channels first, each channel of the one image is a matrix of windows times a vector of weights."""
    rewriter.before(op)
    loops, channels_first = window_loops_of(op), [0, 3, 1, 2]
    image = _transposed(op.inputs[0], channels_first, rewriter)
    filter = _transposed(op.inputs[1], [2, 0, 1], rewriter)
    start = _transposed(op.inits[0], channels_first, rewriter)
    order = [*loops.batch, *loops.groups, *loops.positions, *loops.window]
    read = op.maps[0].with_results(permuted(op.maps[0].results, channels_first))
    read = read.substitute([Dim(place) for place in inverted(order)], (), len(order))
    windows = gathered(rewriter, image, read, permuted(op.known_loop_sizes, order))
    matrices = rewriter.add(tensor.CollapseShape.build(windows, [[0, 1], [2, 3], [4, 5]]))
    vectors = rewriter.add(tensor.CollapseShape.build(filter, [[0], [1, 2]]))
    groups = [[0, 1], [2, 3]]
    sums = rewriter.add(tensor.CollapseShape.build(start, groups))
    sums = rewriter.add(named_op("batch_matvec").build([matrices, vectors], sums))
    result = _transposed(tensor.expand(rewriter, sums, groups, start.type), inverted(channels_first), rewriter)
    rewriter.replace(op, result)
    assert windows.producer is not None
    return windows.producer, result
