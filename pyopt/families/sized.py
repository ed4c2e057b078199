"""IREE's ops that spell a tensor's dynamic sizes after its type, as in `tensor<?x4xf32>{%rows}`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyopt.interfaces.results import ReifiesShapes
from pyopt.interfaces.sizes import Size, equal_sizes, result_sizes, size_operands
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.printer import Printer

SOURCE = "$type(source)$source_sizes(source_dims)"
TARGET = "$type(target)$target_sizes(target_dims)"
OUTPUT = "$type(output)$output_sizes(output_dims)"
"""Parts of a format. Each takes two children: a type and its optional sizes."""


def spell_sizes(p: Printer, dims: Sequence[Value]) -> str:
    return f"{{{p.values(dims)}}}" if dims else ""


def with_dims(values: Sequence[Value], dims: Sequence[Value]) -> Iterator[tuple[Value, Sequence[Value]]]:
    """Each value with its share of one flat list of dynamic sizes."""
    start = 0
    for value in values:
        end = start + value.type.shape.count(DYNAMIC)
        yield value, dims[start:end]
        start = end


def spell_sized_types(p: Printer, values: Sequence[Value], dims: Sequence[Value]) -> str:
    return ", ".join([p.type(value.type) + spell_sizes(p, own) for value, own in with_dims(values, dims)])


class Sized(CustomOp):
    """An operand group named `x_dims` holds the dynamic sizes of the field `x`."""

    source_dims: list[Value]
    target_dims: list[Value]
    output_dims: list[Value]

    def sized_groups(self) -> Iterator[tuple[list[Value], list[Value]]]:
        """Pairs of shaped values and their dynamic sizes."""
        groups = {group.field_name: group for group in (*self.operand_groups, *self.result_groups)}
        for name, group in groups.items():
            if name.endswith("_dims"):
                yield groups[name.removesuffix("_dims")].values(self), group.values(self)

    def sizes_of(self, shaped: Value) -> list[Mixed] | None:
        """The sizes that the op states for one of its operands or results."""
        for values, dims in self.sized_groups():
            for value, own in with_dims(values, dims):
                if value is shaped:
                    return merge_mixed(value.type.shape, own)
        return None

    def verify_types(self) -> None:
        for values, dims in self.sized_groups():
            expected = sum([value.type.shape.count(DYNAMIC) for value in values])
            if len(dims) != expected:
                raise self.error(
                    f"value set has {expected} dynamic dimensions but only {len(dims)} dimension values are attached"
                )

    def write_source_sizes(self, p: Printer) -> str:
        return spell_sizes(p, self.source_dims)

    def write_target_sizes(self, p: Printer) -> str:
        return spell_sizes(p, self.target_dims)

    def write_output_sizes(self, p: Printer) -> str:
        return spell_sizes(p, self.output_dims)


class SizedResults(Sized, ReifiesShapes):
    """It states its results' sizes, or else its one result has the sizes of its first operand."""

    def result_sizes(self, result: Value) -> list[Mixed]:
        sizes = self.sizes_of(result)
        return (self.sizes_of(self.operands[0]) or []) if sizes is None else sizes

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]] | None:
        return [self.result_sizes(result) for result in self.results]


@equal_sizes.of(Sized)
def _stated_sizes(op: Sized) -> Iterator[tuple[Size, Size]]:
    for values, dims in op.sized_groups():
        for value, own in with_dims(values, dims):
            axes = [(value, axis) for axis, size in enumerate(value.type.shape) if size == DYNAMIC]
            yield from zip(axes, own, strict=True)


@result_sizes.of(SizedResults)
def _only_result_sizes(op: SizedResults) -> Sequence[Mixed] | None:
    return op.result_sizes(op.result) if len(op.results) == 1 else None


@size_operands.of(Sized)
def _dims(op: Sized) -> Sequence[Value]:
    return [size for _, dims in op.sized_groups() for size in dims]
