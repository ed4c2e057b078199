"""Simplifies ops with what the loops around them tell: the ranges of their variables, and the shapes they keep."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.loop_ranges import range_of
from pyopt.dialects import affine, scf, tensor
from pyopt.dialects.affine.arithmetic import Extremum
from pyopt.dialects.affine.operands import canonicalize_operands
from pyopt.families.shaped import DimOp
from pyopt.ir.affine_expr import AffineExpr, Const, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import simplify_map
from pyopt.ir.core import Value
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Extremum)
def decide_extremum(op: Extremum, rewriter: Rewriter) -> bool:
    """min(a, b) = a if a <= b in every iteration of the loops whose variables it reads; likewise max."""
    bounds = Bounds()
    for value in dict.fromkeys(op.operands):
        bounds.assume_loop_range(value)
    return not bounds.is_contradictory() and replace_if_decided(op, bounds, rewriter)


def replace_if_decided(
    op: Extremum, bounds: Bounds, rewriter: Rewriter, dims: Sequence[Value] = (), symbols: Sequence[Value] = ()
) -> bool:
    """Replace the op by the choice that the facts prove it makes. `dims` and `symbols` lead the new map's inputs."""
    choices = bounds.results(op.map, op.operands)

    def wins(choice: AffineExpr) -> bool:
        pairs = [(choice, other) if isinstance(op, affine.Min) else (other, choice) for other in choices]
        return all(bounds.proves(*pair) for pair in pairs)

    winner = next((at for at, choice in enumerate(choices) if wins(choice)), None)
    if winner is None:
        return False
    number, map = bounds.constant(choices[winner]), op.map
    if number is None and bounds.has_quotients:
        return False  # Upstream then looks only for a constant, and may find one once the loop's bounds have folded.
    expr = map.results[winner] if number is None else Const(number)
    all_dims = [*dims, *[value for value in op.operands[: map.dim_count] if value not in (*dims, *symbols)]]
    all_symbols = [*symbols, *[value for value in op.operands[map.dim_count :] if value not in (*symbols, *all_dims)]]
    variables: list[AffineExpr] = [
        Dim(all_dims.index(value)) if value in all_dims else Symbol(all_symbols.index(value)) for value in op.operands
    ]
    for at, value in enumerate(op.operands):
        if range_of(value) and (fixed := bounds.constant(bounds.of(value))) is not None:
            variables[at] = Const(fixed)
    expr = expr.substitute(variables[: map.dim_count], variables[map.dim_count :])
    map, operands = canonicalize_operands(
        simplify_map(AffineMap(len(all_dims), [expr], len(all_symbols))), all_dims + all_symbols
    )
    rewriter.replace(op, affine.Apply.build(map, operands))
    return True


def _keeps_shape(loop: scf.For, position: int) -> bool:
    """Whether what the loop yields there is what it carried, with only slices inserted."""
    value = loop.body.terminator.operands[position]
    while value is not loop.iter_args[position]:
        producer = value.producer
        if isinstance(producer, tensor.InsertSlice):
            value = producer.dest
        elif isinstance(producer, scf.For) and _keeps_shape(producer, value.index):
            value = producer.init_args[value.index]
        else:
            return False
    return True


def _carried_position(value: Value) -> tuple[scf.For, int] | None:
    if isinstance(value.producer, scf.For):
        return value.producer, value.index
    loop = value.block.parent if value.block and value.producer is None else None
    return (loop, value.index - 1) if isinstance(loop, scf.For) else None


@pattern(DimOp)
def dim_of_carried(op: DimOp, rewriter: Rewriter) -> bool:
    """A loop's argument or result has the sizes of its initial value, if each iteration keeps them."""
    carried = _carried_position(op.source)
    if carried is None or not _keeps_shape(*carried):
        return False
    loop, position = carried
    rewriter.set_operand(op, 0, loop.init_args[position])
    return True


PATTERNS = [decide_extremum, dim_of_carried]
