"""`--linalg-generalize-named-ops` and `--linalg-specialize-generic-ops`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.transforms.generalize import generalize_named_op
from pyopt.transforms.specialize import specialize_generic
from pyopt.transforms.unfold_maps import unfold_input_maps


def generalize_named_ops(root: Op) -> None:
    """Rewrite each named structured op as a `linalg.generic`."""
    apply_greedily(root, [generalize_named_op])


def specialize_generic_ops(root: Op) -> None:
    """Rewrite each `linalg.generic` as the named op that computes the same, where there is one."""
    apply_greedily(root, [specialize_generic, unfold_input_maps])
