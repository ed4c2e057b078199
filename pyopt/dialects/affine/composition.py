"""Substitutes the ops that compute a map's operands into the map, and builds ops in that composed form."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TypeVar

from pyopt.dialects.affine.arithmetic import Apply, MapOp, Max, Min
from pyopt.dialects.affine.operands import Applied, Inputs, canonicalize_operands
from pyopt.dialects.affine.validity import is_valid_dim, is_valid_symbol
from pyopt.interfaces import interface
from pyopt.ir.affine_expr import Add, AffineExpr, Binary, Dim, Mul, Symbol, Variable
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import simplify_map
from pyopt.ir.attributes import DenseArray, IntegerAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.rewrite.builder import Builder

AMapOp = TypeVar("AMapOp", bound=MapOp)


@interface
def splits_into_digits(op: Op) -> bool:
    """Whether its results are the digits of its first operand, in the radices of its `static_basis`."""
    return False


class _Composition(Inputs):
    def __init__(self, map: AffineMap, operands: Sequence[Value]) -> None:
        super().__init__()
        self.results = self.absorb(map, operands)
        self.replaced: set[Variable] = set()

    def run(self) -> Applied:
        dim = symbol = 0
        while dim < len(self.dims) or symbol < len(self.symbols):
            if dim < len(self.dims):
                self._replace(Dim(dim), self.dims[dim])
                dim += 1
            else:
                self._replace(Symbol(symbol), self.symbols[symbol])
                symbol += 1
        # Renumber before canonicalising: the order of the remaining operands shows in the result.
        dims = [0 if Dim(at) in self.replaced else value for at, value in enumerate(self.dims)]
        symbols = [0 if Symbol(at) in self.replaced else value for at, value in enumerate(self.symbols)]
        kept = Inputs()
        return kept.applied(kept.absorb(self.applied(self.results)[0], [*dims, *symbols]))

    def _replace(self, variable: Variable, value: Value) -> None:
        op = value.producer
        if isinstance(op, Apply) and not _feeds_itself(op):
            (expr,) = self.absorb(*canonicalize_operands(op.map, op.operands))
            self.results = [result.rebuild(lambda part: expr if part is variable else None) for result in self.results]
            self.replaced.add(variable)
        elif op and splits_into_digits(op) and len(op.operands) == 1 and value is op.results[-1]:
            self._undo_delinearization(op)

    def _undo_delinearization(self, op: Op) -> None:
        """A sum that puts all the digits of a static delinearisation back together is its input."""
        bound: dict[Value, Variable] = {value: Dim(at) for at, value in enumerate(self.dims)}
        bound |= {value: Symbol(at) for at, value in enumerate(self.symbols)}
        basis = op.attributes["static_basis"]
        if not all(digit in bound for digit in op.results) or not isinstance(basis, DenseArray):
            return
        terms, stride = [], 1
        for digit, size in zip(reversed(op.results), (*reversed(basis.values), 1), strict=False):
            terms.append(bound[digit] * stride)
            stride *= size
        all_dims = all(isinstance(bound[digit], Dim) for digit in op.results)
        whole = Dim(len(self.dims)) if all_dims else Symbol(len(self.symbols))

        def shorten(expr: AffineExpr) -> AffineExpr | None:
            chain = []
            while isinstance(expr, Add):
                chain.append(expr.rhs)
                expr = expr.lhs
            if not chain or not set(terms) <= {*chain, expr}:
                return None
            chain.append(expr)
            for term in terms:
                chain.remove(term)
            return sum(reversed(chain), whole)

        results = [result.rebuild(shorten) for result in self.results]
        if results != self.results:
            self.results = results
            (self.dims if all_dims else self.symbols).append(op.operands[0])


def _feeds_itself(op: Op) -> bool:
    """Whether it uses a later op of its block, as any cycle in a graph region must somewhere."""
    producers = [value.producer for value in op.operands]
    return any(other and other.block is op.block and not other.is_before(op) for other in producers)


def compose(map: AffineMap, operands: Sequence[Value]) -> Applied:
    """The same results, simplified, from operands that no `affine.apply` computes."""
    map, operands = canonicalize_operands(*_Composition(map, operands).run())
    if _is_nonlinear_in_dims(map):  # The parser would refuse it, but a product of symbols is allowed.
        symbols = [Symbol(position) for position in range(len(operands))]
        map = map.substitute(symbols[: map.dim_count], symbols[map.dim_count :], 0, len(operands))
        map, operands = canonicalize_operands(map, operands)
    return simplify_map(map), operands


def _is_nonlinear_in_dims(map: AffineMap) -> bool:
    parts = [part for expr in map.results if not expr.is_pure for part in expr.walk() if isinstance(part, Binary)]
    return any(
        part.rhs.dims and not isinstance(part, Add) and (part.lhs.dims or not isinstance(part, Mul)) for part in parts
    )


def _with_numbers_inlined(map: AffineMap | AffineExpr, operands: Sequence[Mixed]) -> Applied:
    if isinstance(map, AffineExpr):
        dim_count = max(map.dims, default=-1) + 1
        map = AffineMap(dim_count, [map], len(operands) - dim_count)
    inputs = Inputs()
    return inputs.applied(inputs.absorb(map, operands))


def _add_unless_folded(builder: Builder, op: MapOp) -> Mixed:
    folded = op.fold()
    if not isinstance(folded, (Value, IntegerAttr)):
        return builder.add(op)
    op.erase()
    return folded if isinstance(folded, Value) else folded.value


def _compose_each(map: AffineMap, operands: Sequence[Value]) -> Applied:
    inputs = Inputs()
    composed = [canonicalize_operands(*compose(map.with_results([expr]), operands)) for expr in map.results]
    return canonicalize_operands(*inputs.applied([inputs.absorb(*applied)[0] for applied in composed]))


def _description(item: Mixed, values: dict[Value, int]) -> Hashable:
    """All that composing can tell about an operand. `values` numbers the values behind it."""
    if isinstance(item, int):
        return item
    if item in values:
        return (values[item],)
    values[item], op = len(values), item.producer
    if (number := constant_int(item)) is not None:
        return "constant", number
    if op is None or not isinstance(op, Apply) or _feeds_itself(op):
        inner: Hashable = op if op and splits_into_digits(op) else None
    else:
        inner = op.map, *[_description(value, values) for value in op.operands]
    is_symbol = is_valid_symbol(item)
    return inner, is_symbol, is_symbol or is_valid_dim(item)


_compositions: dict[Hashable, tuple[AffineMap, list[int]]] = {}
"""Tiling composes the same few maps on alike operands thousands of times."""


def _composed(kind: type[AMapOp], map: AffineMap | AffineExpr, operands: Sequence[Mixed]) -> AMapOp:
    values: dict[Value, int] = {}
    key = kind.name, map, *[_description(item, values) for item in operands]
    known = _compositions.get(key)
    if known is None:
        composed, inputs = (compose if kind is Apply else _compose_each)(*_with_numbers_inlined(map, operands))
        if any(value.producer and splits_into_digits(value.producer) for value in values):
            return kind.build(composed, inputs)
        known = _compositions[key] = composed, [values[value] for value in inputs]
    numbered = list(values)
    return kind.build(known[0], [numbered[at] for at in known[1]])


def build_composed_apply(map: AffineMap | AffineExpr, operands: Sequence[Mixed]) -> Apply:
    """A detached `affine.apply` in composed form, even if it would fold."""
    return _composed(Apply, map, operands)


def composed_apply(builder: Builder, map: AffineMap | AffineExpr, operands: Sequence[Mixed]) -> Mixed:
    """The map's one result: a number, an existing value or a new `affine.apply`."""
    return _add_unless_folded(builder, _composed(Apply, map, operands))


def composed_min(builder: Builder, map: AffineMap, operands: Sequence[Mixed]) -> Mixed:
    return _add_unless_folded(builder, _composed(Min, map, operands))


def composed_max(builder: Builder, map: AffineMap, operands: Sequence[Mixed]) -> Mixed:
    return _add_unless_folded(builder, _composed(Max, map, operands))
