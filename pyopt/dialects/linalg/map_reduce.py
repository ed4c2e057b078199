"""`linalg.map` and `linalg.reduce`: fixed maps around a body of the user's own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt import registry
from pyopt.dialects.linalg.loops import Maps
from pyopt.dialects.linalg.movement import A_RANKED_OPERAND, axes_attributes, map_without, write_axes
from pyopt.dialects.linalg.named import tensor_types
from pyopt.dialects.linalg.structured import GRAMMAR, PARALLEL, REDUCTION, Structured, Yield, scalar_type
from pyopt.ir import field
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attributes, EnumAttr
from pyopt.ir.constraints import A_TENSOR
from pyopt.ir.core import Block, Folded, Op, Region, Value
from pyopt.syntax.op_actions import unknown_op
from pyopt.syntax.parser import Argument, Parser
from pyopt.syntax.printer import Printer

_NO_FAST_MATH = EnumAttr("arith.fastmath", "none")


class Payload(NamedTuple):
    """The one op that a short form names in place of a body."""

    kind: type[Op]
    attributes: Attributes | None


@GRAMMAR.action
def payload(p: Parser, name: str, attributes: Attributes | None) -> Payload:
    return Payload(registry.find_op(name) or unknown_op(p, name), attributes)


@GRAMMAR.action
def body_arguments(p: Parser, arguments: list[Argument] | None) -> None:
    p.enter(arguments or ())


@GRAMMAR.action
def long_body(p: Parser, _: None, region: Region) -> Region:
    return region


def _listed(shape: Sequence[int]) -> str:
    return ", ".join(map(str, shape))


class WithPayload(Structured):
    result_tensors = field.results(A_TENSOR)

    @staticmethod
    def payload_operands(arguments: Sequence[Value]) -> list[Value]:
        """What a short form's op takes, of the body's arguments."""
        raise NotImplementedError

    @classmethod
    def read_body(cls, p: Parser, short: Payload | None, operands: list[Value], region: Region | None) -> Region:
        if region is not None and short is None:
            return region
        if region is not None or short is None:
            raise p.op_error("expected either a body or the name of one op in braces")
        if not operands:
            return Region()  # The verifier reports the missing operands.
        block = Block([scalar_type(value.type) for value in operands])
        op = p.create(short.kind, cls.payload_operands(block.arguments), block.argument_types[-1:], short.attributes)
        block.insert(op)
        block.insert(Yield(op.results, location=op.location))
        return Region(block)

    def write_around(self, p: Printer, axes: str = "") -> str:
        op, *rest = self.body.ops
        is_short = (
            len(rest) == 1
            and len(op.results) == 1
            and self.yielded == op.results
            and op.operands == self.payload_operands(self.body.arguments)
            and op.operands
            and not (op.regions or op.has_segments)
        )
        short = ""
        if is_short:
            defaults = {name: declared.default for name, declared in op.inherent.items() if declared.default}
            shown = [item for item in {**defaults, **op.attributes}.items() if item[1] is not _NO_FAST_MATH]
            short = f" {{ {op.name}{f' {p.dictionary(shown)}' if shown else ''} }}"
        head = f"{short}{self.write_operands(p)}{axes}{p.attributes(self, *self.inherent)}"
        if is_short:
            return head
        outer, p.newline = p.newline, f"{p.newline}  "
        arguments = ", ".join(map(p.argument, self.body.arguments))
        body = f"{p.newline}({arguments}) {p.region(self.regions[0], arguments=False)}"
        p.newline = outer
        return head + body

    def argument_names(self, region: Region) -> Sequence[str]:
        return ["in"] * self.input_count + ["init"] * len(self.inits)

    def verify(self) -> None:
        if not self.regions[0].blocks:
            raise self.error("region #0 failed to verify constraint: region with 1 blocks")

    def fold(self) -> Folded:
        """Its verifier wants equal sizes, so it cannot look through a cast."""
        return None


class Map(WithPayload, name="linalg.map"):
    syntax = GRAMMAR.rule("map_op")
    result_name = "mapped"
    ins, init = field.operands(A_RANKED_OPERAND), field.operand(A_RANKED_OPERAND)

    @property
    def input_count(self) -> int:
        return len(self.operands) - 1

    @property
    def maps(self) -> Maps:
        return (AffineMap.identity(self.init.type.rank),) * len(self.operands)

    @property
    def iterators(self) -> tuple[str, ...]:
        return (PARALLEL,) * self.init.type.rank

    @staticmethod
    def payload_operands(arguments: Sequence[Value]) -> list[Value]:
        return list(arguments[:-1])

    @classmethod
    def build(cls, inputs: Sequence[Value], init: Value, region: Region) -> Map:
        return cls([*inputs, init], tensor_types([init]), None, [region])

    @classmethod
    def read(
        cls,
        p: Parser,
        short: Payload | None,
        inputs: list[Value] | None,
        inits: list[Value] | None,
        attributes: Attributes | None,
        region: Region | None,
    ) -> Op:
        operands = (inputs or []) + (inits or [])
        region = cls.read_body(p, short, operands, region)
        if region.blocks and len(region.blocks[0].arguments) == len(operands) - 1:
            # Before LLVM 22 the body had no argument for the init.
            region.blocks[0].add_argument(scalar_type(operands[-1].type))
        return p.create(cls, operands, tensor_types(inits or ()), attributes, [region])

    def write(self, p: Printer) -> str:
        return self.write_around(p)

    def verify(self) -> None:
        super().verify()
        arguments, shape = self.body.arguments, self.init.type.shape
        if len(arguments) != len(self.operands):
            raise self.error(
                "expects number of operands to match the arity of mapper, "
                f"but got: {len(self.operands)} and {len(arguments)}"
            )
        for value, argument in zip(self.ins, arguments, strict=False):
            if value.type.element is not argument.type:
                raise self.error(
                    f"expected element type of input '{value.type.element}' to match bbArg type '{argument.type}'"
                )
        for value in self.ins:
            if value.type.shape != shape:
                raise self.error(
                    f"expected shape of input ({_listed(value.type.shape)}) to match shape of output ({_listed(shape)})"
                )


class Reduce(WithPayload, name="linalg.reduce"):
    """Has as many inits as inputs."""

    syntax = GRAMMAR.rule("reduce_op")
    result_name = "reduced"
    ins_and_outs = field.operands(A_RANKED_OPERAND)
    dimensions = field.integers()

    @property
    def input_count(self) -> int:
        return len(self.operands) // 2

    @property
    def maps(self) -> Maps:
        rank, count = self.operands[0].type.rank, self.input_count
        return (AffineMap.identity(rank),) * count + (map_without(rank, self.dimensions),) * count

    @property
    def iterators(self) -> tuple[str, ...]:
        reduced = self.dimensions
        return tuple([REDUCTION if axis in reduced else PARALLEL for axis in range(self.operands[0].type.rank)])

    @staticmethod
    def payload_operands(arguments: Sequence[Value]) -> list[Value]:
        return [*arguments[-1:], *arguments[:-1]]

    @classmethod
    def build(
        cls, inputs: Sequence[Value], inits: Sequence[Value], dimensions: Sequence[int], region: Region
    ) -> Reduce:
        return cls([*inputs, *inits], tensor_types(inits), axes_attributes("dimensions", tuple(dimensions)), [region])

    @classmethod
    def read(
        cls,
        p: Parser,
        short: Payload | None,
        inputs: list[Value],
        inits: list[Value],
        dimensions: list[int],
        extra: Attributes | None,
        region: Region | None,
    ) -> Op:
        if len(inputs) != len(inits):
            raise p.op_error(f"expected equal number of inputs and outputs, got {len(inputs)} and {len(inits)}")
        attributes = axes_attributes("dimensions", tuple(dimensions))
        region = cls.read_body(p, short, inputs + inits, region)
        return p.create(
            cls, inputs + inits, tensor_types(inits), {**extra, **attributes} if extra else attributes, [region]
        )

    def write(self, p: Printer) -> str:
        return self.write_around(p, write_axes("dimensions", self.dimensions))

    def verify(self) -> None:
        super().verify()
        if list(self.dimensions) != sorted(set(self.dimensions)):
            raise self.error(
                "attribute 'dimensions' failed to satisfy constraint: "
                "i64 dense array attribute should be in increasing order"
            )
        if not self.operands or len(self.operands) % 2:
            raise self.error("expected equal number of inputs and outputs, and at least one of each")
        self._verify_shapes()
        if len(self.body.arguments) != len(self.operands):
            raise self.error("mismatching number of operands and block arguments")
        for value, argument in zip(self.operands, self.body.arguments, strict=True):
            if value.type.element is not argument.type:
                raise self.error(
                    f"{'input' if argument.index < self.input_count else 'output'} element type "
                    f"'{value.type.element}' does not match corresponding block argument type '{argument.type}'"
                )

    def _verify_shapes(self) -> None:
        for side, values in ("input", self.inputs), ("output", self.inits):
            for index, value in enumerate(values):
                if value.type.shape != values[0].type.shape:
                    raise self.error(
                        f"expects all {side}s to have the same shapes. "
                        f"Shape at {side}-index {index} is not equal to the shape at {side}-index 0."
                    )
        source, target = self.operands[0].type.shape, self.operands[-1].type.shape
        if not all(0 <= axis < len(source) for axis in self.dimensions):
            raise self.error(f"dimensions for reduction should be in the range [0, {len(source) - 1}].")
        kept = tuple([size for axis, size in enumerate(source) if axis not in self.dimensions])
        if len(kept) != len(target):
            raise self.error(
                f"number of dimensions after reduction {len(kept)} doesn't match the init rank {len(target)}"
            )
        if kept != target:
            raise self.error(
                f"init dimensions [{_listed(target)}] doesn't match input dimensions after reduction [{_listed(kept)}]"
            )
