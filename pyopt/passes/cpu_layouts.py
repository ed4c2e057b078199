"""The passes of `--optimize=target=cpu`."""

from __future__ import annotations

from pyopt.analysis.work import behind_reshapes, is_contraction
from pyopt.dialects.linalg import Generic, SlidingWindow, Structured, Transpose
from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.convolutions import channels_last as images
from pyopt.transforms.convolutions.img2col import img2col, img2col_obstacle
from pyopt.transforms.convolutions.loops import window_loops_of
from pyopt.transforms.fusion.pads import pad_expansion
from pyopt.transforms.layouts.panels import weights_to_panels
from pyopt.transforms.result_dims import RANKED_PATTERNS, SHAPED_PATTERNS
from pyopt.transforms.transposes.sinking import compose_transposes, sinking_patterns


def _puts_channels_first(op: Op, position: int) -> str | None:
    transpose = op.operands[position].producer
    assert isinstance(transpose, Transpose)
    last = len(transpose.permutation) - 1
    return None if transpose.permutation == (0, last, *range(1, last)) else "it moves no image's channels"


def channels_last(root: Op, *, reorder_sums: bool = False) -> None:
    """Give convolutions and poolings images whose channels come last, and cancel the transposes between them.

    reorder-sums: also sum over the channels last, which rounds differently.
    """
    if any(isinstance(op, SlidingWindow) for op in root.walk()):
        apply_once(root, [images.channels_last(reorder_sums)])
        apply_greedily(root, [compose_transposes, *sinking_patterns(_puts_channels_first)], top_down=True)


@pattern(Structured)
def convolution_to_matmul(op: Structured, rewriter: Rewriter) -> bool:
    """A depthwise convolution stays: its matrix would be read only once."""
    if not is_contraction(op) or op.maps[0].is_projected_permutation:
        return False
    if reason := img2col_obstacle(op):
        return decline("arrange", reason, op)
    if not window_loops_of(op).channels:
        return decline("arrange", "a depthwise convolution gains nothing as a matmul", op)
    accept("arrange", "a convolution, as a gather and a matmul", op)
    img2col(op, rewriter)
    return True


def convolutions_to_matmuls(root: Op) -> None:
    """Rewrite each convolution as a gather of its windows and a matmul, with every sum in its old order."""
    apply_once(root, [convolution_to_matmul])


def _follows_elementwise(op: Op, position: int) -> str | None:
    """With no reshape between them, an elementwise op can write straight into the padded tensor."""
    producer = behind_reshapes(op.operands[position])
    return None if isinstance(producer, Generic) and producer.is_all_parallel else "the pad follows no elementwise op"


def store_weights_in_panels(root: Op) -> None:
    """Lay out the constant operand of each generic contraction in panels of a few columns."""
    apply_once(root, [weights_to_panels])
    apply_greedily(root, [*SHAPED_PATTERNS, *RANKED_PATTERNS, *pad_expansion(_follows_elementwise)])
