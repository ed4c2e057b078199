"""`transform.structured.match`: finds payload ops by name, interface, attributes and types."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.dialects import linalg
from pyopt.ir import field
from pyopt.ir.attributes import DenseArray, DictionaryAttr, StringAttr, TypeAttr
from pyopt.ir.core import Op
from pyopt.ir.types import I32
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, QueryOp, array_of
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, Results


def _is_tileable(op: Op) -> bool:
    from pyopt.transforms.tiling.interface import tileable

    return tileable.is_attached(op)


def _is_loop(op: Op) -> bool:
    from pyopt.analysis.loop_ranges import is_loop

    return is_loop(op)


_INTERFACES: dict[str, Callable[[Op], bool]] = {
    "LinalgOp": lambda op: isinstance(op, linalg.Structured),
    "TilingInterface": _is_tileable,
    "LoopLikeInterface": _is_loop,
}


class Match(QueryOp, name="transform.structured.match"):
    syntax = GRAMMAR.rule("match_op")
    format = (
        "{ ops{{$ops}}}{ interface{{$interface}}}{ attributes $op_attrs}{ filter_result_type = $filter_result_type}"
        "{ filter_operand_types = $filter_operand_types} in $target $attributes : $signature"
    )
    is_matcher = False
    target, matches = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    ops = field.optional(array_of(StringAttr, "string array attribute"))
    interface = field.optional(field.choice(list(_INTERFACES), type=I32, description="An interface to match"))
    op_attrs = field.optional_attribute(DictionaryAttr, description="dictionary of named attribute values")
    filter_result_type = field.optional_attribute(TypeAttr, description="any type attribute")
    filter_operand_types = field.optional(array_of(TypeAttr, "type array attribute"))

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        roots = state.ops(self.target)
        if len(roots) != 1:
            raise self.plain_error("requires exactly one target handle")
        found = roots[0].walk_post_order()
        if self.ops:
            names = set(self.ops.value)
            found = [op for op in found if op.name in names]
        if self.interface:
            found = list(filter(list(_INTERFACES.values())[self.interface.value], found))
        return [[op for op in found if self._has_attributes(op) and self._has_types(op)]]

    def _has_attributes(self, op: Op) -> bool:
        if not self.op_attrs:
            return True
        held = {name: declared.default for name, declared in op.inherent.items()}
        held |= {**op.implied_attributes(), **op.attributes}
        held["operandSegmentSizes"] = DenseArray(op.segments, I32) if op.has_segments else None
        return all(held.get(name) is value for name, value in self.op_attrs.items if name not in ("ops", "interface"))

    def _has_types(self, op: Op) -> bool:
        if self.filter_result_type and op.result_types != [self.filter_result_type.value]:
            return False
        if not self.filter_operand_types:
            return True
        wanted = self.filter_operand_types.value
        if len(wanted) not in (1, len(op.operands)):
            raise self.plain_error(
                "If filter_operand_types contains more than a type, then it must contain as much types as the number "
                "of operands in the target ops"
            )
        return op.operand_types == (wanted * len(op.operands) if len(wanted) == 1 else wanted)
