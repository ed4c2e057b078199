"""Builds generics from a formula on scalars."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects import tensor
from pyopt.dialects.linalg import PARALLEL, Fill, Generic, Yield
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import scalar_from_bits
from pyopt.ir.core import Block, Region, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import Type
from pyopt.rewrite.builder import Builder

Formula = Callable[..., Value]
"""Takes a builder and one scalar for each operand, and gives the scalar to yield."""
Read = tuple[Value, AffineMap]


def body_of(builder: Builder, operands: Sequence[Value], formula: Formula) -> Region:
    block = Block([scalar_type(value.type) for value in operands])
    inside = Builder(block, builder.location)
    inside.insert(Yield.build([formula(inside, *block.arguments)]))
    return Region(block)


def pointwise(
    builder: Builder, reads: Sequence[Read], sizes: Sequence[Mixed], element: Type, formula: Formula
) -> Value:
    """out[i] = formula(x[map(i)] for each read), in a new tensor of these sizes."""
    inputs, maps = [value for value, _ in reads], [map for _, map in reads]
    init = builder.add(tensor.Empty.build(sizes, element))
    body = body_of(builder, [*inputs, init], lambda inside, *scalars: formula(inside, *scalars[:-1]))
    maps.append(AffineMap.identity(len(sizes)))
    return builder.add(Generic.build(inputs, [init], maps, [PARALLEL] * len(sizes), body))


def gathered(builder: Builder, source: Value, map: AffineMap, sizes: Sequence[Mixed]) -> Value:
    """out[i] = source[map(i)]"""
    return pointwise(builder, [(source, map)], sizes, source.type.element, lambda _, element: element)


def filled(builder: Builder, scalar: Value, sizes: Sequence[Mixed]) -> Value:
    return builder.add(Fill.build(scalar, builder.add(tensor.Empty.build(sizes, scalar.type))))


def zeros(builder: Builder, sizes: Sequence[Mixed], element: Type) -> Value:
    return filled(builder, builder.constant(scalar_from_bits(0, element)), sizes)
