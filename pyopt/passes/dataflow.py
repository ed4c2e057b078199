"""The passes that follow control flow and calls. Each imports its own work, so that none pays for the others."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily


def sccp(root: Op) -> None:
    """Replace values that are always one constant, looking through branches, loops and calls."""
    from pyopt.transforms.dataflow.propagate_constants import propagate_constants

    propagate_constants(root)


def remove_dead_values(root: Op, *, canonicalize: bool = True) -> None:
    """Remove unneeded ops, block arguments, loop-carried values, and arguments and results of private functions.

    canonicalize: then tidy the loops and conditionals. Without it, they carry poison for each unneeded value.
    """
    from pyopt.transforms.dataflow import dead_values

    dead_values.remove_dead_values(root)
    if canonicalize:
        dead_values.tidy_region_ops(root)


def loop_invariant_code_motion(root: Op) -> None:
    """Move ops that give the same in every iteration out of their loops, unless they could trap."""
    from pyopt.transforms.dataflow.code_motion import hoist_loop_invariants

    hoist_loop_invariants(root)


def control_flow_sink(root: Op) -> None:
    """Move ops into the one branch of an `scf.if` or `scf.index_switch` that uses them."""
    from pyopt.transforms.dataflow.code_motion import sink_into_conditionals

    sink_into_conditionals(root)


def for_loop_canonicalization(root: Op) -> None:
    """Decide `affine.min` and `affine.max` from loop bounds, and take `dim` of carried tensors from before the loop."""
    from pyopt.transforms.dataflow import loop_facts

    apply_greedily(root, loop_facts.PATTERNS)


def duplicate_function_elimination(root: Op) -> None:
    """Keep the first of the functions that differ only in name, and erase the others, even public ones."""
    from pyopt.transforms.dataflow.duplicate_functions import merge_duplicate_functions

    merge_duplicate_functions(root)
