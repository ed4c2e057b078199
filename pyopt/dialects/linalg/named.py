"""Named ops: structured ops whose name implies their body. Here are their syntax and the pointwise ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.generic import holds_maps
from pyopt.dialects.linalg.loops import Maps
from pyopt.dialects.linalg.structured import GRAMMAR, PARALLEL, Structured, scalar_type
from pyopt.ir import field
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, DenseArray, EnumAttr
from pyopt.ir.constraints import A_RANKED_TENSOR, A_SHAPED
from pyopt.ir.core import NO_ATTRIBUTES, Op, Region, Value
from pyopt.ir.dialect import Enumeration
from pyopt.ir.types import I32, BufferType, TensorType, Type
from pyopt.syntax.grammar import word
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

if TYPE_CHECKING:
    ANamed = TypeVar("ANamed", bound="Named")


TYPE_FN = Enumeration("linalg.type_fn", ["cast_signed", "cast_unsigned"])
UNARY_FN = Enumeration("linalg.unary_fn", list(bodies.UNARY))
BINARY_FN = Enumeration("linalg.binary_fn", list(bodies.BINARY))
TERNARY_FN = Enumeration("linalg.ternary_fn", ["select"])
ELEMENTWISE_KIND = Enumeration("linalg.elementwise_kind", list(bodies.ARITY))
ENUMERATIONS = [TYPE_FN, UNARY_FN, BINARY_FN, TERNARY_FN, ELEMENTWISE_KIND]
CAST_UNSIGNED = TYPE_FN("cast_unsigned")
MEMOIZED_MAPS = "linalg.memoized_indexing_maps"
"""Upstream's cache of an op's maps, which shows in generic form."""


class Signature(NamedTuple):
    """What every named op spells, after any syntax of its own."""

    properties: Attributes | None
    attributes: Attributes | None
    inputs: list[Value]
    inits: list[Value]
    result_types: Sequence[Type]


@GRAMMAR.action
def signature(
    p: Parser,
    properties: Attributes | None,
    leading: Attributes | None,
    inputs: list[Value] | None,
    inits: list[Value] | None,
    trailing: Attributes | None,
    result_types: list[Type] | None,
) -> Signature:
    attributes = {**(leading or {}), **trailing} if trailing else leading
    return Signature(properties, attributes, inputs or [], inits or [], result_types or ())


@GRAMMAR.action
def properties(p: Parser, entries: Attributes) -> Attributes:
    return entries


@GRAMMAR.action
def indexing_maps(p: Parser, maps: Attribute) -> Attribute:
    if not isinstance(maps, ArrayAttr):
        raise p.op_error("invalid kind of attribute specified")
    if not holds_maps(maps):
        raise p.op_error("element of indexing_maps array is not an affine_map")
    return maps


@GRAMMAR.action
def elementwise_kind(p: Parser, kind: Attribute) -> Attribute:
    if not ELEMENTWISE_KIND.accepts(kind):
        raise p.op_error("expected ElementwiseKind attribute")
    return kind


@GRAMMAR.action
def bare_elementwise_kind(p: Parser, name: Token) -> Attribute:
    try:
        return ELEMENTWISE_KIND(word(name))
    except ValueError as fault:
        raise p.op_error(str(fault), name) from None


def cast_field() -> EnumAttr | None:
    """Whether inputs widen as signed or unsigned. Unlike a default, `cast_signed` prints if it was written."""
    return field.optional_attribute(
        EnumAttr, where=TYPE_FN.accepts, description="allowed 32-bit signless integer cases: 0, 1"
    )


def tensor_types(values: Sequence[Value]) -> list[Type]:
    return [value.type for value in values if isinstance(value.type, TensorType)]


class Named(Structured):
    """Has one init, and a body that follows from its element types and attributes."""

    syntax = GRAMMAR.rule("named_op")
    ins, outs = field.operands(), field.operands(A_SHAPED)
    result_tensors = field.results(A_RANKED_TENSOR)
    arity: ClassVar[int]
    """The number of inputs."""
    formula: ClassVar[staticmethod[..., Value]]

    @classmethod
    def definition(cls, attributes: Attributes) -> tuple[int, bodies.Formula]:
        """The number of inputs and the formula of an op with these attributes."""
        return cls.arity, cls.formula

    @classmethod
    def build_body(cls, operands: Sequence[Value], attributes: Attributes) -> Region:
        """Raises UnsupportedTypesError if the op cannot take these operands."""
        arity, formula = cls.definition(attributes)
        if len(operands) != arity + 1:
            raise bodies.UnsupportedTypesError(
                f"[parseNamedStructuredOpRegion] ods-gen generated region expects {arity + 1} args, got {len(operands)}"
            )
        unsigned = attributes.get("cast") is CAST_UNSIGNED and "cast" in cls.inherent
        return bodies.build_body(formula, [scalar_type(value.type) for value in operands], unsigned)

    @classmethod
    def build(
        cls: type[ANamed],
        inputs: Value | Sequence[Value],
        inits: Value | Sequence[Value],
        attributes: Attributes | None = None,
    ) -> ANamed:
        """A single value stands for a list of one."""
        inputs, inits = ([group] if isinstance(group, Value) else group for group in (inputs, inits))
        body = cls.build_body([*inputs, *inits], attributes or NO_ATTRIBUTES)
        return cls.from_groups([inputs, inits], tensor_types(inits), attributes, [body])

    @classmethod
    def read(cls, p: Parser, written: Signature) -> Op:
        return cls.read_signature(p, written, written.attributes)

    @classmethod
    def read_signature(cls, p: Parser, written: Signature, attributes: Attributes | None) -> Op:
        properties, _, inputs, inits, result_types = written
        operands, segments = inputs + inits, (len(inputs), len(inits))
        if properties:
            attributes = {**(attributes or {}), **cls._checked_properties(p, properties, segments)}
        try:
            body = cls.build_body(operands, attributes or NO_ATTRIBUTES)
        except bodies.UnsupportedTypesError as fault:
            raise p.op_error(str(fault)) from None
        return p.create(cls, operands, result_types, attributes, [body], (), segments)

    @classmethod
    def _checked_properties(cls, p: Parser, properties: Attributes, segments: tuple[int, int]) -> Attributes:
        known = {name: value for name, value in properties.items() if name in cls.inherent}
        for name, value in known.items():
            if not cls.inherent[name].accepts(value):
                entries = {**properties, "operandSegmentSizes": DenseArray(segments, I32)}
                listed = ", ".join([f"{key} = {entries[key]}" for key in sorted(entries)])
                raise p.error(
                    f"invalid properties {{{listed}}} for op {cls.name}: "
                    f"Invalid attribute `{name}` in property conversion: {value}"
                )
        return known

    def write(self, p: Printer) -> str:
        return self.write_signature(p)

    def write_signature(self, p: Printer, *elided: str) -> str:
        return f"{p.attributes(self, MEMOIZED_MAPS, *elided)}{self.write_operands(p)}{p.arrow(self.result_types)}"

    def verify(self) -> None:
        arity, _ = self.definition(self.attributes)
        if self.segments != (arity, 1):
            raise self.plain_error(f"expected op with {arity} input{'s' if arity > 1 else ''} and 1 output")


@cache
def pointwise_maps(types: tuple[Type, ...]) -> Maps:
    rank = types[-1].rank
    has_axes = [isinstance(type, (TensorType, BufferType)) and type.rank for type in types]
    return tuple([AffineMap.identity(rank) if indexed else AffineMap(rank, ()) for indexed in has_axes])


class Pointwise(Named):
    """One parallel loop for each axis of the init. An input is a scalar or has the init's shape."""

    @property
    def maps(self) -> Maps:
        return pointwise_maps(tuple([value.type for value in self.operands]))

    @property
    def iterators(self) -> tuple[str, ...]:
        return (PARALLEL,) * self.operands[-1].type.rank


class Copy(Pointwise, name="linalg.copy"):
    arity, formula = 1, staticmethod(bodies.converted_input)
    cast = cast_field()


class Fill(Pointwise, name="linalg.fill"):
    arity, formula = 1, staticmethod(bodies.first_input)

    @property
    def value(self) -> Value:
        return self.operands[0]

    @property
    def output(self) -> Value:
        return self.operands[1]

    def verify(self) -> None:
        super().verify()
        value, element = self.value.type, scalar_type(self.output.type)
        if scalar_type(value) is not value:
            raise self.plain_error("expected op with scalar input")
        if value is not element:
            raise self.error(f"expected fill value type ('{value}') to match output element type ('{element}')")


class Elementwise(Pointwise, name="linalg.elementwise"):
    """Any pointwise function, chosen by `kind`, on inputs that its maps may transpose or broadcast."""

    syntax = GRAMMAR.rule("elementwise_op")
    kind = ELEMENTWISE_KIND.field()
    indexing_maps = field.optional_attribute(ArrayAttr, where=holds_maps, description="AffineMap array attribute")

    @classmethod
    def definition(cls, attributes: Attributes) -> tuple[int, bodies.Formula]:
        kind = attributes.get("kind")
        if not isinstance(kind, EnumAttr) or not ELEMENTWISE_KIND.accepts(kind):
            raise bodies.UnsupportedTypesError("expected 'kind'")
        return bodies.ARITY[kind.value], bodies.pointwise(kind.value)

    @property
    def identity_maps(self) -> Maps:
        return (AffineMap.identity(self.loop_count),) * len(self.operands)

    @property
    def maps(self) -> Maps:
        return as_maps(self.indexing_maps) if self.indexing_maps else self.identity_maps

    def implied_attributes(self) -> Attributes:
        return {"indexing_maps": ArrayAttr(self.maps)}

    @classmethod
    def read(cls, p: Parser, kind: Attribute | None, maps: Attribute | None, written: Signature) -> Op:  # type: ignore[override]
        return cls.read_signature(p, written, merged(written.attributes, kind=kind, indexing_maps=maps))

    def write(self, p: Printer) -> str:
        kind = f" kind={p.attribute(self.kind)}"
        maps = "" if self.maps == self.identity_maps else write_maps(p, self.maps)
        return f"{kind}{maps}{self.write_signature(p, 'kind', 'indexing_maps')}"


def as_maps(array: ArrayAttr) -> Maps:
    return array.items  # type: ignore[return-value]


def write_maps(p: Printer, maps: Maps) -> str:
    return f" indexing_maps = {p.attribute(ArrayAttr(maps))}"
