"""The tensor ops that stand between dispatches."""

from __future__ import annotations

from pyopt.dialects.iree_tensor_ext import GRAMMAR, Bitcasting, Conversion, PassThrough
from pyopt.dialects.util.hints import TYPE_OF_VALUE
from pyopt.families.parameters import Parameter
from pyopt.families.sized import OUTPUT, SOURCE, TARGET, Sized, SizedResults, spell_sizes, with_dims
from pyopt.interfaces.constants import constant_value, is_constant
from pyopt.interfaces.memory import viewed
from pyopt.ir import field
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX
from pyopt.ir.core import Effects, Op, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import Type, shapes_compatible
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer


class NamedParameter(Parameter, name="flow.parameter.named"): ...


def _verify_rank(op: Op, noun: str, indices: list[Value], tensor: Value) -> None:
    if len(indices) != tensor.type.rank:
        raise op.error(f"expected {tensor.type.rank} {noun} for '{tensor.type}', but got {len(indices)}")


def _verify_alike(op: Op, first: Value, second: Value) -> None:
    if first.type.element is not second.type.element or first.type.rank != second.type.rank:
        raise op.error(f"expected '{first.type}' and '{second.type}' to have one rank and element type")


class Constant(CustomOp, name="flow.tensor.constant"):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("constant_op")
    format = "$attributes $value"
    value, output = field.attribute(Attribute), field.result(A_RANKED_TENSOR, type=TYPE_OF_VALUE)


is_constant.always(True, Constant)
constant_value.of(Constant)(lambda op: op.value)


class DynamicConstant(CustomOp, name="flow.tensor.dynamic_constant"):
    """A constant whose sizes are hidden from the optimizer."""

    traits = Trait.PURE
    syntax = GRAMMAR.rule("dynamic_constant_op")
    format = "$attributes $value -> $type(output)"
    value, output = field.attribute(Attribute), field.result(A_RANKED_TENSOR)

    def verify_types(self) -> None:
        found, type = self.value.value_type, self.output.type
        if found is None or found.element is not type.element or not shapes_compatible(found, type):
            raise self.error(f"value does not fit the result type '{type}'")


class Allocation(SizedResults):
    syntax = GRAMMAR.rule("empty_op")
    format = f" : {OUTPUT} $keyword_attributes"
    output_dims, output = field.operands(AN_INDEX), field.result(A_RANKED_TENSOR)


class Empty(Allocation, name="flow.tensor.empty"):
    traits = Trait.PURE | Trait.SPECULATABLE_IF_STATIC


class Alloca(Allocation, name="flow.tensor.alloca"):
    def effects(self) -> Effects:
        return [(Effect.ALLOCATE, self.output)]


class Splat(SizedResults, name="flow.tensor.splat"):
    traits = Trait.PURE | Trait.SPECULATABLE_IF_STATIC
    syntax = GRAMMAR.rule("one_value_op")
    format = f"$value : {OUTPUT} $keyword_attributes"
    value, output_dims = field.operand(type=field.element_of("output")), field.operands(AN_INDEX)
    output = field.result(A_RANKED_TENSOR)


class Reshape(Conversion, name="flow.tensor.reshape"):
    def verify_types(self) -> None:
        super().verify_types()
        if self.source.type.element is not self.output.type.element:
            raise self.error("element types must match")


class Encode(Reshape, name="flow.tensor.encode"):
    """The same elements in another layout."""


class Bitcast(Bitcasting, name="flow.tensor.bitcast"): ...


class TieShape(PassThrough, name="flow.tensor.tie_shape"):
    syntax = GRAMMAR.rule("tie_shape_op")
    format = f"$source $attributes : {SOURCE}"


class Clone(PassThrough, name="flow.tensor.clone"):
    syntax = GRAMMAR.rule("one_value_op")
    format = f"$source : {SOURCE} $keyword_attributes"


class Transfer(PassThrough, name="flow.tensor.transfer"):
    syntax = GRAMMAR.rule("transfer_op")
    format = f"$source : {SOURCE} to $device $keyword_attributes"
    device = field.attribute(Attribute, "target")


class Barrier(PassThrough, name="flow.tensor.barrier"):
    syntax = GRAMMAR.rule("barrier_op")
    format = f"$source : {SOURCE} on $device $keyword_attributes"
    device = field.attribute(Attribute, "target")


class Load(Sized, name="flow.tensor.load"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("load_op")
    format = "$source{[$indices]} : " + f"{SOURCE} $keyword_attributes"
    source, source_dims, indices = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX), field.operands(AN_INDEX)
    element = field.result(type=field.element_of("source"))

    def verify_types(self) -> None:
        super().verify_types()
        _verify_rank(self, "indices", self.indices, self.source)


class Overwrite(SizedResults):
    """Gives `target` with a part replaced."""

    traits = Trait.PURE
    target: Value
    output = field.result(type=field.same_as("target"))

    def result_sizes(self, result: Value) -> list[Mixed]:
        return self.sizes_of(self.target) or []


class Store(Overwrite, name="flow.tensor.store"):
    syntax = GRAMMAR.rule("store_op")
    format = "$value, $target{[$indices]} : " + f"{TARGET} $keyword_attributes"
    value, target = field.operand(type=field.element_of("target")), field.operand(A_RANKED_TENSOR)
    target_dims, indices = field.operands(AN_INDEX), field.operands(AN_INDEX)

    def verify_types(self) -> None:
        super().verify_types()
        _verify_rank(self, "indices", self.indices, self.target)


class Update(Overwrite, name="flow.tensor.update"):
    syntax = GRAMMAR.rule("update_op")
    format = f"$source, $target[$starts] : {SOURCE} -> $tie{TARGET} $keyword_attributes"
    target, target_dims, starts = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX), field.operands(AN_INDEX)
    source, source_dims = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)

    @classmethod
    def read_tie(cls, p: Parser, name: Token | None) -> None:
        """The result is tied to the target, whichever value is named."""

    def write_tie(self, p: Printer) -> str:
        return f"{p.value(self.target)} as "

    def verify_types(self) -> None:
        super().verify_types()
        _verify_alike(self, self.source, self.target)
        _verify_rank(self, "start indices", self.starts, self.target)


class Slice(SizedResults, name="flow.tensor.slice"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("slice_op")
    format = f"$source[$starts for $lengths] : {SOURCE} -> {OUTPUT} $keyword_attributes"
    source, source_dims = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)
    starts, lengths, output_dims = field.operands(AN_INDEX), field.operands(AN_INDEX), field.operands(AN_INDEX)
    output = field.result(A_RANKED_TENSOR)

    def verify_types(self) -> None:
        super().verify_types()
        _verify_alike(self, self.source, self.output)
        _verify_rank(self, "start indices", self.starts, self.source)
        _verify_rank(self, "lengths", self.lengths, self.source)


class Trace(Sized, name="flow.tensor.trace"):
    """Logs tensors at run time."""

    syntax = GRAMMAR.rule("trace_op")
    format = "$key = [$traced(source, source_dims)] $keyword_attributes"
    source, source_dims, key = field.operands(A_RANKED_TENSOR), field.operands(AN_INDEX), field.string()

    @classmethod
    def read_traced(
        cls, p: Parser, written: list[tuple[Token, Type, list[Token] | None]]
    ) -> tuple[list[Value], list[Token]]:
        tensors = [p.resolve(name, type) for name, type, _ in written]
        return tensors, [size for _, _, sizes in written for size in sizes or ()]

    def write_traced(self, p: Printer) -> str:
        pairs = with_dims(self.source, self.source_dims)
        return ", ".join([p.typed_values([tensor]) + spell_sizes(p, dims) for tensor, dims in pairs])

    def effects(self) -> Effects:
        return [(Effect.WRITE, None)]


viewed.of(Reshape, Slice)(lambda op: op.source)
