"""`linalg.scaled_contract`, which came after LLVM 22."""

from __future__ import annotations

from pyopt.dialects.linalg.bodies import Scalars, UnsupportedTypesError
from pyopt.dialects.linalg.loops import Maps
from pyopt.dialects.linalg.matmul import iterators_for, maps_field, verify_summed_loops
from pyopt.dialects.linalg.named import Named, Signature, as_maps, cast_field, write_maps
from pyopt.dialects.linalg.structured import GRAMMAR
from pyopt.ir.affine_expr import Const, Dim, FloorDiv
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op, Value
from pyopt.ir.types import DYNAMIC, FloatType, IntegerType, Type, bit_width
from pyopt.syntax.parser import Parser, merged
from pyopt.syntax.printer import Printer


def _converted(s: Scalars, x: Value, type: Type) -> Value:
    """No cast of LLVM 22 leads between two float types of one width."""
    cast = s.cast(x, type)
    return cast if cast.type is type else s.op("arith.convertf", type, x)


def _scaled(s: Scalars, x: Value, scale: Value, out: Value) -> Value:
    if isinstance(x.type, FloatType) and isinstance(scale.type, FloatType) and bit_width(x.type) < bit_width(out.type):
        return s.op("arith.scaling_extf", out.type, x, scale)
    return s.binary("mul", _converted(s, x, out.type), _converted(s, scale, out.type))


def _scaled_multiply_add(s: Scalars, a: Value, a_scale: Value, b: Value, b_scale: Value, out: Value) -> Value:
    if not isinstance(out.type, FloatType):
        raise UnsupportedTypesError("expected output element type to be floating-point")
    for element in a, a_scale, b, b_scale:
        if not isinstance(element.type, (FloatType, IntegerType)):
            raise UnsupportedTypesError("expected input element types to be integer or floating-point")
        if bit_width(element.type) > bit_width(out.type):
            raise UnsupportedTypesError(
                "expected input element type bitwidth to be no greater than output element type bitwidth"
            )
    return s.binary("add", out, s.binary("mul", _scaled(s, a, a_scale, out), _scaled(s, b, b_scale, out)))


class ScaledContract(Named, name="linalg.scaled_contract"):
    """`out += (a * a_scale) * (b * b_scale)`, where one scale serves a tensor, a row or a block."""

    syntax = GRAMMAR.rule("matmul_op")
    arity, formula = 4, staticmethod(_scaled_multiply_add)
    indexing_maps = maps_field()
    cast = cast_field()

    @property
    def maps(self) -> Maps:
        return as_maps(self.indexing_maps)

    @property
    def iterators(self) -> tuple[str, ...]:
        return iterators_for(self.maps[-1])

    @classmethod
    def read(cls, p: Parser, maps: Attribute | None, written: Signature) -> Op:  # type: ignore[override]
        return cls.read_signature(p, written, merged(written.attributes, indexing_maps=maps))

    def write(self, p: Printer) -> str:
        return f"{write_maps(p, self.maps)}{self.write_signature(p, 'indexing_maps')}"

    def verify(self) -> None:
        super().verify()
        if len(self.maps) != len(self.operands):
            raise self.error("expected 5 indexing maps and operands")

    def verify_regions(self) -> None:
        super().verify_regions()
        a, _, b, _, output = self.maps
        if not all(map.is_projected_permutation for map in (a, b, output)):
            raise self.plain_error("provided affine_map is not a projected permutation")
        verify_summed_loops(self, a, b)
        self._verify_scale(0)
        self._verify_scale(2)

    def _verify_scale(self, position: int) -> None:
        """The scale is the operand after the input at this position."""
        sizes = dict(zip(self.maps[position].bare_dims, self.operands[position].type.shape, strict=True))
        scale_shape = self.operands[position + 1].type.shape
        for axis, subscript in enumerate(self.maps[position + 1].results):
            match subscript:
                case Dim(loop):
                    block = 1
                case FloorDiv(Dim(loop), Const(block)) if block > 0:
                    pass
                case Const():
                    raise self.plain_error("unsupported scaling variant")
                case _:
                    raise self.plain_error("only block scale with floordiv is supported for now")
            if loop not in sizes:
                raise self.plain_error("scale map must contain corresponding input dimensions only")
            blocks, given = -(-sizes[loop] // block), scale_shape[axis]
            if DYNAMIC not in (sizes[loop], given) and blocks != given:
                raise self.plain_error(f"Invalid scale shape at dim {axis}, expected {blocks} but got {given}")
