"""The passes from linalg and affine ops, and views of buffers, to plain loops, loads and stores."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.patterns import affine, tensor
from pyopt.patterns.memref.reshapes import dim_of_reshape
from pyopt.rewrite.driver import apply_greedily
from pyopt.rewrite.pattern import deferred
from pyopt.transforms.lowering import linalg_loops
from pyopt.transforms.lowering.conversion import convert

_PACKAGE = "pyopt.transforms.lowering"


def _to_loops(root: Op, style: linalg_loops.LoopStyle) -> None:
    sizes = [dim_of_reshape, *tensor.DIM_PATTERNS, *affine.APPLY_PATTERNS]
    apply_greedily(root, [linalg_loops.to_loops(style), *sizes])


def convert_linalg_to_loops(root: Op) -> None:
    """Write each linalg op on memrefs as `scf.for` loops around loads, its body and stores."""
    _to_loops(root, linalg_loops.SEQUENTIAL)


def convert_linalg_to_affine_loops(root: Op) -> None:
    """Write each linalg op on memrefs as `affine.for` loops around affine loads and stores."""
    _to_loops(root, linalg_loops.AFFINE)


def convert_linalg_to_parallel_loops(root: Op) -> None:
    """Write each linalg op on memrefs as `scf.parallel` loops, with `scf.for` for its reductions."""
    _to_loops(root, linalg_loops.PARALLEL)


def fold_memref_alias_ops(root: Op) -> None:
    """Make loads, stores and subviews address the buffer behind a subview, `expand_shape` or `collapse_shape`."""
    apply_greedily(root, [deferred(f"{_PACKAGE}.aliases:PATTERNS", Op)])


def expand_strided_metadata(root: Op) -> None:
    """Write each subview and reshape of a memref as arithmetic on offsets and strides, and a `reinterpret_cast`."""
    apply_greedily(root, [deferred(f"{_PACKAGE}.metadata:PATTERNS", Op)])


def lower_affine(root: Op) -> None:
    """Write affine ops as those of arith, scf, memref and vector."""
    lowerings = deferred(f"{_PACKAGE}.affine_ops:PATTERNS", Op)
    convert(root, [lowerings], untouched=("arith", "memref", "scf", "vector"))
