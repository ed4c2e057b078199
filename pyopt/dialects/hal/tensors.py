"""Between tensors and the buffer views that a caller passes."""

from __future__ import annotations

from pyopt.dialects.hal.types import A_BUFFER_VIEW, A_FENCE, A_STORAGE, GRAMMAR
from pyopt.families.sized import OUTPUT, SOURCE, Sized, SizedResults
from pyopt.interfaces.handles import Carried, carried_size, carried_tensor, forwarded, is_input
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, Attributes, TypeAttr
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX
from pyopt.ir.core import Effects, Value
from pyopt.ir.inference import TypeRule
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import INDEX, IntegerType, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.printer import Printer

_ON = "{ on($affinity)}"
_WAIT = "{ wait($wait_fence) =>}"


class Placed(Sized):
    affinity = field.optional_attribute(Attribute)


def _spell_encoding(p: Printer, encoding: Type, type: Type) -> str:
    return "" if encoding is type else f"{p.type(encoding)} as "


class Import(Placed, SizedResults, name="hal.tensor.import"):
    syntax = GRAMMAR.rule("import_op")
    format = (
        _ON + _WAIT + "{ $consume} $source{ offset($byte_offset)}{ $label} : $type(source) -> "
        f"$encoding(target_encoding){OUTPUT} $attributes"
    )
    source, output_dims = field.operand(A_STORAGE), field.operands(AN_INDEX)
    wait_fence, byte_offset = field.optional_operand(A_FENCE), field.optional_operand(AN_INDEX)
    output = field.result(A_RANKED_TENSOR)
    target_encoding = field.optional_attribute(TypeAttr)
    consume, label = field.flag(), field.optional(field.string("name"))

    @property
    def outer_type(self) -> Type:
        """What the caller takes the tensor for, such as unsigned where the program's type is signless."""
        return self.target_encoding.value if self.target_encoding else self.output.type

    def implied_attributes(self) -> Attributes:
        return {"target_encoding": TypeAttr(self.outer_type)}

    def write_encoding(self, p: Printer) -> str:
        return _spell_encoding(p, self.outer_type, self.output.type)

    def effects(self) -> Effects:
        return [(Effect.READ, self.source)]


class Export(Placed, name="hal.tensor.export"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("export_op")
    format = _ON + " $source{ $label} : " + f"$encoding(source_encoding){SOURCE} -> $type(view) $attributes"
    source, source_dims = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)
    view = field.result(A_STORAGE)
    source_encoding, label = field.optional_attribute(TypeAttr), field.optional(field.string("name"))

    @property
    def outer_type(self) -> Type:
        return self.source_encoding.value if self.source_encoding else self.source.type

    def implied_attributes(self) -> Attributes:
        return {"source_encoding": TypeAttr(self.outer_type)}

    def write_encoding(self, p: Printer) -> str:
        return _spell_encoding(p, self.outer_type, self.source.type)


class Alias(Placed, SizedResults, name="hal.tensor.alias"):
    """The tensor, now held in the caller's storage."""

    syntax = GRAMMAR.rule("alias_op")
    format = f"{_ON}{_WAIT} $source : {SOURCE} to $storage : $type(storage) $attributes"
    source, source_dims = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)
    storage, wait_fence = field.operand(A_STORAGE), field.optional_operand(A_FENCE)
    output = field.result(type=field.same_as("source"))

    def effects(self) -> Effects:
        return [(Effect.WRITE, self.storage)]


class Transients(Placed, SizedResults, name="hal.tensor.transients"):
    """Offers scratch memory for computing the tensor."""

    traits = Trait.PURE
    syntax = GRAMMAR.rule("transients_op")
    format = f"{_ON} $source : {SOURCE} from $storage : $type(storage) $attributes"
    source, source_dims, storage = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX), field.operand(A_STORAGE)
    output = field.result(type=field.same_as("source"))


class Barrier(CustomOp, name="hal.tensor.barrier"):
    """Signals the fence once the tensors are ready."""

    syntax = GRAMMAR.rule("barrier_op")
    format = "join($typed(sources)) => $signal_fence : $type(signal_fence) $keyword_attributes"
    sources, signal_fence = field.operands(A_RANKED_TENSOR), field.operand(A_FENCE)
    outputs = field.results(type=TypeRule(list, "sources", description="each result has the type of its operand"))

    def effects(self) -> Effects:
        return [(Effect.WRITE, self.signal_fence)]


class Dim(CustomOp, name="hal.buffer_view.dim"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("dim_op")
    format = "<$view : $type(view)>[$index] : $type(size) $keyword_attributes"
    view, size = field.operand(A_BUFFER_VIEW), field.result(AN_INDEX)
    index = field.integer(type=INDEX)


class Rank(CustomOp, name="hal.buffer_view.rank"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("query_op")
    format = "<$view : $type(view)> : $type(rank) $keyword_attributes"
    view, rank = field.operand(A_BUFFER_VIEW), field.result(AN_INDEX)


def _carried(tensor: Value, outer: Type) -> Carried:
    """The caller's type counts where it differs only in being signed or unsigned."""
    element = outer.element
    signless = outer.with_element(IntegerType(element.width)) if isinstance(element, IntegerType) else outer
    return Carried(tensor, outer if signless is tensor.type else tensor.type)


@carried_tensor.of(Import)
def _imported(op: Import, handle: Value) -> Carried | None:
    return _carried(op.output, op.outer_type) if handle is op.source else None


@carried_tensor.of(Export)
def _exported(op: Export, handle: Value) -> Carried | None:
    return _carried(op.source, op.outer_type)


@carried_tensor.of(Alias)
def _stored(op: Alias, handle: Value) -> Carried | None:
    return Carried(op.source, op.source.type, is_written=True) if handle is op.storage else None


is_input.always(True, Import)
carried_size.of(Dim)(lambda op: (op.view, op.index.value))
forwarded.of(Alias, Transients, Barrier)(lambda op: zip(op.results, op.operands, strict=False))
