"""Whether the slices that a forall's threads take hold each element of a tensor exactly once."""

from __future__ import annotations

from pyopt.analysis.loop_ranges import LoopRange, loop_ranges
from pyopt.dialects import affine, scf
from pyopt.dialects.tensor.slices import Slice
from pyopt.ir.affine_expr import AffineExpr, Const, Dim, Mul, Symbol
from pyopt.ir.affine_simplify import simplify_expr
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.support.integers import ceil_div


class _Formulas:
    """Index values as expressions: a loop's counters are the dims, and what is not `affine.apply` is a symbol."""

    def __init__(self, loop: scf.Forall) -> None:
        self.loop = loop
        self.symbols: dict[Value, Symbol] = {}

    def of(self, item: Mixed) -> AffineExpr:
        item = as_mixed(item)
        if isinstance(item, int):
            return Const(item)
        if item in self.loop.induction_vars:
            return Dim(item.index)
        if isinstance(item.producer, affine.Apply):
            return self.results(item.producer)[0]
        return self.symbols.setdefault(item, Symbol(len(self.symbols)))

    def results(self, op: affine.MapOp) -> list[AffineExpr]:
        inputs, count = [self.of(value) for value in op.operands], op.map.dim_count
        return [self.simplified(expr.substitute(inputs[:count], inputs[count:])) for expr in op.map.results]

    def simplified(self, expr: AffineExpr) -> AffineExpr:
        return simplify_expr(expr, self.loop.rank, len(self.symbols))

    def least_of(self, size: Mixed) -> list[AffineExpr]:
        """The terms of which a size is the smallest. A floor of 0 changes nothing where the tile is not empty."""
        op = size.producer if isinstance(size, Value) else None
        if isinstance(op, affine.Max) and len(terms := [e for e in self.results(op) if e is not Const(0)]) == 1:
            inner = [value for value, symbol in self.symbols.items() if symbol is terms[0]]
            return self.least_of(inner[0]) if inner else terms
        return self.results(op) if isinstance(op, affine.Min) else [self.of(size)]

    def varies(self, expr: AffineExpr) -> bool:
        inner = [value for value, symbol in self.symbols.items() if symbol.position in expr.symbols]
        return bool(expr.dims) or any(self._is_made_inside(value) for value in inner)

    def _is_made_inside(self, value: Value) -> bool:
        op = value.producer
        return self.loop.defines(value) and (op is None or any(map(self._is_made_inside, op.operands)))

    def steps_through(self, loop: LoopRange, offset: AffineExpr, size: Mixed, extent: int) -> bool:
        """Whether the tiles start at 0, abut, and reach the end of the axis."""
        counter = self.of(loop.variable)

        def at(position: Mixed) -> AffineExpr:
            return self.simplified(offset.rebuild(lambda part: self.of(position) if part is counter else None))

        is_linear = offset is counter or (isinstance(offset, Mul) and offset.lhs is counter)
        if not is_linear or as_mixed(loop.lower) != 0 or self.varies(stride := at(loop.step)):
            return False
        terms = self.least_of(size)
        ends = [self.simplified(term + offset) for term in terms if term is not stride]
        match as_mixed(loop.upper), as_mixed(loop.step):
            case int(upper), int(step):
                ends.append(at(ceil_div(upper, step) * step))
        is_short = any(isinstance(end, Const) and extent != DYNAMIC and end.value < extent for end in ends)
        return stride in terms and not is_short and not any(map(self.varies, ends))


def same_window(loop: scf.Forall, a: Slice, b: Slice) -> bool:
    if a.whole.type.rank != b.whole.type.rank:
        return False
    formulas = _Formulas(loop)
    pairs = [pair for one, other in zip(a.window, b.window, strict=True) for pair in zip(one, other, strict=True)]
    return all(formulas.least_of(one) == formulas.least_of(other) for one, other in pairs)


def partitions(loop: scf.Forall, slice: Slice) -> bool:
    """Each axis is taken whole or stepped through by a counter of its own, and no other counter repeats a slice.

    Where sizes are dynamic, the loop's own are trusted to be the tensor's.
    """
    if not slice.window.has_unit_strides:
        return False
    formulas, unused = _Formulas(loop), dict(enumerate(loop_ranges(loop)))
    for start, size, extent in zip(slice.mixed_offsets, slice.mixed_sizes, slice.whole.type.shape, strict=True):
        offset = formulas.of(start)
        if offset is Const(0):
            length = formulas.of(size)
            if isinstance(length, Const) and extent != DYNAMIC and length.value != extent:
                return False
            continue
        counted = unused.pop(min(offset.dims), None) if len(offset.dims) == 1 else None
        if counted is None or not formulas.steps_through(counted, offset, size, extent):
            return False
    return all(map(_runs_once, unused.values()))


def _runs_once(loop: LoopRange) -> bool:
    match as_mixed(loop.lower), as_mixed(loop.upper), as_mixed(loop.step):
        case int(lower), int(upper), int(step):
            return lower < upper <= lower + step
    return False
