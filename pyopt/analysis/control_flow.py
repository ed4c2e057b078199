"""Where control, and the values that go with it, may pass: between an op and its regions, and between blocks."""

from __future__ import annotations

from pyopt.dialects import cf, scf
from pyopt.dialects.affine import loops as affine
from pyopt.dialects.memref.scope import AllocaScope
from pyopt.families.control import ControlTransfer
from pyopt.interfaces import interface
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.core import Op, Use, Value

Target = int | None
"""The number of one of an op's regions, or None for the op's end."""


@interface
def region_edges(op: Op) -> list[ControlTransfer] | None:
    """The edges along which the op passes values on; None if nothing is known of how its regions run.

    A result or region argument that no edge feeds is computed by the op itself, as an induction variable is.
    """
    return None


@region_edges.of(scf.RegionBranch)
def _declared_edges(op: scf.RegionBranch) -> list[ControlTransfer]:
    return op.edges()


@region_edges.of(scf.Forall, scf.Parallel)
def _no_edges(op: Op) -> list[ControlTransfer]:
    return []


@region_edges.of(affine.If, AllocaScope)
def _yielded_edges(op: Op) -> list[ControlTransfer]:
    return [ControlTransfer(block.terminator, 0, op.results) for region in op.regions for block in region.blocks]


@region_edges.of(affine.For)
def _carried_edges(op: affine.For) -> list[ControlTransfer]:
    sources = (op, len(op.operands) - len(op.inits)), (op.body.terminator, 0)
    return [
        ControlTransfer(*source, *target) for source in sources for target in ((op.iter_args, 0), (op.results, None))
    ]


def fed_inputs(edges: list[ControlTransfer]) -> dict[Use, list[Value]]:
    """For each operand that is passed on, the results and region arguments that it may become."""
    inputs: dict[Use, list[Value]] = {}
    for edge in edges:
        for position, input in enumerate(edge.inputs, edge.start):
            inputs.setdefault((edge.source, position), []).append(input)
    return inputs


@interface
def possible_targets(op: Op, source: Op, selector: Attribute | None) -> list[Target] | None:
    """Where control goes from `source`, which is the op or ends one of its regions; None for anywhere.

    `selector` is the value of the first operand of `source`, if that is known.
    """
    return None


@possible_targets.of(scf.If)
def _chosen_branch(op: scf.If, source: Op, selector: Attribute | None) -> list[Target] | None:
    if source is not op:
        return [None]
    return [0 if selector.value else 1] if isinstance(selector, IntegerAttr) else None


@possible_targets.of(scf.IndexSwitch)
def _chosen_case(op: scf.IndexSwitch, source: Op, selector: Attribute | None) -> list[Target] | None:
    if source is not op:
        return [None]
    return [op.regions.index(op.region_for(selector.value))] if isinstance(selector, IntegerAttr) else None


@possible_targets.of(scf.While)
def _next_half(op: scf.While, source: Op, selector: Attribute | None) -> list[Target] | None:
    if source is not op.condition_op:
        return [0]
    return [1 if selector.value else None] if isinstance(selector, IntegerAttr) else [1, None]


@possible_targets.of(affine.For)
def _next_iteration(op: affine.For, source: Op, selector: Attribute | None) -> list[Target] | None:
    trips = op.trip_count()
    if source is op and trips is not None:
        return [0 if trips else None]
    return [None] if trips == 1 else None


@interface
def taken_successor(branch: Op, selector: Attribute) -> int | None:
    """The successor that a branch takes when its first operand has this value, if that decides it."""
    return None


@taken_successor.of(cf.CondBranch)
def _taken_side(branch: cf.CondBranch, selector: Attribute) -> int | None:
    return (0 if selector.value else 1) if isinstance(selector, IntegerAttr) else None


@taken_successor.of(cf.Switch)
def _taken_case(branch: cf.Switch, selector: Attribute) -> int | None:
    if not isinstance(selector, IntegerAttr):
        return None
    return next((number for number, (bits, _) in enumerate(branch.cases, 1) if bits == selector.bits), 0)


@interface
def is_conditional(op: Op) -> bool:
    """Whether it runs one of its regions once, or none."""
    return False


is_conditional.always(True, scf.If, scf.IndexSwitch)
