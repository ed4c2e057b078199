"""Values, ops, blocks and regions. Edits here notify no one: patterns go through a rewriter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, TypeAlias, TypeVar

from pyopt.ir import field
from pyopt.ir.attributes import Attribute, Attributes
from pyopt.ir.locations import UNKNOWN, Location
from pyopt.ir.parts import Parts
from pyopt.ir.speculation import is_declared_speculatable
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.support.diagnostics import Error, Place

if TYPE_CHECKING:
    AnOp = TypeVar("AnOp", bound="Op")


OP_CLASSES: dict[str, type[Op]] = {}
"""Every op class defined so far, by name."""

NO_ATTRIBUTES: Final[Attributes] = {}


class InPlace:
    """The answer of a fold that changed its op and left the results standing."""


IN_PLACE: Final = InPlace()
Folded: TypeAlias = "Value | Attribute | Sequence[Value | Attribute] | InPlace | None"
Effects: TypeAlias = "Sequence[tuple[str, Value | None]] | None"
Use: TypeAlias = "tuple[Op, int]"
CloneMap: TypeAlias = "dict[Any, Any]"
"""Maps old values and blocks to their copies."""


class Value:
    """An op's result, or a block argument (whose `producer` is None)."""

    __slots__ = ("index", "name", "producer", "type", "uses")

    def __init__(self, type: Type, producer: Op | None = None, index: int = 0) -> None:
        self.type = type
        self.producer = producer
        self.index = index
        self.name: str | None = None
        """Its name in the input, under --keep-names."""
        self.uses: dict[Use, None] = {}
        """(user, operand index), oldest first. Upstream walks them newest first."""

    @property
    def users(self) -> list[Op]:
        """The ops that use this value, in upstream's order. An op appears once for each use."""
        return [user for user, _ in reversed(self.uses)]

    @property
    def block(self) -> Block | None:
        return self.producer.block if self.producer else None

    @property
    def constant(self) -> Attribute | None:
        producer = self.producer
        if producer is not None and producer.traits & Trait.CONSTANT:
            value = producer.fold()
            assert isinstance(value, Attribute)
            return value
        return None

    def replace_uses(self, new: Value) -> None:
        for user, index in list(reversed(self.uses)):
            user.set_operand(index, new)

    def __repr__(self) -> str:
        return f"<{self.producer.name if self.producer else 'argument'} #{self.index}: {self.type}>"


class BlockArgument(Value):
    __slots__ = ("location", "owner")

    def __init__(self, type: Type, owner: Block, index: int, location: Location) -> None:
        Value.__init__(self, type, None, index)
        self.owner = owner
        self.location = location

    @property
    def block(self) -> Block:
        return self.owner


class _NotAValueError(Error, AttributeError):
    pass


class _OnlyOnValues:
    """Stands on an op for what its result has, so that passing the one for the other gets a sentence."""

    def __get__(self, op: Op | None, owner: object) -> object:
        if op is None:
            return self
        raise _NotAValueError(f"the op '{op.name}' is used where a Value is needed: pass its .result", op.place())


class Op:
    """An operation. `class AddI(Op, name="arith.addi")` registers one; see `field` for its parts."""

    name: str = ""
    dialect: str = ""
    traits: ClassVar[int] = 0
    region_count: ClassVar[int | None] = 0
    """None allows any number; likewise for successors."""
    successor_count: ClassVar[int | None] = 0
    parents: ClassVar[tuple[str, ...]] = ()
    """The only ops that may hold this one, if it matters."""
    result_name: ClassVar[str | None] = None
    default_dialect: ClassVar[str] = ""
    """Ops of this dialect drop their prefix directly inside this op."""

    operand_groups: ClassVar[tuple[field.Group, ...]] = ()
    result_groups: ClassVar[tuple[field.Group, ...]] = ()
    has_segments: ClassVar[bool] = False
    inherent: ClassVar[Mapping[str, field.Inherent]] = {}

    successors: Sequence[Block] = ()
    block: Block | None = None
    previous: Op | None = None
    next: Op | None = None
    _order = 0.0
    authors: tuple[str, ...] = ()
    """The last few patterns that built or changed this op, for the verifier to name if it is invalid."""

    if not TYPE_CHECKING:
        type = uses = _OnlyOnValues()

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            cls.name, cls.dialect = name, name.partition(".")[0]
            OP_CLASSES[name] = cls
        field.install(cls)

    def __init__(
        self,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        attributes: Attributes | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
        segments: tuple[int, ...] = (),
        location: Location = UNKNOWN,
    ) -> None:
        self.operands = operands = list(operands)
        for index, value in enumerate(operands):
            value.uses[self, index] = None
        results: list[Value] = []
        for type in result_types:
            results.append(Value(type, self, len(results)))
        self.results = results
        self.attributes = attributes or NO_ATTRIBUTES
        """Inherent and discardable alike. Ops share these mappings, so replace, never mutate."""
        self.regions = regions
        for region in regions:
            region.parent = self
        if successors:
            self.set_successors(successors)
        self.segments = segments
        """The size of each operand group, where `has_segments`."""
        self.location = location

    @classmethod
    def from_groups(
        cls: type[AnOp],
        groups: Sequence[Sequence[Value]],
        result_types: Iterable[Type] = (),
        attributes: Attributes | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
    ) -> AnOp:
        """Build from one list of values for each declared operand group."""
        segments = tuple(map(len, groups)) if cls.has_segments else ()
        operands = [value for group in groups for value in group]
        return cls(operands, result_types, attributes, regions, successors, segments)

    @classmethod
    def build(cls: type[AnOp], *arguments: Any, **named: Any) -> AnOp:
        """A new op, in no block yet, from its operands, then its required attributes, then its result types.

        Any field may be given by name, and a lone result as `type`. Attributes may be plain Python values, and result
        types that follow from the rest may be left out. `regions` and `successors` go by name.
        """
        regions = named.pop("regions", None) or [Region() for _ in range(cls.region_count or 0)]
        successors = named.pop("successors", ())
        parts = Parts.from_arguments(cls, arguments, named)
        groups = [parts.operands[group] for group in cls.operand_groups]
        return cls.from_groups(groups, parts.result_types(), parts.attributes, regions, successors)

    # What each op may define.

    def verify_types(self) -> None:
        """Rules on the op's own types and attributes alone, checked once for alike ops and before the traits."""

    def verify(self) -> None:
        """Raise `self.error(...)` if the op is invalid. Its declared fields are already checked."""

    def verify_body_types(self) -> None:
        """Like `verify_types`, but may also read each block's argument types and its last op's class. Runs later."""

    def verify_regions(self) -> None:
        """Like `verify`, but runs once the ops inside are known to be valid."""

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        """Check the symbols that the op refers to."""

    def fold(self) -> Folded:
        """Existing values or constants to stand for the results. Creates no op."""
        return None

    def effects(self) -> Effects:
        """(Effect, the value affected) pairs, or None when they are unknown."""
        return () if self.traits & (Trait.PURE | Trait.RECURSIVE_EFFECTS) else None

    def is_speculatable(self) -> bool:
        """Whether it surely ends, and cannot trap, where the program would not run it. Effects are asked apart."""
        return is_declared_speculatable(self)

    def implied_attributes(self) -> Attributes:
        """Attributes that follow from the rest of the op. They are not stored, and only generic form prints them."""
        return NO_ATTRIBUTES

    def result_names(self) -> Sequence[str | None]:
        """Suggested SSA names; a result without one joins the group before it."""
        return (self.result_name,) if self.result_name else ()

    def argument_names(self, region: Region) -> Sequence[str]:
        """Suggested names for the entry block's arguments."""
        return ()

    def successor_operand_range(self, successor: int) -> range | None:
        """For a branch, the positions of the operands that it passes to a successor."""
        return None

    # Queries.

    @property
    def result(self) -> Value:
        return self.results[0]

    @property
    def operand_types(self) -> list[Type]:
        return [value.type for value in self.operands]

    @property
    def result_types(self) -> list[Type]:
        return [value.type for value in self.results]

    @property
    def discardable_attributes(self) -> Attributes:
        return {name: value for name, value in self.attributes.items() if name not in self.inherent}

    @property
    def body(self) -> Block:
        """The entry block of the first region."""
        return self.regions[0].blocks[0]

    @property
    def parent(self) -> Op | None:
        block = self.block
        return block.region.parent if block and block.region else None

    @property
    def use_count(self) -> int:
        count = 0
        for result in self.results:
            count += len(result.uses)
        return count

    def ancestors(self) -> Iterator[Op]:
        """The ops around this one, innermost first."""
        op = self.parent
        while op is not None:
            yield op
            op = op.parent

    def contains(self, other: Op) -> bool:
        """Whether `other` is this op or lies inside it."""
        return other is self or self in other.ancestors()

    def defines(self, value: Value) -> bool:
        """Whether the value is defined inside this op's regions."""
        owner = value.block.parent if value.block else None
        return owner is not None and self.contains(owner)

    def is_before(self, other: Op) -> bool:
        """Whether this op comes before another op of the same block."""
        assert self.block is not None
        self.block.number_ops()
        return self._order < other._order

    def walk(self) -> list[Op]:
        """This op and all inside it, parents first; a snapshot, so the IR may be edited meanwhile."""
        ops = [self]
        for region in self.regions:
            region.collect(ops)
        return ops

    def walk_post_order(self) -> list[Op]:
        ops: list[Op] = []
        for region in self.regions:
            region.collect_post_order(ops)
        return [*ops, self]

    def place(self) -> Place | None:
        return self.location.place() or (self.parent.place() if self.parent else None)

    def error(self, message: str) -> Error:
        return Error(f"'{self.name}' op {message}", self.place())

    def plain_error(self, message: str) -> Error:
        """An error at this op whose message does not start with the op's name, as some of upstream's do not."""
        return Error(message, self.place())

    # Edits.

    def set_operand(self, index: int, value: Value) -> None:
        use = self, index
        del self.operands[index].uses[use]
        self.operands[index] = value
        value.uses[use] = None

    def set_operands(self, values: Iterable[Value], segments: tuple[int, ...] | None = None) -> None:
        values = list(values)
        for index, value in enumerate(self.operands):
            del value.uses[self, index]
        self.operands = values
        for index, value in enumerate(values):
            value.uses[self, index] = None
        if segments is not None:
            self.segments = segments

    def set_operand_groups(self, groups: Sequence[Sequence[Value]]) -> None:
        segments = tuple(map(len, groups)) if self.has_segments else ()
        self.set_operands([value for group in groups for value in group], segments)

    def set_successors(self, blocks: Sequence[Block]) -> None:
        for index, block in enumerate(self.successors):
            del block.uses[self, index]
        self.successors = blocks
        for index, block in enumerate(blocks):
            block.uses[self, index] = None

    def set_attribute(self, name: str, value: Attribute | None) -> None:
        """Set an attribute; None or its default removes it."""
        attributes = {key: old for key, old in self.attributes.items() if key != name}
        if value is not None and not (name in self.inherent and value is self.inherent[name].default):
            attributes[name] = value
        self.attributes = attributes

    def detach(self) -> None:
        block, previous, following = self.block, self.previous, self.next
        if block is None:
            return
        if previous is None:
            block.first = following
        else:
            previous.next = following
        if following is None:
            block.last = previous
        else:
            following.previous = previous
        self.block = self.previous = self.next = None

    def move_before(self, other: Op) -> None:
        assert other.block is not None
        if other is not self:
            self.detach()
            other.block.insert(self, other)

    def erase(self) -> None:
        """Unlink an op that nothing uses any more."""
        self.require_unused()
        self.drop()

    def require_unused(self) -> None:
        for result in self.results:
            for user, _ in result.uses:
                if user.block is not None and not self.contains(user):
                    error = self.error(f"cannot be erased while '{user.name}' uses it: replace it, or erase that first")
                    raise error.note("used here", user.place())

    def drop(self) -> None:
        """Unlink the op and drop every use that it and the ops inside it make, whatever still uses it."""
        for op in self.walk() if self.regions else (self,):
            op.set_operands(())
            if op.successors:
                op.set_successors(())
        self.detach()

    def clone(self: AnOp, mapping: CloneMap | None = None) -> AnOp:
        """A detached deep copy that reads through `mapping` and records its own values there."""
        mapping = {} if mapping is None else mapping
        copy = type(self)(
            [mapping.get(value, value) for value in self.operands],
            [value.type for value in self.results],
            self.attributes,
            [region.clone(mapping) for region in self.regions] if self.regions else (),
            [mapping.get(block, block) for block in self.successors] if self.successors else (),
            self.segments,
            self.location,
        )
        for old, new in zip(self.results, copy.results, strict=True):
            new.name = old.name
            mapping[old] = new
        return copy

    def __str__(self) -> str:
        from pyopt import to_text  # Printing and pickling are the imports that go up the layers: they are public.

        return to_text(self).removesuffix("\n")

    def __reduce__(self) -> tuple[Any, ...]:
        from pyopt import _pickled

        return _pickled(self)

    def __copy__(self: AnOp) -> AnOp:
        return self.clone()

    def __deepcopy__(self: AnOp, memo: object) -> AnOp:
        return self.clone()

    def __repr__(self) -> str:
        return f"<{self.name} at {self.place()}>"


class UnregisteredOp(Op):
    """An op known only by its generic form. Each name has a subclass of its own."""

    traits = Trait.UNREGISTERED
    region_count = successor_count = None
    arguments, outcomes = field.operands(), field.results()
    PROPERTIES: Final = ""
    """The key under which `attributes` keeps the `<...>` part; no attribute's name is empty."""


class Block:
    """Arguments, and a linked list of ops."""

    __slots__ = ("_numbered", "arguments", "first", "last", "name", "region", "uses")

    def __init__(self, argument_types: Iterable[Type] = (), ops: Iterable[Op] = ()) -> None:
        self.arguments: list[BlockArgument] = []
        for type in argument_types:
            self.add_argument(type)
        self.first: Op | None = None
        self.last: Op | None = None
        self.region: Region | None = None
        self.name: str | None = None
        self.uses: dict[Use, None] = {}
        """The (branch, successor index) pairs that lead here."""
        self._numbered = False
        for op in ops:
            self.insert(op)

    @property
    def ops(self) -> list[Op]:
        """The ops as a new list, so that the block may be edited while it is read."""
        ops, op = [], self.first
        while op is not None:
            ops.append(op)
            op = op.next
        return ops

    @property
    def terminator(self) -> Op:
        assert self.last is not None
        return self.last

    @property
    def parent(self) -> Op | None:
        return self.region.parent if self.region else None

    @property
    def argument_types(self) -> list[Type]:
        return [argument.type for argument in self.arguments]

    @property
    def successors(self) -> Sequence[Block]:
        return self.last.successors if self.last else ()

    def add_argument(self, type: Type, location: Location = UNKNOWN) -> BlockArgument:
        argument = BlockArgument(type, self, len(self.arguments), location)
        self.arguments.append(argument)
        return argument

    def set_arguments(self, arguments: Iterable[BlockArgument]) -> None:
        """Drop, reorder or adopt arguments; their uses stay as they are."""
        self.arguments = list(arguments)
        for index, argument in enumerate(self.arguments):
            argument.owner, argument.index = self, index

    def insert(self, op: Op, before: Op | None = None) -> None:
        """Insert an op that is in no block, by default at the end."""
        previous = self.last if before is None else before.previous
        op.block, op.previous, op.next = self, previous, before
        if previous is None:
            self.first = op
        else:
            previous.next = op
        if before is None:
            self.last = op
        else:
            before.previous = op
        if self._numbered:
            # Halving the gap keeps the numbers valid until floats run out of bits.
            low = previous._order if previous else before._order - 2 if before else 0
            high = before._order if before else low + 2
            op._order = (low + high) / 2
            self._numbered = low < op._order < high

    def number_ops(self) -> None:
        if not self._numbered:
            for position, op in enumerate(self.ops):
                op._order = position
            self._numbered = True


class Region:
    """The blocks that an op holds; the first is the entry."""

    __slots__ = ("blocks", "parent")

    def __init__(self, *blocks: Block) -> None:
        self.blocks = list(blocks)
        self.parent: Op | None = None
        for block in blocks:
            block.region = self

    def insert(self, block: Block, position: int | None = None) -> Block:
        block.region = self
        self.blocks.insert(len(self.blocks) if position is None else position, block)
        return block

    def remove(self, block: Block) -> None:
        self.blocks.remove(block)
        block.region = None

    def take(self) -> Region:
        """Move the blocks to a new region, leaving this one empty."""
        blocks, self.blocks = self.blocks, []
        return Region(*blocks)

    def predecessors(self) -> dict[Block, list[Use]]:
        """For each block, the (branch, successor index) pairs that lead to it."""
        edges: dict[Block, list[Use]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for index, successor in enumerate(block.successors):
                edges.setdefault(successor, []).append((block.terminator, index))
        return edges

    def collect(self, ops: list[Op]) -> list[Op]:
        """Append every op inside, parents first."""
        for block in self.blocks:
            op = block.first
            while op is not None:
                ops.append(op)
                for region in op.regions:
                    region.collect(ops)
                op = op.next
        return ops

    def collect_post_order(self, ops: list[Op]) -> list[Op]:
        for block in self.blocks:
            for op in block.ops:
                for region in op.regions:
                    region.collect_post_order(ops)
                ops.append(op)
        return ops

    def clone(self, mapping: CloneMap) -> Region:
        """A deep copy. Block arguments that `mapping` already replaces are left out."""
        copy = Region()
        for block in self.blocks:
            new = mapping[block] = copy.insert(Block())
            new.name = block.name
            for argument in block.arguments:
                if argument not in mapping:
                    mapping[argument] = new.add_argument(argument.type, argument.location)
                    mapping[argument].name = argument.name
        for block in self.blocks:
            for op in block.ops:
                mapping[block].insert(op.clone(mapping))
        if len(self.blocks) > 1 or (self.parent and self.parent.traits & (Trait.GRAPH | Trait.UNREGISTERED)):
            # Here a use may come before its definition.
            for op in copy.collect([]):
                for index, value in enumerate(op.operands):
                    if value in mapping and value.block and value.block.region is self:
                        op.set_operand(index, mapping[value])
        return copy
