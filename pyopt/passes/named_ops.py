"""The passes that convert between the forms of a structured op."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.support.diagnostics import Error
from pyopt.transforms.named_ops.elementwise_op import named_to_elementwise, transposes_into_elementwise
from pyopt.transforms.named_ops.generalize import generalize_named_op
from pyopt.transforms.named_ops.specialize import specialize_generic
from pyopt.transforms.named_ops.unfold_maps import unfold_input_maps


def generalize_named_ops(root: Op) -> None:
    """Rewrite each named structured op as a `linalg.generic`."""
    apply_greedily(root, [generalize_named_op])


def specialize_generic_ops(root: Op) -> None:
    """Rewrite each `linalg.generic` as the named op that computes the same, where there is one."""
    apply_greedily(root, [specialize_generic, unfold_input_maps])


def morph_ops(
    root: Op,
    *,
    named_to_category: bool = False,
    category_to_generic: bool = False,
    named_to_generic: bool = False,
    generic_to_named: bool = False,
) -> None:
    """Convert linalg ops between their named, `linalg.elementwise` and generic forms.

    named-to-category: rewrite pointwise named ops as `linalg.elementwise`.
    category-to-generic: the same as named-to-generic.
    named-to-generic: rewrite every structured op as a `linalg.generic`.
    generic-to-named: rewrite a `linalg.generic` as the named op that computes the same.
    """
    choices = [
        (named_to_category, named_to_elementwise),
        (category_to_generic or named_to_generic, generalize_named_op),
        (generic_to_named, specialize_generic),
    ]
    if generic_to_named and (category_to_generic or named_to_generic):
        raise Error("generic-to-named would undo the conversion to generic ops without end")
    apply_greedily(root, [pattern for is_chosen, pattern in choices if is_chosen])


def fold_into_elementwise(root: Op) -> None:
    """Fold transposes into the maps of the `linalg.elementwise` ops that read them."""
    apply_greedily(root, [transposes_into_elementwise])
