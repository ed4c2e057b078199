"""The passes that decide, before bufferization, where the buffers of `tensor.empty` come from."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferize.empty_tensors import eliminate_before_insertions, empty_to_alloc_tensor


def eliminate_empty_tensors(root: Op) -> None:
    """Compute a tensor that is inserted into another in that part of the other, and not in a tensor.empty."""
    eliminate_before_insertions(root, Rewriter())


def empty_tensor_to_alloc_tensor(root: Op) -> None:
    """Turn each tensor.empty into a bufferization.alloc_tensor."""
    apply_greedily(root, [empty_to_alloc_tensor])
