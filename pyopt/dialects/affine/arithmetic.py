"""`affine.apply`, `affine.min` and `affine.max`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from pyopt.dialects.affine.spelling import GRAMMAR, DimsAndSymbols, spell_operands
from pyopt.dialects.affine.validity import is_index_arithmetic, is_valid_dim, is_valid_symbol, scope_of
from pyopt.ir import field
from pyopt.ir.affine_expr import AffineExpr, Binary, CeilDiv, Const, Dim, FloorDiv, Mod, Variable
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import POISON, Attribute, Attributes, IntegerAttr
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import IN_PLACE, Folded, Op, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, merged
from pyopt.syntax.printer import Printer

if TYPE_CHECKING:
    AMapOp = TypeVar("AMapOp", bound="MapOp")


def fold_results(map: AffineMap, operands: Sequence[Value]) -> list[AffineExpr]:
    """The map's results, with a constant for each that reads only constant operands."""
    numbers = [constant_int(value) for value in operands]
    constants = [Const(number or 0) for number in numbers]
    count = map.dim_count

    def fold(expr: AffineExpr) -> AffineExpr:
        if any(numbers[dim] is None for dim in expr.dims) or any(numbers[count + at] is None for at in expr.symbols):
            return expr
        folded = expr.substitute(constants[:count], constants[count:])
        return folded if isinstance(folded, Const) else expr

    return [fold(expr) for expr in map.results]


def divides_safely(map: AffineMap, operands: Sequence[Value]) -> bool:
    """Whether every divisor and modulus is a positive constant."""
    parts = [part for expr in map.results for part in expr.walk()]
    divisors = [part.rhs for part in parts if isinstance(part, (FloorDiv, CeilDiv, Mod))]
    folded = fold_results(map.with_results(divisors), operands)
    return all(isinstance(divisor, Const) and divisor.value > 0 for divisor in folded)


class MapOp(CustomOp):
    """One index computed from a map's results."""

    traits = Trait.PURE
    syntax = GRAMMAR.rule("apply_op")
    map_operands = field.operands(AN_INDEX)
    outcome = field.result(AN_INDEX)
    map = field.attribute(AffineMap, description="AffineMap attribute")

    @classmethod
    def build(cls: type[AMapOp], map: AffineMap, operands: Sequence[Value]) -> AMapOp:
        return cls(operands, [INDEX], {"map": map})

    @classmethod
    def read(cls, p: Parser, map: Attribute, operands: DimsAndSymbols, attributes: Attributes | None) -> Op:
        dims, symbols = operands
        if not isinstance(map, AffineMap):
            raise p.op_error("invalid kind of attribute specified")
        if cls is Apply and (len(dims), len(symbols)) != (map.dim_count, map.symbol_count):
            raise p.op_error("dimension or symbol index mismatch")
        return p.create(cls, dims + symbols, [INDEX], merged(attributes, map=map))

    def write(self, p: Printer) -> str:
        return f" {p.attribute(self.map)}{spell_operands(p, self.map, self.operands)}{p.attributes(self, 'map')}"

    def operand_for(self, variable: Variable) -> Value:
        return self.operands[variable.position + (0 if isinstance(variable, Dim) else self.map.dim_count)]

    def is_speculatable(self) -> bool:
        return divides_safely(self.map, self.operands)


class Apply(MapOp, name="affine.apply"):
    def verify(self) -> None:
        if len(self.operands) != self.map.dim_count + self.map.symbol_count:
            raise self.error("operand count and affine map dimension and symbol count must match")
        if len(self.map.results) != 1:
            raise self.error("mapping must produce one value")
        scope = scope_of(self)
        for value in self.operands[self.map.dim_count :]:
            if not is_valid_symbol(value, scope) and is_valid_dim(value, scope):
                raise self.plain_error("dimensional operand cannot be used as a symbol")

    def fold(self) -> Folded:
        (expr,) = self.map.results
        if isinstance(expr, Variable):
            return self.operand_for(expr)
        (expr,) = fold_results(self.map, self.operands)
        if isinstance(expr, Const):
            return IntegerAttr(expr.value, INDEX)
        return POISON if self._divides_by_zero(expr) else None

    def _divides_by_zero(self, expr: AffineExpr) -> bool:
        for part in expr.walk():
            if isinstance(part, Binary) and part.keyword.isalpha():
                match fold_results(self.map.with_results([part.lhs, part.rhs]), self.operands):
                    case Const(), Const(divisor) if divisor == 0 or (divisor < 0 and isinstance(part, Mod)):
                        return True
        return False


class Extremum(MapOp):
    def choose(self, numbers: list[int]) -> int:
        raise NotImplementedError

    def verify(self) -> None:
        if len(self.operands) != self.map.dim_count + self.map.symbol_count:
            raise self.error("operand count and affine map dimension and symbol count must match")
        if not self.map.results:
            raise self.error("affine map expect at least one result")

    def fold(self) -> Folded:
        results = fold_results(self.map, self.operands)
        if results == [Dim(0)] and self.map.symbol_count == 1:  # Upstream leaves other lone operands to a pattern.
            return self.operands[0]
        numbers = [expr.value for expr in results if isinstance(expr, Const)]
        if len(numbers) == len(results):
            return IntegerAttr(self.choose(numbers), INDEX)
        if tuple(results) == self.map.results:
            return None
        self.set_attribute("map", self.map.with_results(results))
        return IN_PLACE


class Min(Extremum, name="affine.min"):
    def choose(self, numbers: list[int]) -> int:
        return min(numbers)


class Max(Extremum, name="affine.max"):
    def choose(self, numbers: list[int]) -> int:
        return max(numbers)


is_index_arithmetic.always(True, Apply)
