"""The contractions that take `indexing_maps`, to transpose or broadcast their inputs, and `cast`."""

from __future__ import annotations

from collections import Counter

from pyopt.dialects.linalg.generic import holds_maps
from pyopt.dialects.linalg.indexed import Contraction, notation_maps
from pyopt.dialects.linalg.loops import Maps
from pyopt.dialects.linalg.named import Named, Signature, as_maps, cast_field, write_maps
from pyopt.dialects.linalg.structured import GRAMMAR, PARALLEL, REDUCTION
from pyopt.ir import field
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.constraints import A_SHAPED
from pyopt.ir.core import Op
from pyopt.ir.types import ShapedType
from pyopt.syntax.parser import Parser, merged
from pyopt.syntax.printer import Printer


def maps_field(notation: str | None = None) -> ArrayAttr:
    default = ArrayAttr(notation_maps(notation)) if notation else None
    return field.attribute(ArrayAttr, default=default, where=holds_maps, description="AffineMap array attribute")


class MappedContraction(Contraction):
    syntax = GRAMMAR.rule("matmul_op")
    indexing_maps = maps_field()
    cast = cast_field()

    @property
    def maps(self) -> Maps:
        return as_maps(self.indexing_maps)

    @property
    def has_own_maps(self) -> bool:
        return self.indexing_maps is not self.inherent["indexing_maps"].default

    @classmethod
    def read(cls, p: Parser, maps: Attribute | None, written: Signature) -> Op:  # type: ignore[override]
        attributes = merged(written.attributes, indexing_maps=maps) if maps else written.attributes
        if cls is Contract and "indexing_maps" not in {**(attributes or {}), **(written.properties or {})}:
            raise p.op_error("expected 'indexing_maps' attribute")
        return cls.read_signature(p, written, attributes)

    def write(self, p: Printer) -> str:
        maps = write_maps(p, self.maps) if self.has_own_maps else ""
        return f"{maps}{self.write_signature(p, 'indexing_maps')}"

    def verify(self) -> None:
        super().verify()
        if self.has_own_maps:
            self.verify_maps()

    def verify_maps(self) -> None:
        raise NotImplementedError


def _picks_from(map: AffineMap, default: AffineMap) -> bool:
    return set(map.results) <= set(default.results)


class Matmul(MappedContraction, name="linalg.matmul"):
    notation = "mnk: mk,kn,mn"
    indexing_maps = maps_field(notation)

    def verify_maps(self) -> None:
        for map, default in zip(self.maps[:2], notation_maps(self.notation), strict=False):
            if not _picks_from(map, default):
                raise self.error("Unexpected dim expression in map result.")
            if len(map.results) < 2 and map.result_dims != (2,):
                raise self.error("Invalid broadcast requested, should be (d2).")


_B, _M, _N, _K = range(4)
_BATCH_BROADCASTS = ([(_K,), (_B, _K), (_M, _K)], [(_K,), (_B, _K), (_K, _N)])


class BatchedMatmul(MappedContraction):
    def verify_maps(self) -> None:
        if len(self.maps) != 3:
            raise self.error("Indexing_map attribute must have 3 affine maps.")
        defaults = notation_maps(self.notation)
        for map, default, broadcasts in zip(self.maps, defaults, _BATCH_BROADCASTS, strict=False):
            if not _picks_from(map, default):
                raise self.error("Unexpected result dim expression (outside the set of default result dims).")
            if len(map.results) > 3:
                raise self.error("no. of result dim expressions exceeds 3.")
            if len(map.results) < 3 and map.result_dims not in broadcasts:
                raise self.error("Invalid broadcast requested.")
            if len(map.results) == 3 and map.result_dims[0] != _B:
                raise self.error("Invalid batch dimension expression.")
        output, expected = self.maps[2].results, defaults[2].bare_dims
        if len(output) != len(expected):
            raise self.error(f"expects {len(expected)} dims, but got ({len(output)}).")
        if not all(dim in expr.dims for expr, dim in zip(output, expected, strict=True)):
            raise self.error("Invalid output map result dimension.")


class BatchMatmul(BatchedMatmul, name="linalg.batch_matmul"):
    notation = "bmnk: bmk,bkn,bmn"
    indexing_maps = maps_field(notation)


class BatchReduceMatmul(BatchedMatmul, name="linalg.batch_reduce_matmul"):
    notation = "bmnk: bmk,bkn,mn"
    indexing_maps = maps_field(notation)


def iterators_for(output: AffineMap) -> tuple[str, ...]:
    return tuple([PARALLEL if loop in output.used_dims else REDUCTION for loop in range(output.dim_count)])


class Contract(MappedContraction, name="linalg.contract"):
    """Its maps alone define its loops."""

    result_tensors = field.results(A_SHAPED)

    @property
    def iterators(self) -> tuple[str, ...]:
        return iterators_for(self.maps[-1])

    def verify_maps(self) -> None:
        maps = self.maps
        for map, type in zip(maps, self.operand_types, strict=False):
            if not map.is_projected_permutation:
                raise self.plain_error("provided affine_map is not a projected permutation")
            if len(map.results) != type.rank:
                if isinstance(type, ShapedType):
                    raise self.plain_error("ranks of shaped operand and results of corresponding affine_map differ")
                raise self.plain_error("affine_map specifies shaped access while operand has non-shaped type")
            if map.dim_count != maps[0].dim_count:
                raise self.plain_error("iteration spaces of provided affine_maps differ")
        if len(maps) != 3:
            raise self.error(
                f"expected the number of indexing_map ({len(maps)}) "
                "to be equal to the number of input/output operands (3)"
            )
        verify_summed_loops(self, maps[0], maps[1])


def verify_summed_loops(op: Named, first: AffineMap, second: AffineMap) -> None:
    """Both factors, which have these maps, must follow each loop that the result lacks."""
    readers = Counter(first.bare_dims + second.bare_dims)
    reductions = [loop for loop, iterator in enumerate(op.iterators) if iterator == REDUCTION]
    for loop in reductions:
        if readers[loop] == 0:
            raise op.plain_error(f"iteration space dim at index {loop} not used to access any operand")
        if readers[loop] == 1:
            raise op.plain_error(
                f"iteration space dim at index {loop} is neither a contracting dim nor of parallel iteration type"
            )
    if not reductions:
        raise op.plain_error("'indexing_maps' do not specify a contracting dimension")
