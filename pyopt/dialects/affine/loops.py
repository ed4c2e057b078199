"""`affine.for`, `affine.if` and their terminator."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from pyopt.dialects.affine.arithmetic import Apply, fold_results
from pyopt.dialects.affine.composition import compose
from pyopt.dialects.affine.operands import Applied, canonicalize_operands
from pyopt.dialects.affine.ranges import Ranges, constant_bound
from pyopt.dialects.affine.spelling import GRAMMAR, DimsAndSymbols, matched, spell_operands
from pyopt.dialects.affine.validity import verify_operands
from pyopt.families.control import Assignments, ControlTransfer, HoldsRegions, bind, require_block, spell_assignments
from pyopt.interfaces.loops import affine_counters
from pyopt.interfaces.memory import frees_allocas
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.affine_expr import Const, Symbol
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import Attribute, Attributes, IntegerAttr
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import IN_PLACE, Folded, Op, Region, Value
from pyopt.ir.locations import Location
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, Type
from pyopt.support.integers import ceil_div
from pyopt.syntax.forms import Terminator
from pyopt.syntax.parser import Argument, Parser, Token, merged
from pyopt.syntax.printer import Printer

_ONE_SYMBOL = AffineMap(0, [Symbol(0)], 1)
ForHead = tuple[Applied, Applied, int, list[Value]]


class Yield(Terminator, name="affine.yield"):
    def verify(self) -> None:
        parent = self.parent
        if not isinstance(parent, LoopOrConditional):
            raise self.error("only terminates affine.if/for/parallel regions")
        if len(parent.results) != len(self.operands):
            raise self.error("parent of yield must have same number of results as the yield operands")
        if parent.result_types != self.operand_types:
            raise self.error("types mismatch between yield op and its parent")


class LoopOrConditional(HoldsRegions):
    def spell_region(self, p: Printer, index: int = 0) -> str:
        return p.region(self.regions[index], arguments=False, terminator=bool(self.results))

    def verify_regions(self) -> None:
        self.require_terminators(Yield)

    def is_speculatable(self) -> bool:
        """A bound or a condition may divide, but a pure one only by constants."""
        held = self.attributes.values()
        exprs = [expr for map in held if isinstance(map, AffineMap) for expr in map.results]
        exprs += [expr for set in held if isinstance(set, IntegerSet) for expr in set.constraints.results]
        return all(expr.is_pure for expr in exprs) and self.is_body_speculatable()


@GRAMMAR.action
def value_bound(p: Parser, value: Token) -> Applied:
    return _ONE_SYMBOL, [p.resolve(value, INDEX)]


@GRAMMAR.action
def number_bound(p: Parser, number: int) -> Applied:
    return AffineMap(0, [number]), []


@GRAMMAR.action
def map_bound(p: Parser, map: Attribute, operands: DimsAndSymbols) -> Applied:
    if not isinstance(map, AffineMap):
        raise p.op_error("expected valid affine map representation for loop bounds")
    return map, matched(p, map, operands, "affine map")


@GRAMMAR.action
def for_head(
    p: Parser,
    variable: Token,
    location: Location | Token | None,
    has_max: object,
    lower: Applied,
    has_min: object,
    upper: Applied,
    step: int | None,
    assignments: Assignments,
    types: list[Type] | None,
) -> ForHead:
    for side, keyword, written, (map, _) in ("lower", "max", has_max, lower), ("upper", "min", has_min, upper):
        if len(map.results) > 1 and not written:
            raise p.op_error(f"{side} loop bound affine map with multiple results requires '{keyword}' prefix")
    if step is not None and step < 0:
        raise p.op_error("expected step to be representable as a positive signed integer")
    if len(assignments or ()) != len(types or ()):
        raise p.op_error("mismatch between the number of loop-carried values and results")
    inits = bind(p, assignments, types or (), Argument(variable, INDEX, location))
    return lower, upper, 1 if step is None else step, inits


def _spell_bound(p: Printer, map: AffineMap, operands: Sequence[Value], keyword: str) -> str:
    if map is _ONE_SYMBOL:
        return p.value(operands[0])
    if not operands and constant_bound(map) is not None:
        return str(constant_bound(map))
    return f"{f'{keyword} ' if len(map.results) > 1 else ''}{p.attribute(map)}{spell_operands(p, map, operands)}"


def _folded_bound(map: AffineMap, operands: list[Value], choose: Callable[[Iterable[int]], int]) -> Applied:
    numbers = [expr.value for expr in fold_results(map, operands) if isinstance(expr, Const)]
    return (AffineMap(0, [choose(numbers)]), []) if len(numbers) == len(map.results) else (map, operands)


class For(LoopOrConditional, name="affine.for"):
    region_count = 1
    syntax = GRAMMAR.rule("for_op")
    lower_operands, upper_operands, inits = field.operands(AN_INDEX), field.operands(AN_INDEX), field.operands()
    lower_map = field.attribute(AffineMap, "lowerBoundMap", description="AffineMap attribute")
    upper_map = field.attribute(AffineMap, "upperBoundMap", description="AffineMap attribute")
    step = field.attribute(IntegerAttr, where=lambda step: step.type is INDEX, description="index attribute")

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.body.arguments[1:]

    @classmethod
    def read(cls, p: Parser, head: ForHead, body: Region, attributes: Attributes | None) -> Op:
        (lower_map, lower), (upper_map, upper), step, inits = head
        attributes = merged(attributes, lowerBoundMap=lower_map, upperBoundMap=upper_map, step=IntegerAttr(step, INDEX))
        types = [value.type for value in inits]
        return p.create_grouped(cls, [lower, upper, inits], types, attributes, [p.terminated(body, Yield)])

    def write(self, p: Printer) -> str:
        head = f" {p.argument(self.body.arguments[0]).replace(': index', '', 1)}"
        head += f" = {_spell_bound(p, self.lower_map, self.lower_operands, 'max')}"
        head += f" to {_spell_bound(p, self.upper_map, self.upper_operands, 'min')}"
        if self.step.value != 1:
            head += f" step {self.step.value}"
        if self.inits:
            head += f"{spell_assignments(p, ' iter_args', self.iter_args, self.inits)} -> ({p.types_of(self.results)})"
        return f"{head} {self.spell_region(p)}{p.attributes(self, *self.inherent)}"

    def verify(self) -> None:
        require_block(self, 0, "region")

    def verify_regions(self) -> None:
        super().verify_regions()
        if self.body.argument_types[:1] != [INDEX]:
            raise self.error("expected body to have a single index argument for the induction variable")
        for side, map, operands in (
            ("lower", self.lower_map, self.lower_operands),
            ("upper", self.upper_map, self.upper_operands),
        ):
            if len(operands) != map.dim_count + map.symbol_count:
                raise self.error(f"expected as many {side} bound operands as its map has inputs")
            verify_operands(self, map, operands)
            if not map.results:
                raise self.error(f"expected {side} bound map to have at least one result")
        if [value.type for value in self.inits] != self.result_types:
            raise self.error("mismatch between the number of loop-carried values and results")
        if self.body.argument_types[1:] != self.result_types:
            raise self.error("mismatch between the number of basic block args and results")

    def trip_count(self) -> int | None:
        lower, upper = constant_bound(self.lower_map), constant_bound(self.upper_map)
        if lower is None or upper is None or self.step.value < 1:
            return None
        return max(0, ceil_div(upper - lower, self.step.value))

    def fold(self) -> Folded:
        changed = self._simplify_bounds()
        if self.results and self.trip_count() == 0:
            return self.inits
        return self._outcome_of_empty_body() or (IN_PLACE if changed else None)

    def _simplify_bounds(self) -> bool:
        old = (self.lower_map, self.lower_operands), (self.upper_map, self.upper_operands)
        (lower_map, lower), (upper_map, upper) = _folded_bound(*old[0], max), _folded_bound(*old[1], min)
        lower_map, lower = compose(lower_map, lower)
        lower_map = Ranges(lower_map, lower).without_redundant_results(sign=1)
        upper_map, upper = compose(Ranges(upper_map, upper).without_redundant_results(sign=-1), upper)
        maps = [map.with_results([expr for expr, _ in groupby(map.results)]) for map in (lower_map, upper_map)]
        if maps == [self.lower_map, self.upper_map]:
            return False
        # As upstream does, a bound whose map stays the same keeps its operands too.
        groups = [new if map is not was[0] else was[1] for map, new, was in zip(maps, (lower, upper), old, strict=True)]
        self.set_operand_groups([*groups, self.inits])
        self.attributes = merged(self.attributes, lowerBoundMap=maps[0], upperBoundMap=maps[1])
        return True

    def _outcome_of_empty_body(self) -> list[Value] | None:
        """A body that only yields gives what one pass through it gives, if more or fewer passes would agree."""
        yielded, count = self.body.terminator.operands, self.trip_count()
        if self.body.first is not self.body.last or self.body.arguments[0] in yielded:
            return None
        starts = dict(zip(self.iter_args, self.inits, strict=True))
        changing = [value for value, argument in zip(yielded, self.iter_args, strict=True) if value is not argument]
        if changing and (count is None or (count > 1 and any(value in starts for value in changing))):
            return None
        return [starts.get(value, value) for value in yielded]

    def is_speculatable(self) -> bool:
        """Only a step of 1 is sure to reach the upper bound."""
        return self.step.value == 1 and super().is_speculatable()


class If(LoopOrConditional, name="affine.if"):
    traits = HoldsRegions.traits | Trait.RUNS_REGIONS_ONCE
    region_count = 2
    syntax = GRAMMAR.rule("if_op")
    inputs = field.operands()
    condition = field.attribute(IntegerSet, description="IntegerSet attribute")

    @classmethod
    def read(
        cls,
        p: Parser,
        condition: Attribute,
        operands: DimsAndSymbols,
        types: list[Type] | None,
        then: Region,
        otherwise: Region | None,
        attributes: Attributes | None,
    ) -> Op:
        if not isinstance(condition, IntegerSet):
            raise p.op_error("invalid kind of attribute specified")
        values = matched(p, condition.constraints, operands, "integer set")
        regions = [p.terminated(then, Yield), p.terminated(otherwise, Yield) if otherwise else Region()]
        return p.create(cls, values, types or (), merged(attributes, condition=condition), regions)

    def write(self, p: Printer) -> str:
        text = f" {p.attribute(self.condition)}{spell_operands(p, self.condition.constraints, self.operands)}"
        text += f"{p.arrow(self.result_types)} {self.spell_region(p)}"
        if self.regions[1].blocks:
            text += f" else {self.spell_region(p, 1)}"
        return text + p.attributes(self, "condition")

    def verify(self) -> None:
        require_block(self, 0, "thenRegion")
        for index, region in enumerate(self.regions):
            if region.blocks and region.blocks[0].arguments:
                raise self.error(f"region #{index} should have no arguments")
        map = self.condition.constraints
        if len(self.operands) != map.dim_count + map.symbol_count:
            raise self.error("operand count and condition integer set dimension and symbol count must match")
        verify_operands(self, map, self.operands)
        if not self.regions[1].blocks:
            ControlTransfer(self, len(self.operands), self.results).verify(self)

    def fold(self) -> Folded:
        map, operands = self.condition.constraints, self.operands
        if any(isinstance(value.producer, Apply) for value in operands):
            map, operands = compose(map, operands)
        map, operands = canonicalize_operands(map, operands)
        if map is self.condition.constraints and operands == self.operands:
            return None
        self.set_operands(operands)
        self.set_attribute("condition", IntegerSet(map, self.condition.equalities))
        return IN_PLACE


affine_counters.of(For)(lambda op: op.body.arguments[:1])
frees_allocas.always(True, For)
size_operands.of(For)(index_operands)
