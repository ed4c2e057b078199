"""Actions for the rules of mlir.lark that read files, blocks and ops."""

from __future__ import annotations

from pyopt import registry
from pyopt.ir.attributes import Attribute, Attributes, DictionaryAttr, EnumAttr
from pyopt.ir.core import Block, Op, Region, UnregisteredOp
from pyopt.ir.interned import Interned
from pyopt.ir.locations import Location, SourceLocation
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.support.suggestions import did_you_mean
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import CORE, word
from pyopt.syntax.limits import MAX_EXPANSION, MAX_NESTING
from pyopt.syntax.parser import Argument, Parser, Token
from pyopt.syntax.retired import renaming

action = CORE.action
_NO_FASTMATH = EnumAttr("arith.fastmath", "none")
"""What later releases print on the ops that have gained the flags. It says nothing, on any op."""
_SEGMENT_SIZES = "operandSegmentSizes", "operand_segment_sizes"


@action
def skip(p: Parser, *children: object) -> None:
    """The parts have already had their effect."""


@action
def define_alias(p: Parser, _: None, name: Token, value: Interned) -> None:
    if word(name) in p.aliases:
        kind = "type" if isinstance(value, Type) else "attribute"
        raise p.error(f"redefinition of {kind} alias id '{word(name)[1:]}'", name)
    depth, size = p.extents[value]
    if depth > MAX_NESTING:
        raise p.error(
            f"with its aliases spelled out, '{word(name)}' nests deeper than the limit of {MAX_NESTING}", name
        )
    if size > MAX_EXPANSION:
        raise p.error(f"with its aliases spelled out, '{word(name)}' is over the limit of {MAX_EXPANSION} bytes", name)
    p.aliases[word(name)] = value


def _append(p: Parser, op: Op, location: Location | Token | None) -> None:
    scope = p.scope
    if scope.block is None:
        scope.block = scope.region.insert(Block())
    scope.block.insert(op)
    if location is not None:
        assert isinstance(op.location, SourceLocation)
        op.location = p.locate(op.location.offset, location)


@action
def single_result_statement(p: Parser, _: None, name: Token, op: Op, location: Location | Token | None) -> None:
    if len(op.results) != 1:
        return statement(p, None, [(name, None)], op, location)
    p.define(p.new_name(name), op.results[0], name)
    return _append(p, op, location)


@action
def result_group(p: Parser, name: Token, size: int | None) -> tuple[Token, int | None]:
    return name, size


@action
def statement(
    p: Parser, _: None, groups: list[tuple[Token, int | None]] | None, op: Op, location: Location | Token | None
) -> None:
    if groups:
        sizes = [1 if size is None else size for _, size in groups]
        if min(sizes) < 1:
            raise p.error("expected named operation to have at least 1 result", groups[0][0])
        if not op.results:
            raise p.error("cannot name an operation with no results", groups[0][0])
        if sum(sizes) != len(op.results):
            message = f"operation defines {len(op.results)} results but was provided {sum(sizes)} to bind"
            raise p.error(message, groups[0][0])
        results = iter(op.results)
        for (name, _size), size in zip(groups, sizes, strict=True):
            for number in range(size):
                p.define(p.new_name(name) + (f"#{number}" if number else ""), next(results), name)
    _append(p, op, location)


@action
def label(p: Parser, _: None, name: Token, arguments: list[Argument] | None) -> None:
    scope = p.scope
    if scope.block is not None and scope.block.first is None and not scope.blocks:
        raise p.error("invalid block name in region with named arguments", name)
    if word(name) not in scope.blocks:
        scope.blocks[word(name)] = Block()
    elif scope.undefined_blocks.pop(word(name), None) is None:
        raise p.error(f"redefinition of block '{word(name)}'", name)
    scope.block = scope.region.insert(scope.blocks[word(name)])
    scope.block.name = word(name)[1:] if p.keep_names else None
    p.add_arguments(scope.block, arguments or ())


@action
def generic_op(
    p: Parser,
    name: str,
    operands: list[Token],
    successors: list[Block] | None,
    properties: Attribute | None,
    regions: list[Region] | None,
    attributes: Attributes | None,
    type: Type,
) -> Op:
    kind = registry.find_op(name) or unknown_op(p, name)
    signature = p.function_type(type)
    if len(operands) != len(signature.inputs):
        plural = "s" if len(operands) != 1 else ""
        raise p.error(f"expected {len(operands)} operand type{plural} but had {len(signature.inputs)}")
    inherent: Attributes = {}
    if properties is not None and issubclass(kind, UnregisteredOp):
        inherent = {UnregisteredOp.PROPERTIES: properties}
    elif properties is not None:
        inherent = _properties(p, kind, properties)
    attributes = {**(attributes or {}), **inherent}
    if issubclass(kind, CustomOp):
        attributes = {**kind.omitted_attributes(signature.results), **attributes}
        kind = kind.variant(attributes)
    values = p.resolve_each(operands, signature.inputs)
    op = p.create(kind, values, signature.results, attributes, regions or (), successors or ())
    known = [*kind.inherent, *_SEGMENT_SIZES] if kind.has_segments else kind.inherent
    if unknown := [key for key in inherent if key not in known]:
        from pyopt.syntax.unknown_properties import leave_alone

        leave_alone(op, unknown)
    return op


def _properties(p: Parser, kind: type[Op], properties: Attribute) -> Attributes:
    has_properties = kind.inherent or kind.has_segments
    if isinstance(properties, DictionaryAttr) and (
        has_properties or (properties.items and not kind.traits & Trait.TERMINATOR)
    ):
        return {name: value for name, value in properties.items if name in kind.inherent or value is not _NO_FASTMATH}
    fault = (
        "expected DictionaryAttr to set properties" if has_properties else "this operation does not support properties"
    )
    raise p.error(f"invalid properties {properties} for op {kind.name}: {fault}")


def unknown_op(p: Parser, name: str) -> type[Op]:
    """The class for an op that is not registered, if the op may pass through."""
    if not name or "\0" in name:
        raise p.error("empty operation name is invalid" if not name else "null character not allowed in operation name")
    namespace = name.partition(".")[0]
    dialect = registry.find_dialect(namespace)
    if dialect is None or dialect.is_partial:
        if not p.allow_unregistered:
            fault = "that pyopt lacks from dialect" if dialect else "being parsed with an unregistered dialect"
            raise p.error(
                f"operation {fault} '{namespace}'; pass --allow-unregistered-dialect to keep '{name}' as it is"
            )
    elif lack := dialect.why_lacking(name):
        raise p.error(lack)
    elif not dialect.allows_unknown_ops:
        raise p.error(
            f"unregistered operation '{name}' found in dialect ('{namespace}') that does not allow unknown operations"
            + (renaming(name) or did_you_mean(name, registry.op_names(namespace)))
        )
    return registry.unregistered_op(name)
