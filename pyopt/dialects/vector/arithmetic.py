"""Reductions, contractions and products."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.arith.flags import FASTMATH, fastmath_field
from pyopt.dialects.vector.common import (
    A_VECTOR,
    A_VECTOR_WITH_AXES,
    GRAMMAR,
    HARMLESS,
    Axis,
    Maskable,
    axes_of,
    require,
    require_same_element,
    vector_of,
    vector_or_scalar,
)
from pyopt.ir import field
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, DictionaryAttr, EnumAttr, StringAttr
from pyopt.ir.core import Op
from pyopt.ir.dialect import Enumeration
from pyopt.ir.inference import TypeRule
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, FloatType, IndexType, IntegerType, Type, VectorType
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

_INTEGER_KINDS = "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"
_FLOAT_KINDS = "minnumf", "maxnumf", "maximumf", "minimumf"
KIND = Enumeration("vector.kind", ("add", "mul", *_INTEGER_KINDS, *_FLOAT_KINDS))
ITERATOR_TYPE = Enumeration("vector.iterator_type", ("parallel", "reduction"))
A_FLOAT_VECTOR = A_VECTOR.where("vector of floating-point values", lambda type: isinstance(type.element, FloatType))


@GRAMMAR.action
def fastmath(p: Parser, *words: str) -> EnumAttr:
    try:
        return FASTMATH.of(words)
    except ValueError as error:
        raise p.op_error(str(error)) from None


def _kind_field(default: EnumAttr | None = None) -> EnumAttr:
    return field.attribute(
        EnumAttr,
        default=default,
        where=KIND.accepts,
        description="Kind of combining function for contractions and reductions",
        wrap=KIND,
        spell=lambda kind, speller: f"<{kind.value}>",
    )


class Combining(CustomOp):
    """Combines lanes by the operation that `kind` names."""

    traits = HARMLESS
    kind = _kind_field()

    @property
    def kind_suits_element(self) -> bool:
        element = self.result.type.element
        if isinstance(element, FloatType):
            return self.kind.value not in _INTEGER_KINDS
        return isinstance(element, (IntegerType, IndexType)) and self.kind.value not in _FLOAT_KINDS


class Reduction(Combining, Maskable, name="vector.reduction"):
    syntax = GRAMMAR.rule("reduction_op")
    format = "$kind, $vector{, $acc}{ $flags(fastmath)} $attributes : $type(vector) into $type(dest)"
    vector = field.operand(A_VECTOR)
    acc = field.optional_operand(type=field.same_as("dest", "dest and acc have the same type"))
    fastmath = fastmath_field()
    dest = field.result(default=field.element_of("vector"))

    def write_flags(self, p: Printer) -> str:
        return f"fastmath<{self.fastmath.value}>"

    @property
    def mask_type(self) -> VectorType:
        return vector_of(axes_of(self.vector.type), I1)

    def verify_types(self) -> None:
        require_same_element(self, self.vector, "source operand")
        if self.vector.type.rank > 1:
            raise self.error(f"unsupported reduction rank: {self.vector.type.rank}")
        if not self.kind_suits_element or isinstance(self.dest.type, VectorType):
            raise self.error(f"unsupported reduction type ''{self.dest.type}'' for kind '{self.kind.value}'")


class MultiReduction(Combining, Maskable, name="vector.multi_reduction"):
    syntax = GRAMMAR.rule("multi_reduction_op")
    format = "$kind, $source, $acc $attributes $reduction_dims : $type(source) to $type(dest)"
    source = field.operand(A_VECTOR_WITH_AXES)
    acc = field.operand(type=field.same_as("dest", "all of {dest, acc} have same type"))
    reduction_dims = field.integers()
    dest = field.result(default=field.same_as("acc"))

    @property
    def reduced_axes(self) -> list[int]:
        return [axis for axis in range(self.source.type.rank) if axis in self.reduction_dims]

    @property
    def mask_type(self) -> VectorType:
        return vector_of(axes_of(self.source.type), I1)

    def verify_types(self) -> None:
        require_same_element(self, self.source, "source operand")
        source = self.source.type
        kept = [axis for position, axis in enumerate(axes_of(source)) if position not in self.reduction_dims]
        if self.dest.type is not vector_or_scalar(kept, source.element):
            raise self.error(f"destination type '{self.dest.type}' is incompatible with source type '{source}'")


class Scan(Combining, name="vector.scan"):
    syntax = GRAMMAR.rule("scan_op")
    format = "$kind, $source, $initial_value $attributes : $type(source), $type(initial_value)"
    source, initial_value = field.operand(A_VECTOR_WITH_AXES), field.operand(A_VECTOR)
    reduction_dim, inclusive = field.integer(), field.integer(type=I1)
    dest = field.result(A_VECTOR_WITH_AXES, type=field.same_as("source", "all of {source, dest} have same type"))
    accumulated_value = field.result(
        A_VECTOR, type=field.same_as("initial_value", "all of {initial_value, accumulated_value} have same type")
    )

    def result_names(self) -> Sequence[str]:
        return "dest", "accumulated_value"

    def verify_types(self) -> None:
        source, initial, axis = self.source.type, self.initial_value.type, self.reduction_dim.value
        if not 0 <= axis < source.rank:
            raise self.error(f"reduction dimension {axis} has to be less than {source.rank}")
        if initial.rank != source.rank - 1:
            raise self.error(f"initial value rank {initial.rank} has to be equal to {source.rank - 1}")
        if initial.shape != source.shape[:axis] + source.shape[axis + 1 :]:
            raise self.error("incompatible input/initial value shapes")
        if not self.kind_suits_element:
            raise self.error(f"unsupported reduction type '{source.element}' for kind '{self.kind.value}'")


_FMA_TYPE = field.same_as("lhs", "all of {lhs, rhs, acc, result} have same type")


class Fma(CustomOp, name="vector.fma"):
    traits = HARMLESS | Trait.ELEMENTWISE
    syntax = GRAMMAR.rule("fma_op")
    format = "$lhs, $rhs, $acc $attributes : $type(lhs)"
    lhs = field.operand(A_FLOAT_VECTOR)
    rhs, acc = field.operand(A_FLOAT_VECTOR, type=_FMA_TYPE), field.operand(A_FLOAT_VECTOR, type=_FMA_TYPE)
    total = field.result(A_FLOAT_VECTOR, type=_FMA_TYPE)


def _outer_product_type(lhs: Type, rhs: Type) -> VectorType:
    return vector_of(axes_of(lhs)[:1] + axes_of(rhs)[:1], lhs.element)


class OuterProduct(Combining, Maskable, name="vector.outerproduct"):
    syntax = GRAMMAR.rule("outer_product_op")
    lhs, rhs, acc = field.operand(A_VECTOR_WITH_AXES), field.operand(), field.optional_operand(A_VECTOR_WITH_AXES)
    kind = _kind_field(KIND("add"))
    product = field.result(A_VECTOR_WITH_AXES, default=TypeRule(_outer_product_type, "lhs", "rhs"))

    @classmethod
    def read(cls, p: Parser, operands: list[Token], attributes: Attributes | None, lhs: Type, rhs: Type) -> Op:
        if len(operands) < 2:
            raise p.op_error("expected at least 2 operands")
        if not isinstance(lhs, VectorType):
            raise p.op_error("expected vector type for operand #1")
        type = _outer_product_type(lhs, rhs)
        return p.create(cls, p.resolve_each(operands, [lhs, rhs, type][: len(operands)]), [type], attributes)

    def write(self, p: Printer) -> str:
        attributes = f" {p.dictionary({**self.attributes, 'kind': self.kind}.items())}" if self.acc else ""
        return f" {p.values(self.operands)}{attributes} : {p.types_of(self.operands[:2])}"

    @property
    def mask_type(self) -> VectorType:
        return vector_of(axes_of(self.product.type), I1)

    def verify_types(self) -> None:
        require_same_element(self, self.lhs, "lhs operand")
        require_same_element(self, self.rhs, "rhs operand")
        lhs, rhs, product = self.lhs.type, self.rhs.type, self.product.type
        rank = 2 if isinstance(rhs, VectorType) else 1
        if lhs.rank != 1:
            raise self.error("expected 1-d vector for operand #1")
        if rank == 2 and rhs.rank != 1:
            raise self.error("expected 1-d vector for operand #2")
        if product.rank != rank:
            raise self.error(f"expected {rank}-d vector result")
        for number, (found, wanted) in enumerate(zip(axes_of(lhs) + axes_of(rhs), axes_of(product), strict=True), 1):
            if found != wanted:
                raise self.error(f"expected #{number} operand dim to match result dim #{number}")
        if [is_scalable for _, is_scalable in axes_of(product)] == [True, False]:
            raise self.error("expected either both or only #2 operand dim to be scalable")
        if self.acc and self.acc.type is not product:
            raise self.error("expected operand #3 of same type as result type")
        if not self.kind_suits_element:
            raise self.error("unsupported outerproduct type")


def _iterator_type(p: Parser, written: Attribute) -> Attribute:
    if not isinstance(written, StringAttr) or written.value not in ITERATOR_TYPE.cases:
        raise p.op_error(f"unexpected iterator_type ({written.value if isinstance(written, StringAttr) else written})")
    return ITERATOR_TYPE(written.value)


class Contract(Combining, Maskable, name="vector.contract"):
    syntax = GRAMMAR.rule("contract_op")
    lhs, rhs, acc = field.operand(A_VECTOR_WITH_AXES), field.operand(A_VECTOR_WITH_AXES), field.operand()
    indexing_maps = field.attribute(
        ArrayAttr,
        where=lambda maps: all(isinstance(map, AffineMap) for map in maps.items),
        description="array attribute",
    )
    iterator_types = field.attribute(
        ArrayAttr,
        where=lambda types: all(map(ITERATOR_TYPE.accepts, types.items)),
        description="Iterator type should be an enum.",
    )
    kind = _kind_field(KIND("add"))
    total = field.result(default=field.same_as("acc"))

    @classmethod
    def read(
        cls,
        p: Parser,
        trait: Attribute,
        operands: Sequence[Token],
        more: Attributes | None,
        types: list[Type],
        type: Type,
    ) -> Op:
        if not isinstance(trait, DictionaryAttr):
            raise p.op_error("invalid kind of attribute specified")
        values = p.resolve_each(operands[:2], types[:2]) + p.resolve_all(operands[2:], type)
        attributes = {**trait.entries, **(more or {})}
        if not isinstance(iterators := attributes.get("iterator_types"), ArrayAttr):
            raise p.op_error('expected "iterator_types" array attribute')
        attributes["iterator_types"] = ArrayAttr([_iterator_type(p, item) for item in iterators.items])
        return p.create(cls, values, [type], attributes)

    def write(self, p: Printer) -> str:
        iterators = ArrayAttr(map(StringAttr, self.iterators))
        trait = f"indexing_maps = {p.attribute(self.indexing_maps)}, iterator_types = {iterators}, kind = {self.kind}"
        head = f" {{{trait}}} {p.values(self.operands)}{p.attributes(self, *self.inherent)}"
        return f"{head} : {p.types_of(self.operands[:2])} into {p.type(self.total.type)}"

    @property
    def maps(self) -> list[AffineMap]:
        return [map for map in self.indexing_maps.items if isinstance(map, AffineMap)]

    @property
    def iterators(self) -> list[str]:
        return [item.value for item in self.iterator_types.items if isinstance(item, EnumAttr)]

    def _loops_of(self, position: int) -> dict[int, Axis]:
        """The loops that index an operand, each with its size there."""
        return dict(zip(self.maps[position].bare_dims, axes_of(self.operands[position].type), strict=True))

    @property
    def mask_type(self) -> VectorType:
        sizes = self._loops_of(0) | self._loops_of(1)
        return vector_of([sizes[loop] for loop in sorted(sizes)], I1)

    def verify_types(self) -> None:
        element = self.lhs.type.element
        require(self, element is self.rhs.type.element, "lhs and rhs have same element type")
        require_same_element(self, self.acc, "third operand acc")
        if isinstance(element, IntegerType) and element.signedness:
            raise self.error("only supports signless integer types")
        self._verify_maps()
        lhs, rhs, iterators = self._loops_of(0), self._loops_of(1), self.iterators
        shared = [loop for loop in lhs if loop in rhs]
        contracted = [loop for loop in shared if iterators[loop] == "reduction"]
        if not contracted:
            raise self.error("expected at least one contracting dimension pair")
        for noun, loops in ("contracting", contracted), ("batch", shared):
            if any(lhs[loop] != rhs[loop] for loop in loops):
                raise self.error(f"invalid {noun} dimension map")
        self._verify_result(rhs | lhs, len(contracted))
        if not self.kind_suits_element:
            raise self.error("unsupported contraction type")

    def _verify_maps(self) -> None:
        if len(self.maps) != 3:
            raise self.error("expected an indexing map for each vector operand")
        for position, (map, operand) in enumerate(zip(self.maps, self.operands, strict=True)):
            expected = f"expected indexing map {position} to"
            if map.symbol_count:
                raise self.error(f"{expected} have no symbols")
            if map.dim_count != len(self.iterators):
                raise self.error(f"{expected} have {len(self.iterators)} number of inputs")
            if len(map.results) != (rank := len(axes_of(operand.type))):
                raise self.error(f"{expected} have {rank} number of outputs")
            if not map.is_projected_permutation:
                raise self.error(f"{expected} be a projected permutation of its inputs")

    def _verify_result(self, sizes: dict[int, Axis], contracted_count: int) -> None:
        types, is_vector = (self.acc.type, self.total.type), len(sizes) > contracted_count
        if any(isinstance(type, VectorType) != is_vector for type in types):
            raise self.error("invalid accumulator/result vector shape")
        if is_vector:
            if len(sizes) != len(self.iterators):
                raise self.error("expected all dimensions to be either a LHS or a RHS dimension")
            expected = vector_of([sizes[loop] for loop in self.maps[2].bare_dims], self.total.type.element)
            if types != (expected, expected):
                raise self.error(f"invalid accumulator/result vector shape, expected: '{expected}'")
