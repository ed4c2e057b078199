"""Printing and then parsing is the identity, on IR built from seeded random choices."""

import math
import random
from functools import partial

import pytest

import pyopt
from pyopt import Block, Region, registry
from pyopt.ir import attributes, locations, types
from pyopt.ir.affine_expr import Const, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.elements import DenseElements
from pyopt.support.floats import FORMATS

TEXTS = ["a", "x.y", "two words", "0x1F", "7", 'quo"te', "back\\slash", "new\nline", "é", "\udcff", "\0", "loc", "-"]
# f80 has bit patterns that are not numbers, and LLVM's digits do not always read back for the others.
FLOATS = [types.FloatType(name) for name in FORMATS if name not in ("f80", "f128")]


class Generator(random.Random):
    def some(self, make, most=3):
        return [make() for _ in range(self.randint(0, most))]

    def scalar_type(self):
        integer = types.IntegerType(self.choice([1, 2, 8, 13, 32, 64, 130]), self.choice(["", "", "s", "u"]))
        return self.choice([integer, integer, types.INDEX, self.choice(FLOATS), self.choice(FLOATS)])

    def type(self, depth=2):
        inner = partial(self.type, depth - 1)
        shape = self.some(lambda: self.choice([0, 1, 5, 2**40, types.DYNAMIC]))
        layout = attributes.StridedLayout([self.choice([1, -3, types.DYNAMIC]) for _ in shape], self.randint(0, 1))
        makers = [
            self.scalar_type,
            lambda: types.ComplexType(self.choice(FLOATS)),
            lambda: types.UnrankedTensorType(self.scalar_type()),
            lambda: types.VectorType([2, 4], self.scalar_type(), self.choice([[], [1]])),
            lambda: types.MemRefType(shape, self.scalar_type(), self.choice([None, layout]), None),
            lambda: types.OpaqueType('!other.type<[1, "a>"]>'),
        ]
        nesting = [
            lambda: types.RankedTensorType(shape, self.scalar_type(), self.choice([None, self.attribute(depth - 1)])),
            lambda: types.TupleType(self.some(inner)),
            lambda: types.FunctionType(self.some(inner), self.some(inner)),
        ]
        return self.choice(makers + nesting * (depth > 0))()

    def affine_expr(self, depth=3):
        if depth == 0:
            return self.choice([Dim(0), Dim(1), Symbol(0), Const(self.randint(-4, 4))])
        lhs, factor = self.affine_expr(depth - 1), self.choice([Const(2), Const(5), Symbol(0)])
        return self.choice([lhs, lhs + Const(self.randint(-4, 4)), lhs * factor, lhs % factor, lhs // factor])

    def dense(self):
        element, shape = self.scalar_type(), self.choice([(), (0,), (3,), (2, 1, 2), (11, 10)])
        count = min(math.prod(shape), self.choice([1, 1000]))
        bits = [self.getrandbits(types.bit_width(element)) for _ in range(count)]
        return DenseElements.from_bits(types.RankedTensorType(shape, element), bits)

    def attribute(self, depth=2):
        inner, scalar = partial(self.attribute, depth - 1), self.scalar_type()
        makers = [
            lambda: attributes.UNIT,
            lambda: attributes.scalar_from_bits(self.getrandbits(types.bit_width(scalar)), scalar),
            lambda: attributes.StringAttr(self.choice(TEXTS)),
            lambda: attributes.SymbolRef(self.choice(TEXTS), *self.some(lambda: self.choice(TEXTS), 1)),
            lambda: attributes.DenseArray(self.some(lambda: self.randint(-(2**63), 2**63 - 1))),
            lambda: AffineMap(2, self.some(self.affine_expr), 1),
            self.dense,
            self.location,
        ]
        nesting = [
            lambda: attributes.ArrayAttr(self.some(inner)),
            lambda: attributes.DictionaryAttr(self.dictionary(depth - 1)),
            lambda: attributes.TypeAttr(self.type(depth - 1)),
        ]
        return self.choice(makers + nesting * (depth > 0))()

    def dictionary(self, depth=2):
        return dict(self.some(lambda: (self.choice(TEXTS), self.attribute(depth))))

    def location(self):
        file = locations.FileLocation(self.choice(TEXTS), self.randint(0, 9), 2, self.choice([None, (9, 4)]))
        name = locations.NameLocation(self.choice(TEXTS), self.choice([file, locations.UNKNOWN]))
        return self.choice(
            [locations.UNKNOWN, file, locations.CallSiteLocation(name, file), locations.fused([name, file])]
        )

    def region(self, visible, depth):
        blocks = [Block() for _ in range(self.randint(0, 3))]
        for block in blocks:
            values = [*visible, *self.some(lambda: block.add_argument(self.type(), self.location()))]  # noqa: B023
            for _ in range(self.randint(0, 3)):
                block.insert(self.op(values, depth))
                values += block.terminator.results
            block.insert(self.op(values, depth, self.sample(blocks[1:], self.randint(0, len(blocks) - 1))))
        return Region(*blocks)

    def op(self, visible, depth, successors=()):
        op = registry.unregistered_op("test.op")(
            self.sample(visible, self.randint(0, min(3, len(visible)))),
            self.some(self.type),
            self.dictionary(),
            self.some(lambda: self.region(visible, depth - 1), 2 * (depth > 0)),
            successors,
            location=self.location(),
        )
        for result in op.results:
            result.name = self.choice([None, "a", "a_0", "0", "1", "arg0"])
        return op


def structure(root):
    """Everything that the ops mean, with values and blocks replaced by their positions."""
    ops = root.walk()
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [result for op in ops for result in op.results] + [value for block in blocks for value in block.arguments]
    number = {part: position for position, part in enumerate([*ops, *blocks, *values])}
    return [
        [[(value.type, value.location.resolved()) for value in block.arguments] for block in blocks],
        [(op.name, dict(op.attributes), op.result_types, op.location.resolved(), number.get(op.block)) for op in ops],
        [[number[part] for part in (*op.operands, *op.successors)] for op in ops],
        [[len(region.blocks) for region in op.regions] for op in ops],
    ]


@pytest.mark.parametrize("seed", range(5))
def test_types_and_attributes(seed):
    generator = Generator(seed)
    for _ in range(300):
        type, attribute = generator.type(), generator.attribute()
        assert pyopt.parse_type(str(type)) is type
        assert pyopt.parse_attribute(str(attribute)) is attribute


@pytest.mark.parametrize("seed", range(30))
def test_ops(seed):
    generator = Generator(seed)
    module = pyopt.op_class("builtin.module")(regions=[Region(Block(ops=[generator.op([], 2) for _ in range(2)]))])
    for options in {}, {"generic": True}, {"keep_names": True}:
        text = pyopt.to_text(module, locations=True, **options)
        assert structure(pyopt.parse(text)) == structure(module)
