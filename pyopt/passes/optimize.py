"""`--optimize`, and the small passes that only it needs."""

from __future__ import annotations

from typing import Literal

from pyopt.dialects.linalg import Contraction, SlidingWindow, Structured
from pyopt.dialects.linalg.matmul import MappedContraction
from pyopt.ir.core import Op
from pyopt.passes.fusion import CLEANUP_PATTERNS
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.by_cost import reading_patterns
from pyopt.transforms.hoist_invariants import hoist_from_body
from pyopt.transforms.named_ops.generalize import generalize_named_op
from pyopt.transforms.named_ops.restore_names import restore_name
from pyopt.transforms.raising.rotation import concatenated_rotation, inserted_rotation
from pyopt.transforms.raising.softmax import graph_to_softmax
from pyopt.transforms.unused_operands import UNUSED_OPERAND_PATTERNS

_SMALL = 1 << 16
"""Weights with more elements are evaluated only at the end, when their layout is settled."""
_FEW_ROWS = 8
"""So many rows of sums fit in a CPU's registers, and then share each converted weight."""


def optimize(*, target: Literal["any", "cpu"] = "any", reassociate: bool = False) -> str:
    """Take a front end's output to linalg that runs faster, without recomputing anything.

    target: `cpu` also turns convolutions into matmuls, and lays out weights and images for vector units.
    reassociate: allow rewrites that change how floats round, such as a batch norm folded into weights.
    """
    for_cpu, always = target == "cpu", True
    max_rows = _FEW_ROWS if for_cpu and reassociate else 1
    steps = [
        (reassociate, "linalg-fold-scales-into-weights"),
        (for_cpu, f"linalg-channels-last{{reorder-sums={reassociate}}}"),
        (for_cpu, "linalg-convolutions-to-matmuls"),
        (always, "linalg-generalize-for-fusion"),
        (always, "linalg-raise-rotations"),
        (always, "linalg-fold-unit-extent-dims"),
        (always, "cse"),
        (always, f"linalg-fuse-into-readers{{split-sums={for_cpu or reassociate} max-rows={max_rows}}}"),
        (always, "linalg-raise-softmax"),
        (reassociate, "linalg-reassociate"),
        (reassociate, "cse"),
        (always, f"evaluate-constants{{max-elements={_SMALL}}}"),
        (always, "linalg-fuse-elementwise{no-recompute}"),
        (for_cpu, "linalg-weights-to-panels"),
        (for_cpu, "cse"),
        (reassociate, "linalg-factor-scales"),
        (always, "evaluate-constants"),
        (always, "linalg-hoist-invariants"),
        (always, "linalg-restore-named-ops"),
        (always, "canonicalize"),
        (always, "cse"),
    ]
    return ", ".join([step for is_wanted, step in steps if is_wanted])


@pattern(Structured)
def generalize_unless_known(op: Structured, rewriter: Rewriter) -> bool:
    """A matmul gets its name back afterwards. The other contractions, convolutions and poolings would not."""
    if isinstance(op, (SlidingWindow, Contraction)) and not isinstance(op, MappedContraction):
        accept("name", "it keeps the name by which back ends know it", op)
        return False
    return generalize_named_op.rewrite(op, rewriter)


def generalize_for_fusion(root: Op) -> None:
    """Rewrite named ops as `linalg.generic`, except convolutions, poolings and contractions with fixed maps."""
    apply_greedily(root, [generalize_unless_known])


def raise_rotations(root: Op) -> None:
    """Turn a rotary embedding's slice, negate and concat into one generic, which can then fuse."""
    apply_once(root, [concatenated_rotation, inserted_rotation])


def fuse_into_readers(root: Op, *, split_sums: bool = False, max_rows: int = 1) -> None:
    """Fold transposes and broadcasts into their readers' maps, and a dequantisation into a matmul with one row.

    split-sums: also where the scales go by group, which splits the sum into two loops.
    max-rows: also into a matmul with up to so many rows, each of which then repeats the dequantisation.
    """
    patterns = reading_patterns(split_sums, max_rows)
    apply_greedily(root, [*patterns, *UNUSED_OPERAND_PATTERNS, *CLEANUP_PATTERNS], top_down=True)


def raise_softmax(root: Op) -> None:
    """Turn the generics that compute a softmax along the last axis into `linalg.softmax`."""
    apply_greedily(root, [graph_to_softmax])


def raise_attention(root: Op) -> None:
    """Turn two contractions around a `linalg.softmax` into `iree_linalg_ext.attention`, which rounds differently.

    It is meant to follow --optimize, and acts only where the file already has an op of that dialect.
    """
    from pyopt.transforms.raising.attention import attention_raising

    apply_greedily(root, [attention_raising(root)])


def evaluate_constants(root: Op, *, max_elements: int = -1) -> None:
    """Replace tensor ops that read only constants by their results, unless those would take more room.

    max-elements: leave ops whose results have more elements than this; -1 for no limit.
    """
    from pyopt.transforms.evaluation import Evaluator

    Evaluator(root, max_elements).run()


def hoist_invariants(root: Op) -> None:
    """Move loop-invariant scalar ops and asserts out of linalg.generic bodies."""
    apply_greedily(root, [hoist_from_body], top_down=True)


def restore_named_ops(root: Op) -> None:
    """Turn generics that are plain contractions, fills or data movement back into named ops."""
    apply_once(root, [restore_name])
