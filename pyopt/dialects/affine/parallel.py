"""`affine.parallel`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from pyopt.dialects.affine.composition import compose
from pyopt.dialects.affine.loops import LoopOrConditional, Yield
from pyopt.dialects.affine.operands import Applied, Inputs
from pyopt.dialects.affine.spelling import GRAMMAR, spell_inline
from pyopt.dialects.affine.validity import verify_operands
from pyopt.families.buffers import ATOMIC_KINDS
from pyopt.families.control import require_block
from pyopt.interfaces.loops import affine_counters
from pyopt.interfaces.memory import frees_allocas
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.affine_expr import AffineExpr, Const
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, IntegerAttr
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import IN_PLACE, Folded, Op, Region, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import I32, I64, INDEX, FloatType, IntegerType, RankedTensorType, Type
from pyopt.syntax.parser import Argument, Parser, Token, merged
from pyopt.syntax.printer import Printer

ParallelHead = tuple[list[Value], list[Type], Attributes]


def _numbers(items: Sequence[Attribute]) -> list[int]:
    return [item.value for item in items if isinstance(item, IntegerAttr)]


def _holds_numbers(array: ArrayAttr) -> bool:
    return all(isinstance(item, IntegerAttr) and item.type is I64 for item in array.items)


def _holds_kinds(array: ArrayAttr) -> bool:
    return _holds_numbers(array) and all(0 <= kind < len(ATOMIC_KINDS) for kind in _numbers(array.items))


def _can_reduce(kind: str, type: Type) -> bool:
    if kind in ("addf", "mulf", "maximumf", "minimumf"):
        return isinstance(type, FloatType)
    if kind in ("maxs", "mins", "maxu", "minu"):
        return isinstance(type, IntegerType) and type.signedness == kind[-1]
    return kind == "assign" or (kind in ("addi", "muli", "andi", "ori") and isinstance(type, IntegerType))


def _joined(groups: Sequence[Applied]) -> tuple[AffineMap, list[Value], DenseElements]:
    """One map for all the groups, its operands, and the size of each group."""
    inputs = Inputs()
    dims: dict[Value, AffineExpr] = {}
    symbols: dict[Value, AffineExpr] = {}
    exprs = []
    for map, operands in groups:
        own_dims, own_symbols = operands[: map.dim_count], operands[map.dim_count :]
        dims |= {value: inputs.dim(value) for value in own_dims if value not in dims}
        symbols |= {value: inputs.symbol(value) for value in own_symbols if value not in symbols}
        renamed = [dims[value] for value in own_dims], [symbols[value] for value in own_symbols]
        exprs += [expr.substitute(*renamed) for expr in map.results]
    sizes = DenseElements.from_bits(RankedTensorType([len(groups)], I32), [len(map.results) for map, _ in groups])
    return *inputs.applied(exprs), sizes


@GRAMMAR.action
def parallel_head(
    p: Parser,
    variables: list[Token],
    lower_groups: list[Applied],
    upper_groups: list[Applied],
    steps: Applied | None,
    reductions: list[str] | None,
    types: list[Type] | None,
) -> ParallelHead:
    exprs = steps[0].results if steps else [Const(1)] * len(variables)
    numbers = [IntegerAttr(expr.value) for expr in exprs if isinstance(expr, Const)]
    if len(numbers) != len(exprs):
        raise p.op_error("steps must be constant integers")
    for kind in reductions or ():
        if kind not in ATOMIC_KINDS:
            raise p.op_error(f'invalid reduction value: "{kind}"')
    (lower_map, lower, lower_sizes), (upper_map, upper, upper_sizes) = _joined(lower_groups), _joined(upper_groups)
    attributes: Attributes = {
        "lowerBoundsMap": lower_map,
        "lowerBoundsGroups": lower_sizes,
        "upperBoundsMap": upper_map,
        "upperBoundsGroups": upper_sizes,
        "steps": ArrayAttr(numbers),
        "reductions": ArrayAttr([IntegerAttr(ATOMIC_KINDS.index(kind)) for kind in reductions or ()]),
    }
    p.enter([Argument(name, INDEX) for name in variables])
    return lower + upper, types or [], attributes


def _groups_field(name: str) -> DenseElements:
    description = "32-bit signless integer elements attribute"
    return field.attribute(DenseElements, name, where=lambda sizes: sizes.type.element is I32, description=description)


class Parallel(LoopOrConditional, name="affine.parallel"):
    """Each bound is a group of its map's results: their maximum below, their minimum above."""

    region_count = 1
    syntax = GRAMMAR.rule("parallel_op")
    map_operands = field.operands(AN_INDEX)
    reductions = field.attribute(ArrayAttr, where=_holds_kinds, description="Reduction ops")
    lower_map = field.attribute(AffineMap, "lowerBoundsMap", description="AffineMap attribute")
    upper_map = field.attribute(AffineMap, "upperBoundsMap", description="AffineMap attribute")
    lower_groups, upper_groups = _groups_field("lowerBoundsGroups"), _groups_field("upperBoundsGroups")
    steps = field.attribute(ArrayAttr, where=_holds_numbers, description="64-bit integer array attribute")

    def bounds(self) -> tuple[Applied, Applied]:
        count = self.lower_map.dim_count + self.lower_map.symbol_count
        return (self.lower_map, self.operands[:count]), (self.upper_map, self.operands[count:])

    @property
    def kinds(self) -> list[str]:
        return [ATOMIC_KINDS[kind] for kind in _numbers(self.reductions.items)]

    @classmethod
    def read(cls, p: Parser, head: ParallelHead, body: Region, attributes: Attributes | None) -> Op:
        operands, types, inherent = head
        return p.create(cls, operands, types, merged(attributes, **inherent), [p.terminated(body, Yield)])

    def write(self, p: Printer) -> str:
        lower, upper = self.bounds()
        head = f" ({p.values(self.body.arguments)}) = ({_spell_groups(p, *lower, self.lower_groups, 'max')})"
        head += f" to ({_spell_groups(p, *upper, self.upper_groups, 'min')})"
        steps = _numbers(self.steps.items)
        if any(step != 1 for step in steps):
            head += f" step ({', '.join(map(str, steps))})"
        if self.results:
            kinds = ", ".join([f'"{kind}"' for kind in self.kinds])
            head += f" reduce ({kinds}) -> ({p.types_of(self.results)})"
        return f"{head} {self.spell_region(p)}{p.attributes(self, *self.inherent)}"

    def verify(self) -> None:
        require_block(self, 0, "region")
        counts = len(self.body.arguments), self.lower_groups.count, self.upper_groups.count, len(self.steps.items)
        if len(set(counts)) > 1:
            raise self.error(
                "the number of region arguments ({}) and the number of map groups for lower ({}) and upper bound ({}), "
                "and the number of steps ({}) must all match".format(*counts)
            )
        sides = zip(("lower", "upper"), self.bounds(), (self.lower_groups, self.upper_groups), strict=True)
        for side, (map, operands), groups in sides:
            sizes = _numbers(groups.elements())
            if any(size < 1 for size in sizes):
                raise self.error(f"expected {side} bound map to have at least one result")
            if sum(sizes) != len(map.results):
                raise self.error(f"expected {side} bounds map to have {sum(sizes)} results")
            if len(operands) != map.dim_count + map.symbol_count:
                raise self.error(f"expected as many {side} bound operands as its map has inputs")
            verify_operands(self, map, operands)
        if len(self.kinds) != len(self.results):
            raise self.error("a reduction must be specified for each output")
        if not all(_can_reduce(*pair) for pair in zip(self.kinds, self.result_types, strict=True)):
            raise self.error("result type cannot match reduction attribute")

    def fold(self) -> Folded:
        lower, upper = [compose(*bound) for bound in self.bounds()]
        if (lower, upper) == self.bounds():
            return None
        self.set_operands(lower[1] + upper[1])
        self.attributes = merged(self.attributes, lowerBoundsMap=lower[0], upperBoundsMap=upper[0])
        return IN_PLACE


def _spell_groups(p: Printer, map: AffineMap, operands: Sequence[Value], groups: DenseElements, keyword: str) -> str:
    exprs, spelled = iter(map.results), []
    for size in _numbers(groups.elements()):
        text = spell_inline(p, islice(exprs, size), map.dim_count, operands)
        spelled.append(text if size == 1 else f"{keyword}({text})")
    return ", ".join(spelled)


affine_counters.of(Parallel)(lambda op: op.body.arguments)
frees_allocas.always(True, Parallel)
size_operands.of(Parallel)(index_operands)
