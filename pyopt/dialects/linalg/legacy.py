"""Named ops that LLVM 22 no longer has. Each is read as the op that now says the same."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar

from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.generic import ITERATOR_TYPE, Generic
from pyopt.dialects.linalg.indexed import notation_maps
from pyopt.dialects.linalg.matmul import BatchMatmul, Matmul
from pyopt.dialects.linalg.named import (
    BINARY_FN,
    ELEMENTWISE_KIND,
    MEMOIZED_MAPS,
    UNARY_FN,
    Elementwise,
    Named,
    cast_field,
    pointwise_maps,
)
from pyopt.dialects.linalg.structured import PARALLEL, scalar_type
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, EnumAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.dialect import Enumeration
from pyopt.ir.types import Type


class Legacy(Named):
    """Constructing one gives its successor, so no such op ever exists."""

    cast = cast_field()

    def __new__(  # type: ignore[misc]
        cls, operands: Sequence[Value], result_types: Iterable[Type], attributes: Attributes | None, *rest: object
    ) -> Op:
        kept = {name: value for name, value in (attributes or {}).items() if name != MEMOIZED_MAPS}
        kind, kept = cls.successor(tuple([value.type for value in operands]), kept)
        return kind(operands, result_types, kept, *rest)  # type: ignore[arg-type]

    @classmethod
    def successor(
        cls, types: tuple[Type, ...], attributes: dict[str, Attribute]
    ) -> tuple[type[Op], dict[str, Attribute]]:
        raise NotImplementedError


class TransposedMatmul(Legacy):
    arity, formula = 2, staticmethod(bodies.multiply_add)
    notation: ClassVar[str]

    @classmethod
    def successor(
        cls, types: tuple[Type, ...], attributes: dict[str, Attribute]
    ) -> tuple[type[Op], dict[str, Attribute]]:
        kind = BatchMatmul if cls.notation.startswith("b") else Matmul
        return kind, attributes | {"indexing_maps": ArrayAttr(notation_maps(cls.notation))}


class MatmulTransposeA(TransposedMatmul, name="linalg.matmul_transpose_a"):
    notation = "mnk: km,kn,mn"


class MatmulTransposeB(TransposedMatmul, name="linalg.matmul_transpose_b"):
    notation = "mnk: mk,nk,mn"


class BatchMatmulTransposeA(TransposedMatmul, name="linalg.batch_matmul_transpose_a"):
    notation = "bmnk: bkm,bkn,bmn"


class BatchMatmulTransposeB(TransposedMatmul, name="linalg.batch_matmul_transpose_b"):
    notation = "bmnk: bmk,bnk,bmn"


class Elemwise(Legacy):
    """Converts its inputs to the init's element type, then applies `fun`."""

    functions: ClassVar[Enumeration]

    @classmethod
    def function(cls, attributes: Attributes) -> str | None:
        """None if `fun` is not one of this op's functions."""
        written = attributes.get("fun", cls.functions(cls.functions.cases[0]))
        return written.value if isinstance(written, EnumAttr) and cls.functions.accepts(written) else None

    @classmethod
    def definition(cls, attributes: Attributes) -> tuple[int, bodies.Formula]:
        function = cls.function(attributes)
        if function is None:
            raise bodies.UnsupportedTypesError(f"expected 'fun' to be a #{cls.functions.kind}")
        return cls.arity, lambda s, *elements: s.apply(function, *[s.cast(x, elements[-1].type) for x in elements[:-1]])

    @classmethod
    def successor(
        cls, types: tuple[Type, ...], attributes: dict[str, Attribute]
    ) -> tuple[type[Op], dict[str, Attribute]]:
        """`linalg.elementwise` cannot convert, so an op that does becomes a generic."""
        function = cls.function(attributes)
        if function is None or not types:
            return Elementwise, attributes
        kept = {name: value for name, value in attributes.items() if name not in ("fun", "cast")}
        kept["indexing_maps"] = ArrayAttr(pointwise_maps(types))
        if len(set(map(scalar_type, types))) == 1:
            return Elementwise, kept | {"kind": ELEMENTWISE_KIND(function)}
        return Generic, kept | {"iterator_types": ArrayAttr([ITERATOR_TYPE(PARALLEL)] * types[-1].rank)}


class ElemwiseUnary(Elemwise, name="linalg.elemwise_unary"):
    arity, functions = 1, UNARY_FN
    fun = UNARY_FN.field()


class ElemwiseBinary(Elemwise, name="linalg.elemwise_binary"):
    arity, functions = 2, BINARY_FN
    fun = BINARY_FN.field()
