"""Writes one function as text. It knows every size at run time, dynamic or not, so what it writes is well defined."""

import math
import random
from contextlib import contextmanager
from typing import NamedTuple

FLOATS = ("f32", "f32", "f32", "f16", "f64", "bf16")
INTEGERS = ("i32", "i32", "i8", "i16", "i64")
_SIZE_PALETTES = [(2, 3, 4), (2, 3, 4), (1, 2, 3), (1, 1, 2, 4), (2,), (3,), (4, 2), (2, 4, 6), (0, 1, 2, 3)]


def commas(items):
    return ", ".join(map(str, items))


def is_float(element):
    return "f" in element


def width(element):
    return int(element.lstrip("bfi"))


def affine_map(loop_count, subscripts):
    """A subscript is the number of a loop, or an expression as text."""
    results = [f"d{subscript}" if isinstance(subscript, int) else subscript for subscript in subscripts]
    return f"affine_map<({commas(f'd{loop}' for loop in range(loop_count))}) -> ({commas(results)})>"


def typed(values):
    return f"{commas(values)} : {commas(value.type for value in values)}"


class Scalar(NamedTuple):
    name: str
    element: str

    @property
    def type(self):
        return self.element

    def __str__(self):
        return self.name


class Axis(NamedTuple):
    size: int
    is_dynamic: bool = False

    def __str__(self):
        return "?" if self.is_dynamic else str(self.size)


class Tensor(NamedTuple):
    name: str
    element: str
    axes: tuple[Axis, ...]
    kind: str = "tensor"
    layout: str = ""

    @property
    def shape(self):
        return tuple(axis.size for axis in self.axes)

    @property
    def rank(self):
        return len(self.axes)

    @property
    def type(self):
        return f"{self.kind}<{''.join(f'{axis}x' for axis in self.axes)}{self.element}{self.layout}>"

    def __str__(self):
        return self.name


class Argument(NamedTuple):
    value: Scalar | Tensor
    number: int | None = None
    """What a size, offset or stride has to be. Other arguments may hold anything."""


class Writer:
    """Each program draws its own odds for the rare features, so that some are plain and some are dense with them."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.sizes = self.pick(*_SIZE_PALETTES)
        self.dynamic_odds = self.pick(0, 0, 0, 0, 0.3, 0.6, 1)
        self.permute_odds = self.pick(0, 0.2, 0.5, 0.9)
        self.odd_map_odds = self.pick(0, 0, 0.1, 0.3)
        self.mixed_type_odds = self.pick(0, 0, 0.3)
        self.usual_element = self.pick(*FLOATS, *INTEGERS, "f32", "i32")
        self.kind = "tensor"
        self.arguments = []
        self.tensors = []
        """Those that later ops may read."""
        self.results = []
        self.helpers = []
        """The text of each function that this one calls."""
        self.write_effect = None
        """If set, it is called with this writer at the start of each body."""
        self._blocks = [[]]
        self._count = 0

    def chance(self, odds):
        return self.rng.random() < odds

    def pick(self, *choices):
        return self.rng.choice(choices)

    def between(self, low, high):
        return self.rng.randint(low, high)

    def shuffled(self, items):
        items = list(items)
        return self.rng.sample(items, len(items))

    def flaw(self, *flaws):
        """The one way in which a pattern's shape is just missed; None, a third of the time, for a hit."""
        return None if self.chance(1 / 3) else self.pick(*flaws)

    def element(self):
        return self.pick(*FLOATS, *INTEGERS, "i1") if self.chance(self.mixed_type_odds) else self.usual_element

    def axis(self, size=None):
        return Axis(self.pick(*self.sizes) if size is None else size, self.chance(self.dynamic_odds))

    def axes(self, rank):
        return [self.axis() for _ in range(rank)]

    def fresh(self):
        self._count += 1
        return f"%v{self._count}"

    def line(self, text):
        self._blocks[-1].append(text)

    def scalar_op(self, text, element):
        name = self.fresh()
        self.line(f"{name} = {text}")
        return Scalar(name, element)

    def new(self, axes, element):
        """A name and a type for the result of the op that `define` is then given."""
        return Tensor(self.fresh(), element, tuple(axes), self.kind)

    def define(self, result, text):
        self.line(f"{result} = {text}")
        return result

    @property
    def depth(self):
        """How many blocks are being written."""
        return len(self._blocks)

    @contextmanager
    def region(self):
        """Collects the lines written meanwhile."""
        self._blocks.append([])
        yield self._blocks[-1]
        self._blocks.pop()

    @contextmanager
    def outside(self):
        """Writes in the function's own block, ahead of the op whose region is being written."""
        self._blocks.append(self._blocks[0])
        yield
        self._blocks.pop()

    @contextmanager
    def without_effects(self):
        saved, self.write_effect = self.write_effect, None
        yield
        self.write_effect = saved

    def start_body(self):
        if self.write_effect:
            self.write_effect(self)

    def literal(self, element, number=None):
        number = self.between(-5, 9) if number is None else number
        if element == "i1":
            return "true" if number % 2 else "false"
        return str(float(number)) if is_float(element) else str(number)

    def constant(self, element, number=None):
        suffix = "" if element == "i1" else f" : {element}"
        return self.scalar_op(f"arith.constant {self.literal(element, number)}{suffix}", element)

    def scalar(self, element):
        """A constant or an argument, from outside any region."""
        if self.chance(0.5):
            self.arguments.append(Argument(Scalar(self.fresh(), element)))
            return self.arguments[-1].value
        with self.outside():
            return self.constant(element)

    def index(self, number):
        """A value that is this number at run time: a tensor's size, an argument or a constant."""
        holders = [
            (tensor, at) for tensor in self.tensors for at, axis in enumerate(tensor.axes) if axis == (number, True)
        ]
        if holders and self.chance(0.7):
            return self.dim(*self.pick(*holders))
        if self.chance(0.6):
            return self.argument_holding(number)
        return self.constant("index", number)

    def argument_holding(self, number):
        self.arguments.append(Argument(Scalar(self.fresh(), "index"), number))
        return self.arguments[-1].value

    def dim(self, tensor, axis):
        return self.scalar_op(f"{tensor.kind}.dim {tensor}, {self.constant('index', axis)} : {tensor.type}", "index")

    def mixed(self, entries):
        """A list of sizes, offsets or strides. An entry is a value or an `Axis`; a dynamic one becomes a value."""
        spelled = [
            self.index(entry.size) if isinstance(entry, Axis) and entry.is_dynamic else entry for entry in entries
        ]
        return f"[{commas(spelled)}]"

    def argument(self, axes, element):
        tensor = self.new(axes, element)
        self.arguments.append(Argument(tensor))
        self.tensors.append(tensor)
        return tensor

    def empty(self, axes, element):
        sizes, result = [self.index(axis.size) for axis in axes if axis.is_dynamic], self.new(axes, element)
        return self.define(result, f"tensor.empty({commas(sizes)}) : {result.type}")

    def fill(self, axes, value):
        dest, result = self.destination(axes, value.element), self.new(axes, value.element)
        return self.define(result, f"linalg.fill ins({typed([value])}) outs({typed([dest])}) -> {result.type}")

    def dense(self, axes, element, *, splat):
        def nested(shape):
            return f"[{commas(nested(shape[1:]) for _ in range(shape[0]))}]" if shape else self.literal(element)

        result = self.new(axes, element)
        elements = nested(() if splat else result.shape) if math.prod(result.shape) else ""
        return self.define(result, f"arith.constant dense<{elements}> : {result.type}")

    def tensor(self, axes, element):
        """Any tensor of this type whose elements are all defined."""
        if self.kind == "memref":
            return self.argument(axes, element)
        known = [tensor for tensor in self.tensors if tensor.axes == tuple(axes) and tensor.element == element]
        if known and self.chance(0.4):
            return self.pick(*known)
        if self.chance(0.1):
            return self.fill(axes, self.scalar(element))
        if self.chance(0.15) and not any(axis.is_dynamic for axis in axes):
            return self.dense(axes, element, splat=self.chance(0.6))
        return self.argument(axes, element)

    def destination(self, axes, element):
        """A tensor for an op that overwrites all of it."""
        is_empty = self.kind == "tensor" and self.chance(0.75)
        return self.empty(axes, element) if is_empty else self.tensor(axes, element)

    def structured(self, head, inputs, inits, tail):
        """Write an op with `ins` and `outs`, and give what holds its results."""
        text = f"{head}{f' ins({typed(inputs)})' if inputs else ''} outs({typed(inits)}) {tail}"
        if self.kind == "memref":
            self.line(text)
            return inits
        results = [self.new(init.axes, init.element) for init in inits]
        self.line(f"{commas(results)} = {text}")
        return results

    def arrow(self, inits):
        return f"-> ({commas(init.type for init in inits)})" if self.kind == "tensor" else ""

    def body(self, operands, compute):
        """The block arguments for these operands, and the lines that yield what `compute` makes of them."""
        arguments = [Scalar(self.fresh(), operand.element) for operand in operands]
        with self.region() as lines:
            self.start_body()
            self.line(f"linalg.yield {typed(compute(*arguments))}")
        return commas(f"{argument}: {argument.type}" for argument in arguments), "\n  ".join(lines)

    def generic(self, inputs, inits, maps, compute, *, reductions=(), loop_count=None):
        """`maps` holds each operand's subscripts. By default the loops are those that the maps name by number."""
        if loop_count is None:
            loop_count = 1 + max([loop for map in maps for loop in map if isinstance(loop, int)], default=-1)
        iterators = ['"reduction"' if loop in reductions else '"parallel"' for loop in range(loop_count)]
        traits = f"indexing_maps = [{commas(affine_map(loop_count, map) for map in maps)}]"
        arguments, lines = self.body([*inputs, *inits], compute)
        head = f"linalg.generic {{{traits}, iterator_types = [{commas(iterators)}]}}"
        return self.structured(head, inputs, inits, f"{{\n^bb0({arguments}):\n  {lines}\n}} {self.arrow(inits)}")

    def text(self):
        arguments = commas(f"{argument.value}: {argument.value.type}" for argument in self.arguments)
        lines = [*self._blocks[0], f"return {typed(self.results)}" if self.results else "return"]
        body = "\n".join(lines).replace("\n", "\n  ")
        results = commas(value.type for value in self.results)
        return "".join([f"func.func @main({arguments}) -> ({results}) {{\n  {body}\n}}\n", *self.helpers])
