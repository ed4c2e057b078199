"""The state of one parse, and what an op's `read` may ask of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.attributes import Attribute, Attributes, DenseArray, DistinctAttr, IntegerAttr
from pyopt.ir.core import Block, BlockArgument, Op, Region, Value
from pyopt.ir.elements import Resource
from pyopt.ir.interned import BooleanForm, Interned, Memo
from pyopt.ir.locations import Location, SourceLocation, WrittenLocation
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, INDEX, FunctionType, Type
from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.engine import Engine
from pyopt.syntax.grammar import Token as Token
from pyopt.syntax.grammar import offset
from pyopt.syntax.limits import Extents

AnOp = TypeVar("AnOp", bound=Op)


class Argument(NamedTuple):
    """A block argument as written. Its location may be the token of an alias that is not yet defined."""

    name: Token
    type: Type
    location: Location | Token | None = None


class Scope:
    """A region being read."""

    def __init__(self) -> None:
        self.region = Region()
        self.block: Block | None = None
        self.value_names: list[str] = []
        self.blocks: dict[str, Block] = {}
        self.undefined_blocks: dict[str, Token] = {}


class Parser(Engine):
    """Resolves an op's operands and builds it, for its `read`."""

    def __init__(self, source: Source, allow_unregistered: bool, keep_names: bool = False) -> None:
        super().__init__(source)
        self.allow_unregistered = allow_unregistered
        self.keep_names = keep_names
        self.scope = Scope()
        self.values: dict[str, Value] = {}
        self.forward_values: dict[str, tuple[Value, Token]] = {}
        self.aliases: dict[str, Interned] = {}
        self.extents = Extents()
        self.deferred_locations: list[tuple[WrittenLocation, Token]] = []
        self.resources = Memo(Resource)
        self.external_resources: dict[str, dict[str, str]] = {}
        self.boolean_forms: set[BooleanForm] = set()
        """How the file has written `i1` data in hex."""
        self.distinct: dict[int, DistinctAttr] = {}
        self.entry_arguments: Sequence[Argument] = ()
        self.op_class: type[Op] | None = None
        """The op whose custom form is being read."""
        self.default_dialect = "builtin"
        self.implied_type: Type | None = None
        """The type of tensor data that is written without one, where an op allows that."""
        self.affine_variable: Callable[[Token, bool], AffineExpr]
        """What a name or value means in an affine expression; the flag is set inside `symbol(...)`."""

    def op_error(self, message: str, at: Token | None = None) -> Error:
        assert self.op_class is not None
        return self.error(f"custom op '{self.op_class.name}' {message}", at)

    def resolve(self, token: Token, type: Type) -> Value:
        """The value that a `%name` stands for, which must have this type."""
        value = self.values.get(token[1])
        if value is None:
            name = token[1].removesuffix("#0")
            value = self.values.get(name)
            if value is None:
                if name.partition("#")[0] in self.values:
                    raise self.error("reference to invalid result number", token)
                value = self.forward_values.setdefault(name, (Value(type), token))[0]
        if value.type is not type:
            message = f"use of value '{token[1]}' expects different type than prior uses: '{type}' vs '{value.type}'"
            raise self.error(message, token).note("prior use here", self._place_of(value, token))
        return value

    def resolve_all(self, tokens: Iterable[Token] | None, type: Type = INDEX) -> list[Value]:
        return [self.resolve(token, type) for token in tokens or ()]

    def resolve_each(self, tokens: Sequence[Token] | None, types: Sequence[Type] | None) -> list[Value]:
        tokens, types = tokens or (), types or ()
        if len(tokens) != len(types):
            message = f"number of operands and types do not match: got {len(tokens)} operands and {len(types)} types"
            raise self.error(message, tokens[0] if tokens else None)
        return list(map(self.resolve, tokens, types))

    def resolve_mixed(self, items: Iterable[Token | int]) -> list[Mixed]:
        return [item if isinstance(item, int) else self.resolve(item, INDEX) for item in items]

    def expect(self, found: Any, kind: type[Any], description: str) -> Any:
        """`found`, if it is a type or attribute of this kind."""
        if not isinstance(found, kind):
            raise self.error(f"expected {description}, but got '{found}'")
        return found

    def int32(self, number: int) -> IntegerAttr:
        if not -(2**31) <= number < 2**32:
            raise self.error("integer constant out of range for attribute")
        return IntegerAttr(number, I32)

    def function_type(self, found: Type) -> FunctionType:
        if not isinstance(found, FunctionType):
            raise self.error("expected function type")
        return found

    def enter(self, arguments: Sequence[Argument]) -> None:
        """Name the entry arguments of the next region. Call it from a rule that ends before the region."""
        self.entry_arguments = arguments

    def create(
        self,
        kind: type[AnOp],
        operands: Sequence[Value],
        result_types: Iterable[Type],
        attributes: Attributes | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
        segments: tuple[int, ...] = (),
    ) -> AnOp:
        """Build the op being read, taking defaults and segment sizes out of the written attributes."""
        if attributes and kind.inherent:
            defaults = [name for name, field in kind.inherent.items() if field.default]
            if any(name in attributes for name in defaults):
                attributes = {
                    name: value
                    for name, value in attributes.items()
                    if name not in defaults or value is not kind.inherent[name].default
                }
        if attributes and kind.has_segments:
            for name in "operandSegmentSizes", "operand_segment_sizes":
                if isinstance(written := attributes.get(name), DenseArray) and written.element is I32:
                    segments = segments or written.values
                    attributes = {key: value for key, value in attributes.items() if key != name}
        location = SourceLocation(self.source, self.start)
        return kind(operands, result_types, attributes, regions, successors, segments, location)

    def create_grouped(
        self,
        kind: type[AnOp],
        groups: Sequence[Sequence[Value]],
        result_types: Iterable[Type],
        attributes: Attributes | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
    ) -> AnOp:
        """Like `create`, from one list of values for each declared operand group."""
        operands = [value for group in groups for value in group]
        segments = tuple(map(len, groups)) if kind.has_segments else ()
        return self.create(kind, operands, result_types, attributes, regions, successors, segments)

    def terminated(self, region: Region, build: Callable[[], Op]) -> Region:
        """Supply the terminator that custom form may leave out."""
        block = region.blocks[-1] if region.blocks else region.insert(Block())
        if block.last is None or not block.last.traits & Trait.TERMINATOR:
            terminator = build()
            terminator.location = self.locate(self.start, None)
            block.insert(terminator)
        return region

    def define(self, name: str, value: Value, token: Token) -> None:
        if name in self.values:
            error = self.error(f"redefinition of SSA value '{name}'", token)
            raise error.note("previously defined here", self._place_of(self.values[name], token))
        self.values[name] = value
        self.scope.value_names.append(name)
        if self.keep_names:
            value.name = name[1:].partition("#")[0]
        if name in self.forward_values:
            placeholder, use = self.forward_values.pop(name)
            if placeholder.type is not value.type:
                error = self.error(f"definition of SSA value '{name}' has type '{value.type}'", token)
                raise error.note(f"previously used here with type '{placeholder.type}'", self.source.place(offset(use)))
            placeholder.replace_uses(value)

    def add_arguments(self, block: Block, arguments: Iterable[Argument]) -> None:
        for name, type, location in arguments:
            self.define(self.new_name(name), block.add_argument(type, self.locate(offset(name), location)), name)

    def new_name(self, token: Token) -> str:
        if "#" in token[1]:
            raise self.error("result number not allowed in a definition", token)
        return token[1]

    def locate(self, position: int, written: Location | Token | None) -> Location:
        """The location of what starts at `position`, given its trailing `loc(...)` if any."""
        if written is None:
            return SourceLocation(self.source, position)
        location = WrittenLocation(self.source, position)
        if isinstance(written, Location):
            location.target = written
        else:
            self.deferred_locations.append((location, written))
        return location

    def _place_of(self, value: Value, token: Token) -> Any:
        if isinstance(value, BlockArgument):
            return value.location.place()
        if value.producer is not None:
            return value.producer.place()
        return self.source.place(offset(self.forward_values[token[1].removesuffix("#0")][1]))


def merged(written: Attributes | None, **inherent: Attribute | None) -> Attributes:
    """An op's attribute dictionary together with those that its syntax spells; None means absent."""
    return {**(written or {}), **{name: value for name, value in inherent.items() if value is not None}}
