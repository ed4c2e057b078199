"""Affine maps and integer sets. Both are attributes as they stand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from pyopt.ir.affine_expr import AffineExpr, Const, Dim, Symbol, as_expr
from pyopt.ir.interned import Attribute, Speller


def _spell_inputs(dim_count: int, symbol_count: int) -> str:
    dims = ", ".join([f"d{position}" for position in range(dim_count)])
    symbols = ", ".join([f"s{position}" for position in range(symbol_count)])
    return f"({dims})[{symbols}]" if symbols else f"({dims})"


class AffineMap(Attribute):
    """From dimensions and symbols to a list of affine expressions."""

    __match_args__ = ("dim_count", "results", "symbol_count")
    alias = "map"
    dim_count: int
    results: tuple[AffineExpr, ...]
    symbol_count: int

    def __new__(cls, dim_count: int, results: Iterable[AffineExpr | int], symbol_count: int = 0) -> AffineMap:
        return cls.intern(dim_count, tuple(map(as_expr, results)), symbol_count)

    @staticmethod
    def identity(rank: int) -> AffineMap:
        return _projection(rank, tuple(range(rank)))

    @staticmethod
    def projection(dim_count: int, dims: Iterable[int]) -> AffineMap:
        """The map whose results are these dims, in this order."""
        return _projection(dim_count, tuple(dims))

    @cached_property
    def result_dims(self) -> tuple[int | None, ...]:
        """For each result, the dim that it is, or None if it is anything else."""
        return tuple([expr.position if isinstance(expr, Dim) else None for expr in self.results])

    @cached_property
    def bare_dims(self) -> tuple[int, ...]:
        """The results that are plain dims; for a projected permutation, all of them."""
        return tuple([dim for dim in self.result_dims if dim is not None])

    @cached_property
    def used_dims(self) -> frozenset[int]:
        return frozenset([dim for expr in self.results for dim in expr.dims])

    @cached_property
    def is_identity(self) -> bool:
        return self.result_dims == tuple(range(self.dim_count))

    @cached_property
    def is_projected_permutation(self) -> bool:
        return not self.symbol_count and len(set(self.bare_dims)) == len(self.results)

    @cached_property
    def is_permutation(self) -> bool:
        return self.is_projected_permutation and len(self.results) == self.dim_count

    @cached_property
    def inverse(self) -> AffineMap | None:
        """Reads each dim from the first result that is that dim; None if some dim has none."""
        if len(set(self.bare_dims)) < self.dim_count:
            return None
        return AffineMap.projection(len(self.results), map(self.result_dims.index, range(self.dim_count)))

    def compose(self, inner: AffineMap) -> AffineMap:
        """x -> self(inner(x)). The symbols of `inner` follow this map's."""
        return _compose(self, inner)

    def with_results(self, results: Iterable[AffineExpr | int]) -> AffineMap:
        return AffineMap(self.dim_count, results, self.symbol_count)

    def substitute(
        self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr], dim_count: int, symbol_count: int = 0
    ) -> AffineMap:
        return AffineMap(dim_count, [expr.substitute(dims, symbols) for expr in self.results], symbol_count)

    def evaluate(self, inputs: Sequence[int]) -> list[int] | None:
        """The results for these dims and then symbols; None on overflow or a bad divisor."""
        constants = [Const(value) for value in inputs]
        results = self.substitute(constants[: self.dim_count], constants[self.dim_count :], 0).results
        values = [expr.value for expr in results if isinstance(expr, Const)]
        return values if len(values) == len(results) else None

    def spell(self, speller: Speller) -> str:
        results = ", ".join([expr.spell(speller) for expr in self.results])
        return f"affine_map<{_spell_inputs(self.dim_count, self.symbol_count)} -> ({results})>"


@cache
def _projection(dim_count: int, dims: tuple[int, ...]) -> AffineMap:
    return AffineMap(dim_count, map(Dim, dims))


@cache
def _compose(outer: AffineMap, inner: AffineMap) -> AffineMap:
    symbol_count = outer.symbol_count + inner.symbol_count
    shifted = [Symbol(position) for position in range(outer.symbol_count, symbol_count)]
    dims = [expr.substitute((), shifted) for expr in inner.results]
    return outer.substitute(dims, (), inner.dim_count, symbol_count)


class IntegerSet(Attribute):
    """The points where each result of `constraints` is zero (if its flag is set) or at least zero."""

    __match_args__ = ("constraints", "equalities")
    alias = "set"
    constraints: AffineMap
    equalities: tuple[bool, ...]

    def __new__(cls, constraints: AffineMap, equalities: Iterable[bool]) -> IntegerSet:
        return cls.intern(constraints, tuple(equalities))

    def spell(self, speller: Speller) -> str:
        pairs = zip(self.constraints.results, self.equalities, strict=True)
        rows = ", ".join([f"{expr.spell(speller)} {'==' if equal else '>='} 0" for expr, equal in pairs])
        return f"affine_set<{_spell_inputs(self.constraints.dim_count, self.constraints.symbol_count)} : ({rows})>"
