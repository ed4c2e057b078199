"""What `expand_shape` and `collapse_shape` are, on tensors and memrefs alike."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from pyopt import registry
from pyopt.families.reassociation import Groups, GroupsLike, collapsed_shape, follows_from_product, split_by_group
from pyopt.families.shaped import GRAMMAR, sizes_of
from pyopt.interfaces.memory import viewed
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, DenseArray, IntegerAttr
from pyopt.ir.core import Block, Folded, Op, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.locations import SourceLocation
from pyopt.ir.mixed import Mixed, merge_mixed, split_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, I64, Type
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

if TYPE_CHECKING:
    AnExpand = TypeVar("AnExpand", bound="Expand")
    ACollapse = TypeVar("ACollapse", bound="Collapse")


def groups_attribute(groups: GroupsLike) -> ArrayAttr:
    return _write_groups(tuple(map(tuple, groups)))


@cache
def _write_groups(groups: Groups) -> ArrayAttr:
    return ArrayAttr([ArrayAttr([IntegerAttr(axis) for axis in group]) for group in groups])


@cache
def _read_groups(array: Attribute) -> Groups | None:
    if not isinstance(array, ArrayAttr):
        return None
    groups = []
    for group in array.items:
        if not isinstance(group, ArrayAttr):
            return None
        axes = tuple([item.value for item in group.items if isinstance(item, IntegerAttr) and item.type is I64])
        if len(axes) != len(group.items):
            return None
        groups.append(axes)
    return tuple(groups)


@cache
def _misfit(groups: Groups, expanded: Type, collapsed: Type) -> str | None:
    """Why the groups do not lead from the one shape to the other, if they do not."""
    if not (expanded.has_rank and collapsed.has_rank):
        return "expected a ranked source and result"
    if expanded.rank < collapsed.rank:
        return (
            f"expected the expanded type, '{expanded}' to have a higher (or same) rank "
            f"than the collapsed type, '{collapsed}'."
        )
    if collapsed.rank != len(groups):
        return f"expected collapsed rank ({collapsed.rank}) to equal the number of reassociation maps ({len(groups)})."
    covered = max([axis for group in groups for axis in group], default=0) + 1
    if groups and covered != expanded.rank:
        return (
            "expected reassociation map #0 to have size equal to the expanded rank "
            f"({expanded.rank}), but it is  {covered}."
        )
    start = 0
    for position, group in enumerate(groups):
        if not group or group != tuple(range(start, start + len(group))):
            return f"expected reassociation map #{position} to be valid and contiguous."
        start += len(group)
    for axis, size in enumerate(collapsed_shape(expanded.shape, groups)):
        if size != collapsed.shape[axis]:
            dynamic = "dynamic since one or more of the corresponding dimensions in the expanded type is dynamic"
            wanted = dynamic if size == DYNAMIC else f"static value of {size}"
            return f"expected dimension {axis} of collapsed type to be {wanted}"
    return None


class Regroup(CustomOp):
    """The same elements in the same order, under a shape whose axes are split or merged."""

    traits = Trait.PURE | Trait.SPECULATABLE_IF_STATIC
    src = field.operand()
    reassociation = field.attribute(
        ArrayAttr,
        where=lambda array: _read_groups(array) is not None,
        description="Array of 64-bit integer array attributes",
    )

    @property
    def groups(self) -> Groups:
        return _read_groups(self.reassociation) or ()

    @property
    def expanded_type(self) -> Type:
        return self.result.type if isinstance(self, Expand) else self.src.type

    @property
    def collapsed_type(self) -> Type:
        return self.src.type if isinstance(self, Expand) else self.result.type

    def verify_types(self) -> None:
        if message := _misfit(self.groups, self.expanded_type, self.collapsed_type):
            raise self.error(message)

    def fold(self) -> Folded:
        """Fold a reshape that changes nothing, reshapes a constant, or undoes its producer."""
        src, type = self.src, self.result.type
        if src.type is type:
            return src
        data = src.constant
        if isinstance(data, DenseElements) and type.is_static and data.count == math.prod(type.shape):
            return data.reshaped(type)
        inverse = src.producer
        if not isinstance(inverse, Regroup) or isinstance(inverse, Expand) == isinstance(self, Expand):
            return None
        if inverse.src.type is not type:
            return None
        if follows_from_product(type.shape):
            return inverse.src
        if inverse.groups != self.groups:
            return None
        # An expansion may split a dynamic axis in another way than it was merged.
        if isinstance(self, Collapse) or all(map(follows_from_product, split_by_group(type.shape, self.groups))):
            return inverse.src
        return None


class Collapse(Regroup):
    syntax = GRAMMAR.rule("collapse_op")
    format = "$src $reassociation $attributes : $type(src) into $type(results)"

    @classmethod
    def build(cls: type[ACollapse], source: Value, groups: GroupsLike, type: Type | None = None) -> ACollapse:
        type = type or cls.infer_type(source.type, groups)
        return cls([source], [type], {"reassociation": groups_attribute(groups)})

    @staticmethod
    def infer_type(source: Type, groups: GroupsLike) -> Type:
        raise NotImplementedError


class Expand(Regroup):
    syntax = GRAMMAR.rule("expand_op")
    src, output_shape = field.operand(), field.operands()
    static_output_shape = field.integers()

    @classmethod
    def build(
        cls: type[AnExpand], source: Value, groups: GroupsLike, type: Type, output_sizes: Sequence[Mixed]
    ) -> AnExpand:
        static, dynamic = split_mixed(output_sizes)
        attributes = {"reassociation": groups_attribute(groups), "static_output_shape": DenseArray(static)}
        return cls([source, *dynamic], [type], attributes)

    @classmethod
    def infer_sizes(cls, builder: Builder, source: Value, groups: GroupsLike, type: Type) -> list[Mixed]:
        """Divide each dynamic size of the source by the static sizes that it splits into; see `sizes_follow`."""
        totals = sizes_of(builder, source)
        sizes: list[Mixed] = [1 if size == DYNAMIC else size for size in type.shape]
        for total, group, parts in zip(totals, groups, split_by_group(type.shape, groups), strict=True):
            if DYNAMIC in parts:
                divisor = builder.index(math.prod([part for part in parts if part != DYNAMIC]))
                quotient = registry.op_class("arith.divsi")([builder.index(total), divisor], [divisor.type])
                sizes[group[parts.index(DYNAMIC)]] = builder.add_folded(quotient)
        return sizes

    @staticmethod
    def sizes_follow(groups: GroupsLike, type: Type) -> bool:
        """Whether the source's sizes tell all those of the expanded type."""
        return all(map(follows_from_product, split_by_group(type.shape, groups)))

    @property
    def mixed_output_shape(self) -> list[Mixed]:
        return merge_mixed(self.static_output_shape, self.output_shape)

    @classmethod
    def read(
        cls,
        p: Parser,
        source: Token,
        groups: Attribute,
        sizes: list[Token | int] | None,
        attributes: Attributes | None,
        source_type: Type,
        type: Type,
    ) -> Op:
        src = p.resolve(source, source_type)
        mixed = cls._omitted_sizes(p, src, groups, type) if sizes is None else p.resolve_mixed(sizes)
        static, dynamic = split_mixed(mixed)
        attributes = merged(attributes, reassociation=groups, static_output_shape=DenseArray(static))
        return p.create(cls, [src, *dynamic], [type], attributes)

    @classmethod
    def omitted_attributes(cls, result_types: Sequence[Type]) -> Attributes:
        is_static = len(result_types) == 1 and result_types[0].is_static
        return {"static_output_shape": DenseArray(result_types[0].shape)} if is_static else {}

    @classmethod
    def _omitted_sizes(cls, p: Parser, source: Value, reassociation: Attribute, type: Type) -> Sequence[Mixed]:
        """The ops that compute dynamic sizes go before the op being read."""
        if type.is_static:
            return type.shape
        groups = _read_groups(reassociation)
        if groups is None:
            raise p.op_error("expected an array of integer arrays as the reassociation")
        if message := _misfit(groups, type, source.type):
            raise p.op_error(message)
        if not cls.sizes_follow(groups, type):
            raise p.op_error("expected 'output_shape', since the result's sizes do not follow from the source's")
        p.scope.block = p.scope.block or p.scope.region.insert(Block())
        return cls.infer_sizes(Builder(p.scope.block, SourceLocation(p.source, p.start)), source, groups, type)

    def write(self, p: Printer) -> str:
        if p.options.syntax != "llvm-18":
            sizes = f" output_shape {p.mixed(self.mixed_output_shape)}"
        elif self.sizes_follow(self.groups, self.result.type):
            sizes = ""
        else:
            raise self.error("cannot be printed in LLVM 18 syntax: its sizes do not follow from the source's")
        head = f" {p.value(self.src)} {p.attribute(self.reassociation)}{sizes}{p.attributes(self, *self.inherent)}"
        return f"{head} : {p.type(self.src.type)} into {p.type(self.result.type)}"

    def verify_types(self) -> None:
        static, rank = self.static_output_shape, self.result.type.rank
        if len(static) != rank:
            raise self.error(
                f"expected number of static shape dims to be equal to the output rank ({rank}) "
                f"but found {len(static)} inputs instead"
            )
        if static.count(DYNAMIC) != len(self.output_shape):
            raise self.error(
                "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has "
                f"{static.count(DYNAMIC)} dynamic dims while output_shape has {len(self.output_shape)} values"
            )
        super().verify_types()


size_operands.of(Expand)(index_operands)
viewed.of(Regroup)(lambda op: op.operands[0])
