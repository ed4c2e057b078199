"""What an op tells bufferization: how it treats the buffers of its tensors, and how it is written on buffers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from pyopt.interfaces import interface
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.core import Op, Region, Use, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.transforms.bufferize.buffer_types import is_tensor, owner_of, tensor_positions

if TYPE_CHECKING:
    from pyopt.rewrite.rewriter import Rewriter
    from pyopt.transforms.bufferize.bufferizer import Bufferizer
    from pyopt.transforms.bufferize.flow import Flow

AnOp = TypeVar("AnOp", bound=Op)
ARule = TypeVar("ARule", bound=type)


class Alias(NamedTuple):
    """`value` may share the buffer of the operand `use`, if that operand is used in place."""

    use: Use
    value: Value
    is_whole: bool = True
    """It is the same buffer, and not a part of it."""
    is_certain: bool = True
    """It is so on every run."""

    @property
    def source(self) -> Value:
        return self.use[0].operands[self.use[1]]


class Bufferizable(Generic[AnOp]):
    """The rule of one op. Operands are named by position, and only tensors are asked about.

    Unless a subclass says otherwise, the op reads every operand. If it is destination-style, it also writes each init,
    whose buffer becomes the result's. Any other result is a buffer of its own.
    """

    allows_branches: ClassVar[bool] = False
    """Its regions may have several blocks."""
    keeps_space: ClassVar[bool] = True
    """A result that may share the buffer of an operand is in that operand's memory space."""
    computes_in_operands: ClassVar[bool] = False
    """It may read back what it has written to an operand, so two that it writes cannot share a buffer."""
    is_boundary: ClassVar[bool] = False
    """It is bufferized only with function boundaries."""

    def __init__(self, op: AnOp, flow: Flow) -> None:
        self.op = op
        self.flow = flow

    def rewrite(self, rewriter: Bufferizer) -> None:
        """Replace the op by ops on `rewriter.buffer(operand)`. Every copy that it needs has been made."""
        rewriter.rebuild(self.op)

    # What it does to its operands.

    def reads(self, index: int) -> bool:
        """Whether the operand's elements matter, be it only because the op leaves some of them in its result."""
        return True

    def writes(self, index: int) -> bool:
        return isinstance(self.op, DestinationStyle) and index in self.op.init_positions

    def aliases(self, index: int) -> Sequence[Alias]:
        """The values that may share the operand's buffer."""
        op = self.op
        if isinstance(op, DestinationStyle) and index in (inits := op.init_positions):
            return [Alias((op, index), op.results[index - inits.start])]
        return ()

    def must_be_in_place(self, index: int) -> bool:
        """A tensor of unknown rank cannot be copied."""
        return not self.op.operands[index].type.has_rank

    def is_elementwise(self, read: int, written: int) -> bool:
        """Whether each element of the one operand is read only before the same element of the other is written."""
        return False

    # What its results and block arguments are.

    def sources(self, value: Value) -> Sequence[Alias]:
        """The operands, its own or those of ops inside it, whose buffer the value may share."""
        return [alias for index in tensor_positions(self.op) for alias in self.aliases(index) if alias.value is value]

    def shared_results(self) -> Iterable[Sequence[Value]]:
        """Groups of results that may share a buffer with each other, whatever is decided about the operands."""
        return ()

    def is_writable(self, value: Value) -> bool:
        return value.producer is not None

    def defines(self, result: Value) -> bool:
        """Whether the op gives the result its elements, and does not just pass some on or leave them undefined."""
        flow, sources = self.flow, self.sources(result)
        if not sources or any(flow.writes(alias.use) for alias in sources):
            return True
        if not self.op.regions:
            return False

        def is_outside(value: Value) -> bool:
            return not self.op.contains(owner_of(value))

        ends = flow.trace([alias.source for alias in sources], lambda value: is_outside(value) or flow.defines(value))
        return any(not is_outside(value) and flow.defines(value) for value in ends)

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        """The type of the value's buffer, asked before the op is rewritten."""
        sources = self.sources(value) if value.producer else ()
        if sources and sources[0].is_whole:
            return rewriter.buffer_type(sources[0].source)
        return rewriter.unknown_type(value)

    # For ops with regions.

    def repeats(self, region: Region) -> bool:
        """Whether the region may run more than once."""
        return may_repeat(self.op)

    def runs_in_parallel(self, region: Region) -> bool:
        return False

    def has_tensors(self) -> bool:
        """Whether anything is left to rewrite."""
        return has_tensors(self.op)

    def check_input(self) -> None:
        """Raise an error if the op cannot be analysed."""

    def check_decisions(self) -> None:
        """Raise an error if the analysis has decided something that `rewrite` cannot follow."""

    def insert_copies(self, rewriter: Bufferizer) -> None:
        """Give each operand that is not used in place a buffer of its own."""
        rewriter.copy_operands(self.op)


class BufferizableView(Bufferizable[AnOp]):
    """The rule of an op whose result shows its first operand, and which touches no element."""

    is_whole: ClassVar[bool] = True

    def reads(self, index: int) -> bool:
        return index != 0

    def aliases(self, index: int) -> Sequence[Alias]:
        return [Alias((self.op, 0), self.op.result, self.is_whole)] if index == 0 else ()


class Insertion(Bufferizable[AnOp]):
    """The rule of an op that puts its first operand into a part of its second, and keeps the rest.

    Unless a subclass says otherwise, the part is the whole.
    """

    SOURCE, DESTINATION = 0, 1

    def is_same_part(self, value: Value) -> bool:
        """Whether the value is that very part of the destination, as it was before."""
        return value is self.op.operands[self.DESTINATION] and value.producer is not None

    def is_simultaneous_with(self, op: Op) -> bool:
        """Whether the op is sure to have read its operands before this one writes."""
        return False

    def group(self) -> Sequence[Insertion[Any]]:
        """This insertion, and those that are made into the same tensor at the same time."""
        return [self]

    def part_operands(self) -> list[Value]:
        """The values that `extract_part` uses."""
        return self.op.operands[self.DESTINATION :]

    def extract_part(self, rewriter: Rewriter) -> Value | None:
        """Build the part as a tensor, if that can be done."""
        return self.op.operands[self.DESTINATION]


def has_tensors(op: Op) -> bool:
    if any(map(is_tensor, op.results)) or any(map(is_tensor, op.operands)):
        return True
    return any(is_tensor(value) for region in op.regions for block in region.blocks for value in block.arguments)


def may_repeat(op: Op) -> bool:
    """Whether its regions may run again on the same outer values. As upstream, an unregistered op is no loop."""
    return not op.traits & (Trait.RUNS_REGIONS_ONCE | Trait.ISOLATED | Trait.UNREGISTERED)


@interface
def rule_class(op: Op) -> type[Bufferizable[Op]] | None:
    return None


def bufferizes(*kinds: type[Op]) -> Callable[[ARule], ARule]:
    """Decorate a subclass of `Bufferizable` to make it the rule of these op classes and their subclasses."""

    def attach(rule: ARule) -> ARule:
        rule_class.always(rule, *kinds)
        return rule

    return attach
