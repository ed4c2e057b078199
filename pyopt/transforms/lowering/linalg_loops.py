"""Writes a structured op on buffers as loops around loads, its body and stores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from pyopt.dialects import affine, linalg, memref, scf
from pyopt.dialects.affine import accesses, loops
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Block, CloneMap, Op, Region, Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.types import INDEX, BufferType
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter

Bounds = tuple[Value, Value, Value]
"""A loop's lower bound, upper bound and step."""


class LoopStyle(NamedTuple):
    """The ops that a nest is made of."""

    open: Callable[[Sequence[Bounds], str, Rewriter], list[Op]]
    """Inserts the loops for some adjacent iterators of one kind, and moves into the innermost."""
    load: Callable[[Value, list[Value]], Op]
    store: Callable[[Value, Value, list[Value]], Op]


def _enter(loop: Op, rewriter: Rewriter) -> Op:
    rewriter.insert(loop)
    rewriter.before(loop.body.terminator)
    return loop


def _open_for(bounds: Sequence[Bounds], iterator: str, rewriter: Rewriter) -> list[Op]:
    return [_enter(scf.For.build(*loop), rewriter) for loop in bounds]


def _open_parallel(bounds: Sequence[Bounds], iterator: str, rewriter: Rewriter) -> list[Op]:
    if iterator != linalg.PARALLEL:
        return _open_for(bounds, iterator, rewriter)
    loop = scf.Parallel.build(*zip(*bounds, strict=True))
    loop.body.insert(scf.Reduce.build())
    return [_enter(loop, rewriter)]


def _affine_for(lower: Value, upper: Value) -> Op:
    first, end = constant_int(lower), constant_int(upper)
    if first is None or end is None:
        maps, groups = [AffineMap.identity(1)] * 2, [[lower], [upper], []]
    else:
        maps, groups = [AffineMap(0, [first]), AffineMap(0, [end])], [[], [], []]
    attributes = {"lowerBoundMap": maps[0], "upperBoundMap": maps[1], "step": IntegerAttr(1, INDEX)}
    return loops.For.from_groups(groups, (), attributes, [Region(Block([INDEX], [loops.Yield()]))])


def _open_affine(bounds: Sequence[Bounds], iterator: str, rewriter: Rewriter) -> list[Op]:
    return [_enter(_affine_for(lower, upper), rewriter) for lower, upper, _ in bounds]


SEQUENTIAL = LoopStyle(
    _open_for,
    lambda buffer, indices: memref.Load([buffer, *indices], [buffer.type.element]),
    lambda value, buffer, indices: memref.Store([value, buffer, *indices]),
)
PARALLEL = SEQUENTIAL._replace(open=_open_parallel)
AFFINE = LoopStyle(
    _open_affine,
    lambda buffer, indices: accesses.Load.build(buffer, indices, AffineMap.identity(len(indices))),
    lambda value, buffer, indices: accesses.Store.build(value, buffer, indices, AffineMap.identity(len(indices))),
)


def _subscripts(map: AffineMap, counters: list[Value], rewriter: Rewriter) -> list[Value]:
    return [
        counters[expr.position]
        if isinstance(expr, Dim)
        else rewriter.add(affine.Apply.build(*affine.canonicalize_operands(map.with_results([expr]), counters)))
        for expr in map.results
    ]


def _load_arguments(
    op: linalg.Structured, subscripts: Callable[[AffineMap], list[Value]], style: LoopStyle, rewriter: Rewriter
) -> CloneMap:
    mapping: CloneMap = {}
    for argument, operand, map in zip(op.body.arguments, op.operands, op.maps, strict=False):
        if not isinstance(operand.type, BufferType):
            mapping[argument] = operand
        elif argument.uses:
            mapping[argument] = rewriter.add(style.load(operand, subscripts(map)))
    return mapping


def _run_body(op: linalg.Structured, counters: list[Value], mapping: CloneMap, rewriter: Rewriter) -> list[Value]:
    for inner in op.body.ops[:-1]:
        if isinstance(inner, linalg.Index):
            mapping[inner.result] = counters[inner.dim.value]
        else:
            rewriter.clone(inner, mapping)
    return [mapping.get(value, value) for value in op.yielded]


def _emit_point(op: linalg.Structured, counters: list[Value], style: LoopStyle, rewriter: Rewriter) -> None:
    loaded = _load_arguments(op, lambda map: _subscripts(map, counters, rewriter), style, rewriter)
    targets = [_subscripts(op.maps[position], counters, rewriter) for position in op.init_positions]
    for value, init, indices in zip(_run_body(op, counters, loaded, rewriter), op.inits, targets, strict=True):
        rewriter.insert(style.store(value, init, indices))


def lower_to_loops(op: linalg.Structured, style: LoopStyle, rewriter: Rewriter) -> list[Op]:
    """Replace an op on buffers by its loops, which are returned outermost first."""
    rewriter.before(op)
    index = cache(rewriter.index)  # The driver would only merge equal constants again.
    bounds = [(index(0), index(size), index(1)) for size in op.loop_sizes(rewriter)]
    if style is AFFINE and not all(affine.is_valid_symbol(upper) for _, upper, _ in bounds):
        style = SEQUENTIAL  # A size that changes inside the function cannot bound an affine loop.
    nest: list[Op] = []
    for iterator, run in groupby(zip(op.iterators, bounds, strict=True), key=lambda pair: pair[0]):
        nest += style.open([loop for _, loop in run], iterator, rewriter)
    _emit_point(op, [counter for loop in nest for counter in loop.body.arguments], style, rewriter)
    rewriter.before(op)
    rewriter.erase(op)
    return nest


def spell_out_loops(op: linalg.Structured, sizes: Sequence[Mixed], rewriter: Rewriter) -> list[Op]:
    """Like `lower_to_loops`, in the form that a schedule gives: each subscript is an `affine.apply` of all counters."""
    nest: list[Op] = []
    for size in sizes:
        nest.append(_enter(scf.For.build(rewriter.index(0), rewriter.index(size), rewriter.index(1)), rewriter))
    counters: list[Value] = [loop.body.arguments[0] for loop in nest]

    def subscripts(map: AffineMap) -> list[Value]:
        return [rewriter.add(affine.Apply.build(map.with_results([expr]), counters)) for expr in map.results]

    values = _run_body(op, counters, _load_arguments(op, subscripts, SEQUENTIAL, rewriter), rewriter)
    for value, position in zip(values, op.init_positions, strict=True):
        rewriter.insert(SEQUENTIAL.store(value, op.operands[position], subscripts(op.maps[position])))
    rewriter.before(op)
    rewriter.erase(op)
    return nest


def to_loops(style: LoopStyle) -> Pattern:
    @pattern(linalg.Structured)
    def structured_to_loops(op: linalg.Structured, rewriter: Rewriter) -> bool:
        """An op is its loop nest, if it works on buffers."""
        if not op.on_buffers:
            return False
        lower_to_loops(op, style, rewriter)
        return True

    return structured_to_loops
