"""The rewriter that an op's rule is given: it finds buffers and their types, allocates and copies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt import registry
from pyopt.dialects import memref, tensor
from pyopt.dialects.bufferization import AllocTensor, ToBuffer, ToTensor
from pyopt.dialects.memref.casts import only_forgets
from pyopt.dialects.memref.layout import space_of
from pyopt.interfaces.results import ReifiesShapes
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.branching import Branching
from pyopt.ir.core import Block, Op, Use, Value
from pyopt.ir.interned import Memo
from pyopt.ir.types import DYNAMIC, I64, Type
from pyopt.rewrite.observers import accept, wants_remarks
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferize.buffer_types import any_strides, contiguous, is_tensor, owner_of, tensor_positions
from pyopt.transforms.bufferize.conflicts import spell_value
from pyopt.transforms.bufferize.flow import Flow
from pyopt.transforms.bufferize.globals import Globals

_UNRANKED = "copying of unranked tensors is not implemented"


class Bufferizer(Rewriter):
    """Ops are rewritten one at a time. `to_tensor` and `to_buffer` join those that are done to those that are not."""

    def __init__(self, flow: Flow) -> None:
        super().__init__()
        self.flow = flow
        self.options = flow.options
        self.globals = Memo(Globals)
        """By module."""
        self.new_ops: list[Op] = []
        self.asked: list[Value] = []
        """The values whose buffer types are being worked out, outermost first. A loop meets its own again."""
        self._types: dict[Value, Type] = {}
        self._spaces: dict[Value, Attribute | None] = {}

    def inserted(self, op: Op) -> None:
        super().inserted(op)
        self.new_ops.append(op)

    # Types.

    def buffer_type(self, value: Value) -> Type:
        """The type that the value will have. Only a tensor's changes."""
        if not is_tensor(value):
            return value.type
        outer = self._types
        if value in outer:
            return outer[value]
        rule = self.flow.rule(owner_of(value))
        # Answers hold for one question, and only while the same block arguments are open.
        self._types = outer if value.producer and self.asked else {}
        self.asked.append(value)
        try:
            type = rule.buffer_type(value, self) if rule else self.unknown_type(value)
        finally:
            self.asked.pop()
            self._types = outer
        if self.asked:
            outer[value] = type
        return type

    def space(self, value: Value) -> Attribute | None:
        """The memory space of the value's buffer."""
        return space_of(self.buffer_type(value))

    def default_space(self, value: Value) -> Attribute | None:
        """The memory space of a tensor that nothing places."""
        type, by_encoding = value.type, self.options.use_encoding_for_memory_space
        if self.options.must_infer_memory_space or (by_encoding and not type.has_rank):
            raise owner_of(value).plain_error("could not infer memory space")
        return self.space_for(type)

    def space_for(self, type: Type) -> Attribute | None:
        encoding = tensor.encoding_of(type) if self.options.use_encoding_for_memory_space else None
        return plain_space(encoding)

    def unknown_type(self, value: Value) -> Type:
        """The buffer type of a tensor whose layout cannot be known."""
        convert = contiguous if self.options.unknown_type_conversion == "identity-layout-map" else any_strides
        return convert(value.type, self.default_space(value))

    def common_type(self, value: Value, sources: Iterable[Value], mismatch: str) -> Type:
        """The buffer type of a value that is one of the sources. If their spaces differ, `mismatch` is the error."""
        first, *others = dict.fromkeys(map(self.buffer_type, sources))
        if any(space_of(other) is not space_of(first) for other in others):
            raise owner_of(value).plain_error(mismatch)
        return any_strides(value.type, space_of(first)) if others else first

    # Buffers.

    def buffer(self, value: Value) -> Value:
        """The buffer of a tensor. Any other value is returned as it is."""
        if not is_tensor(value):
            return value
        if isinstance(value.producer, ToTensor):
            return value.producer.source
        with self.excursion():
            self.after_value(value)
            return self.to_buffer(value, self.buffer_type(value))

    def to_buffer(self, value: Value, type: Type) -> Value:
        return self.add(ToBuffer([value], [type]))

    def cast(self, buffer: Value, type: Type) -> Value:
        return memref.cast_to(self, buffer, type)

    def allocate(self, type: Type, dynamic_sizes: Sequence[Value] = ()) -> Value:
        alignment = self.options.buffer_alignment
        attributes = {"alignment": IntegerAttr(alignment, I64)} if alignment else None
        return self.add(memref.Alloc.from_groups([dynamic_sizes, []], [type], attributes))

    def dynamic_sizes(self, shaped: Value, type: Type) -> list[Value]:
        """The sizes of a tensor or buffer on the axes that the type leaves open."""
        return [self.add(self.new_dim(shaped, axis)) for axis, size in enumerate(type.shape) if size == DYNAMIC]

    def reified_sizes(self, value: Value) -> list[Value]:
        """Like `dynamic_sizes`, but from the operands of the tensor's producer where that can tell them."""
        shapes = value.producer.reify_shapes(self) if isinstance(value.producer, ReifiesShapes) else None
        if not shapes:
            return self.dynamic_sizes(value, value.type)
        sizes = zip(shapes[value.index], value.type.shape, strict=True)
        return [self.index(size) for size, static in sizes if static == DYNAMIC]

    def copy(self, source: Value, target: Value) -> None:
        self.insert(new_copy(self.options.copy_op, source, target))

    def convert(self, buffer: Value, type: Type, user: Op) -> Value:
        """The buffer as one of another layout or space: a cast if that cannot fail, and otherwise a copy."""
        source = buffer.type
        if source is type or not (source.has_rank and type.has_rank):
            return self.cast(buffer, type)
        if memref.can_cast(source, type) and only_forgets(source.with_shape(type.shape), type):
            return self.cast(buffer, type)
        self.explain(user, f"a buffer of type {source} cannot be cast to {type}")
        copy = self.allocate(type, self.dynamic_sizes(buffer, type))
        self.copy(buffer, copy)
        return copy

    # Replacing ops.

    def replace_with_buffers(self, op: Op, values: Sequence[Value]) -> None:
        """Replace the op, given a buffer for each tensor result and a plain value for each other."""
        replacements = list(values)
        for result in op.results:
            if is_tensor(result):
                self.after(op)
                replacements[result.index] = self.add(ToTensor([values[result.index]], [result.type]))
        self.replace(op, replacements)

    def rebuild(self, op: Op) -> None:
        """Replace an op by the same op on buffers. A tensor result goes, since its operand's buffer stands for it."""
        operands = [self.buffer(value) for value in op.operands]
        types = [result.type for result in op.results if not is_tensor(result)]
        regions = [region.take() for region in op.regions]
        kept = iter(self.insert(type(op)(operands, types, op.attributes, regions, (), op.segments)).results)
        values = [
            operands[self._written_position(result)] if is_tensor(result) else next(kept) for result in op.results
        ]
        self.replace_with_buffers(op, values)

    def _written_position(self, result: Value) -> int:
        sources = self.flow.sources(result)
        if len(sources) != 1:
            raise owner_of(result).error("has a result that is no operand's buffer, so its rule must define 'rewrite'")
        return sources[0].use[1]

    def retype_arguments(self, block: Block, types: Sequence[Type]) -> list[Op]:
        """Make the block's tensor arguments buffers. Gives the `to_tensor` ops that now stand for them."""
        conversions: list[Op] = []
        with self.excursion():
            self.at_start(block)
            for argument, type in zip(block.arguments, types, strict=True):
                if argument.type is not type:
                    conversion = ToTensor((), [argument.type])
                    self.replace_uses(argument, conversion.result)
                    argument.type = type
                    conversion.set_operands([argument])
                    conversions.append(self.insert(conversion))
        return conversions

    def bufferize_block(self, block: Block) -> None:
        """Make a block take buffers, and the branches to it pass them."""
        types = [self.buffer_type(argument) for argument in block.arguments]
        conversions = self.retype_arguments(block, types)
        for conversion in conversions:
            self.move(conversion, block, block.first)
        for branch, successor in reversed(block.uses):
            if not isinstance(branch, Branching):
                raise branch.error("cannot bufferize ops with block references that do not implement BranchOpInterface")
            for index, type in zip(branch.successor_operand_range(successor), types, strict=True):
                if is_tensor(value := branch.operands[index]):
                    with self.excursion():
                        self.after_value(value)
                        self.set_operand(branch, index, self.cast(self.to_buffer(value, self.buffer_type(value)), type))

    # Copies, made while the program is still on tensors.

    def explain(self, op: Op, reason: str) -> None:
        accept("bufferize", reason, op)

    def new_tensor(self, like: Value, *, copy: bool) -> Value:
        """A tensor in a buffer of its own, with the sizes of `like`, and perhaps its elements."""
        type = like.type
        if not type.has_rank:
            raise owner_of(like).plain_error(_UNRANKED)
        if copy:
            return self.add(AllocTensor.from_groups([[], [like], []], [type]))
        sizes = self.reified_sizes(like)
        space = self._lasting_space(like) or self.space_for(type)
        return self.add(AllocTensor.from_groups([sizes, [], []], [type], {"memory_space": space} if space else None))

    def _lasting_space(self, value: Value) -> Attribute | None:
        """Like `space`, but a long chain of updates is followed only once. Later copies change layouts, not spaces."""
        chain = [value]
        while chain[-1] not in self._spaces and (op := chain[-1].producer) and (rule := self.flow.rule(op)):
            sources = rule.sources(chain[-1])
            if not sources or not rule.keeps_space:
                break
            chain.append(sources[0].source)
        space = self._spaces[chain[-1]] if chain[-1] in self._spaces else self.space(chain[-1])
        self._spaces.update(dict.fromkeys(chain, space))
        return space

    def copy_operands(self, op: Op) -> None:
        """Give each operand that is not in place a new buffer. Of a view, only what it shows is copied."""
        uses = [(op, index) for index in tensor_positions(op) if not self.flow.is_in_place((op, index))]
        plans = [(use, self._view_made_by(use), self.flow.needs_contents(use)) for use in uses]
        following = op.next
        for use, view, copy in plans:
            value = view or op.operands[use[1]]
            if not value.type.has_rank:
                raise op.plain_error(_UNRANKED)
            if wants_remarks():
                what = f"{spell_value(value)} {'is copied' if copy else 'gets a new buffer, with nothing to copy'}"
                self.explain(op, f"{what}: {self.flow.why_not_in_place(use)}")
            self.block, self.anchor = op.block, following if view else op
            fresh = self.new_tensor(value, copy=copy)
            for user, index in list(reversed(view.uses)) if view else [use]:
                if user is not fresh.producer and not isinstance(user, tensor.Dim):
                    self.set_operand(user, index, fresh)

    def _view_made_by(self, use: Use) -> Value | None:
        """The one result that shows the operand and nothing else, if the op does not write it."""
        aliases = self.flow.aliases(use)
        if len(aliases) != 1 or self.flow.writes(use):
            return None
        view = aliases[0].value
        return view if view.producer is use[0] and view.type.has_rank and len(self.flow.sources(view)) == 1 else None


def plain_space(space: Attribute | None) -> Attribute | None:
    """A memory space as types hold it, where 0 is the default."""
    return None if isinstance(space, IntegerAttr) and space.value == 0 else space


def new_copy(name: str, source: Value, target: Value) -> Op:
    """A `memref.copy`, or a structured op of this name."""
    kind = registry.op_class(name)
    return memref.Copy([source, target]) if kind is memref.Copy else kind.build([source], target)
