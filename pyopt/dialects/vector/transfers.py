"""Reads and writes of a box of elements, which may be permuted, broadcast, masked and padded."""

from __future__ import annotations

from pyopt.dialects.vector.common import A_MASK_WITH_AXES, A_VECTOR, GRAMMAR, Maskable, axes_of, vector_of
from pyopt.dialects.vector.memory import UPDATED_TENSOR, Access
from pyopt.families.buffers import absorb_casts
from pyopt.interfaces.results import DestinationStyle
from pyopt.interfaces.sizes import accepts_refined_operands
from pyopt.ir import field
from pyopt.ir.affine_expr import Const
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FALSE, TRUE, ArrayAttr, Attribute, Attributes, bool_attr
from pyopt.ir.constraints import A_RANKED_TENSOR, A_SHAPED, AN_INDEX
from pyopt.ir.core import IN_PLACE, Folded, Op, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Effect
from pyopt.ir.types import DYNAMIC, I1, ComplexType, MemRefType, RankedTensorType, Type, VectorType, bit_width
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

_SCALARS_ONLY = "does not support masks with vector element type"


def minor_identity(rank: int, count: int) -> AffineMap:
    """The last `count` of `rank` axes, in order."""
    return AffineMap.projection(rank, range(rank - count, rank))


def _mask_type(vector: Type, map: AffineMap) -> VectorType:
    """The axes that are not broadcast, in the order of the base's."""
    by_dim = dict(zip(map.result_dims, axes_of(vector), strict=False))
    return vector_of([by_dim[dim] for dim in sorted(map.bare_dims) if dim in by_dim] or [(1, False)], I1)


def _with_defaults(p: Parser, base: Type, vector: Type, written: Attributes | None) -> Attributes:
    if not isinstance(base, (MemRefType, RankedTensorType)):
        raise p.op_error("requires memref or ranked tensor type")
    if not isinstance(vector, VectorType):
        raise p.op_error("requires vector type")
    attributes: dict[str, Attribute] = dict(written or {})
    if "permutation_map" not in attributes:
        count = vector.rank - len(axes_of(base.element))
        if not 0 <= count <= base.rank:
            raise p.op_error("expected a custom permutation_map when rank(source) != rank(destination)")
        attributes["permutation_map"] = minor_identity(base.rank, count)
    map = p.expect(attributes["permutation_map"], AffineMap, "an affine map")
    return {"in_bounds": ArrayAttr([FALSE] * len(map.results)), **attributes}


def _resolve_mask(p: Parser, mask: Token | None, base: Type, vector: Type, attributes: Attributes) -> list[Value]:
    if mask is None:
        return []
    map = attributes["permutation_map"]
    assert isinstance(map, AffineMap)
    if isinstance(base.element, VectorType):
        raise p.op_error(_SCALARS_ONLY, mask)
    if vector.rank != len(map.results):
        raise p.op_error("expected the same rank for the vector and the results of the permutation map")
    return [p.resolve(mask, _mask_type(vector, map))]


def _two_types(p: Parser, types: list[Type]) -> list[Type]:
    if len(types) != 2:
        raise p.op_error("requires two types")
    return types


class Transfer(Access, Maskable, DestinationStyle):
    """The map gives, for each axis of the vector, the axis of the base that it runs along, or 0 for none."""

    mask: Value | None
    permutation_map = field.attribute(AffineMap, description="AffineMap attribute")
    in_bounds = field.attribute(
        ArrayAttr,
        where=lambda flags: all(flag in (TRUE, FALSE) for flag in flags.items),
        description="1-bit boolean array attribute",
        wrap=lambda flags: ArrayAttr(map(bool_attr, flags)),
    )

    @property
    def axes_in_bounds(self) -> list[bool]:
        """For each axis of the vector, whether the op promises that it stays inside the base."""
        return [flag is TRUE for flag in self.in_bounds.items]

    @property
    def mask_type(self) -> VectorType:
        return _mask_type(self.vector.type, self.permutation_map)

    def write_tail(self, p: Printer, *typed: Value) -> str:
        map = self.permutation_map
        elided = [] if any(self.axes_in_bounds) else ["in_bounds"]
        if map.result_dims == tuple(range(map.dim_count - len(map.results), map.dim_count)):
            elided.append("permutation_map")
        mask = f", {p.value(self.mask)}" if self.mask else ""
        return f"{mask}{p.attributes(self, *elided)} : {p.types_of(typed)}"

    def verify_layout(self) -> None:
        base, vector, map = self.base.type, self.vector.type, self.permutation_map
        if "masked" in self.attributes:
            raise self.error("masked attribute has been removed. Use in_bounds instead.")
        if not isinstance(base, (MemRefType, RankedTensorType)):
            raise self.error("requires source to be a memref or ranked tensor type")
        self._verify_widths(base.element, vector)
        if len(map.results) != vector.rank - len(axes_of(base.element)):
            raise self.error("requires a permutation_map with result dims of the same rank as the vector type")
        if self.mask and isinstance(base.element, VectorType):
            raise self.error(_SCALARS_ONLY)
        if map.symbol_count:
            raise self.error("requires permutation_map without symbols")
        if map.dim_count != base.rank:
            raise self.error("requires a permutation_map with input dims of the same rank as the source type")
        if self.mask and self.mask.type is not self.mask_type:
            types = f"inferred mask type ('{self.mask_type}') and mask operand type ('{self.mask.type}')"
            raise self.error(f"{types} don't match")
        if len(self.in_bounds.items) != len(map.results):
            raise self.error(
                f"expects the in_bounds attr of same rank as permutation_map results: {map} "
                f"vs inBounds of size: {len(self.in_bounds.items)}"
            )

    def _verify_widths(self, element: Type, vector: Type) -> None:
        def row_width(type: Type) -> int:
            return bit_width(type.element) * (type.shape or (1,))[-1]

        holds_vectors = isinstance(element, VectorType)
        try:
            fits = row_width(vector) % (row_width(element) or 1) == 0
        except TypeError:
            fits = vector.element is element.element
        if not fits:
            unit = "minor 1-D vector of the source" if holds_vectors else "source element type"
            raise self.error(
                "requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the "
                f"{unit}"
            )
        if len(axes_of(element)) > vector.rank:
            raise self.error("requires source vector element and vector result ranks to match.")

    def verify_permutation(self) -> None:
        map = self.permutation_map
        for position, (expr, dim) in enumerate(zip(map.results, map.result_dims, strict=True)):
            if dim is None and expr != Const(0):
                raise self.error(
                    "requires a projected permutation_map (at most one dim or the zero constant can appear in each "
                    "result)"
                )
            if dim is not None and dim in map.result_dims[:position]:
                raise self.error("requires a permutation_map that is a permutation (found one dim used more than once)")

    def _surely_fits(self, dim: int, size: int) -> bool:
        start, extent = constant_int(self.indices[dim]), self.base.type.shape[dim]
        return start is not None and extent != DYNAMIC and 0 <= start <= extent - size

    def is_speculatable(self) -> bool:
        """On a tensor, if constants show that it stays inside."""
        sizes = dict(zip(self.permutation_map.result_dims, axes_of(self.vector.type), strict=False))
        axes = [sizes.get(dim, (1, False)) for dim in range(self.base.type.rank)]
        fits = all(not is_scalable and self._surely_fits(dim, size) for dim, (size, is_scalable) in enumerate(axes))
        return fits and not self.effects()

    def fold(self) -> Folded:
        """Promise the axes that constants show to be in bounds; the broadcast ones once all others are."""
        dims, flags = self.permutation_map.result_dims, self.axes_in_bounds
        for axis, (dim, (size, is_scalable)) in enumerate(zip(dims, axes_of(self.vector.type), strict=False)):
            flags[axis] |= dim is not None and not is_scalable and self._surely_fits(dim, size)
        if all(flag for dim, flag in zip(dims, flags, strict=True) if dim is not None):
            flags = [True] * len(flags)
        if flags == self.axes_in_bounds:
            return absorb_casts(self)
        self.set_attribute("in_bounds", ArrayAttr(map(bool_attr, flags)))
        return IN_PLACE


class TransferRead(Transfer, name="vector.transfer_read"):
    syntax = GRAMMAR.rule("transfer_read_op")
    supports_passthru = True
    base, indices, padding = field.operand(A_SHAPED), field.operands(AN_INDEX), field.operand()
    mask = field.optional_operand(A_MASK_WITH_AXES)
    vector = field.result(A_VECTOR)

    @classmethod
    def read(
        cls,
        p: Parser,
        base: Token,
        indices: list[Token],
        padding: Token,
        mask: Token | None,
        written: Attributes | None,
        types: list[Type],
    ) -> Op:
        base_type, type = _two_types(p, types)
        attributes = _with_defaults(p, base_type, type, written)
        groups = [[p.resolve(base, base_type)], p.resolve_all(indices), [p.resolve(padding, base_type.element)]]
        return p.create_grouped(cls, [*groups, _resolve_mask(p, mask, base_type, type, attributes)], [type], attributes)

    def write(self, p: Printer) -> str:
        head = f" {p.value(self.base)}[{p.values(self.indices)}], {p.value(self.padding)}"
        return head + self.write_tail(p, self.base, self.vector)

    @property
    def init_positions(self) -> range:
        return range(0)

    def verify_types(self) -> None:
        self.verify_index_count()
        self.verify_layout()
        element, padding = self.base.type.element, self.padding.type
        if isinstance(element, VectorType):
            if padding is not element:
                raise self.error("requires source element type and padding type to match.")
        elif padding.element is not padding or isinstance(padding, ComplexType):
            raise self.error("requires valid padding vector elemental type")
        elif padding is not element:
            raise self.error("requires formal padding and source of the same elemental type")
        self.verify_permutation()


class TransferWrite(Transfer, name="vector.transfer_write"):
    syntax = GRAMMAR.rule("transfer_write_op")
    effect = Effect.WRITE
    vector, base, indices = field.operand(A_VECTOR), field.operand(A_SHAPED), field.operands(AN_INDEX)
    mask = field.optional_operand(A_MASK_WITH_AXES)
    updated = field.results(A_RANKED_TENSOR, default=UPDATED_TENSOR)

    @classmethod
    def read(
        cls,
        p: Parser,
        vector: Token,
        base: Token,
        indices: list[Token],
        mask: Token | None,
        written: Attributes | None,
        types: list[Type],
    ) -> Op:
        type, base_type = _two_types(p, types)
        attributes = _with_defaults(p, base_type, type, written)
        groups = [[p.resolve(vector, type)], [p.resolve(base, base_type)], p.resolve_all(indices)]
        groups.append(_resolve_mask(p, mask, base_type, type, attributes))
        return p.create_grouped(cls, groups, UPDATED_TENSOR.types([base_type]), attributes)

    def write(self, p: Printer) -> str:
        head = f" {p.value(self.vector)}, {p.value(self.base)}[{p.values(self.indices)}]"
        return head + self.write_tail(p, self.vector, self.base)

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def verify_types(self) -> None:
        self.verify_index_count()
        if Const(0) in self.permutation_map.results:
            raise self.error("should not have broadcast dimensions")
        self.verify_layout()
        self.verify_permutation()
        if self.result_types != UPDATED_TENSOR.types([self.base.type]):
            raise self.error("expected one result of the base's type for a tensor, and none for a memref")


# A mask's region has no room for the cast of a refined result.
accepts_refined_operands.of(Transfer)(lambda op: op.masking_op is None)
