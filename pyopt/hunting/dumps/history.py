"""The program as it stood at each dump: the last whole module, with the functions that were dumped since."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from typing import NamedTuple

from pyopt.analysis.symbol_uses import references
from pyopt.dialects.func import Function
from pyopt.hunting.dumps.logs import Dump
from pyopt.interpreter.functions import functions_of
from pyopt.interpreter.weights import missing_weights
from pyopt.ir.core import Op
from pyopt.ir.elements import Resource, ResourceElements
from pyopt.ir.interned import Memo
from pyopt.ir.symbols import symbol_name, visibility
from pyopt.ir.traits import Trait
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import Error
from pyopt.syntax.printer import print_op
from pyopt.syntax.reader import parse

_MODULE_SCOPE = "dump whole modules, with --mlir-print-ir-module-scope --mlir-disable-threading"


class Version(NamedTuple):
    """What one function and all that it may use were at some point."""

    number: int
    """The position of its dump in the log, or -1 for the input."""
    whole: int
    parts: tuple[int, ...]
    """The dumps that replace ops of that whole module."""


INPUT = Version(-1, -1, ())


def entry_points(root: Op) -> list[str]:
    """A pass may do anything to a private function, so that is judged through its callers."""
    functions = functions_of(root)
    return [name for name, function in functions.items() if visibility(function) == "public"] or list(functions)


def _own_name(path: str) -> str:
    return path.rpartition("::@")[2]


def _resources(root: Op) -> list[Resource]:
    attributes = [attribute for op in root.walk() for attribute in op.attributes.values()]
    return [attribute.resource for attribute in attributes if isinstance(attribute, ResourceElements)]


def absent_weights(root: Op) -> set[tuple[str, int]]:
    """Programs get the same stand-in for a weight with the same name and count."""
    missing = missing_weights(root).items()
    return {(name, math.prod(weight.value_type.shape)) for weight, name in missing if weight.value_type}


def _digest(op: Op) -> bytes:
    """A copy is printed, since only an op with no parent shows the data of its resources."""
    return sha256(print_op(op.clone()).encode(errors="surrogateescape")).digest()


def _members(table: Op) -> Iterator[Op]:
    for op in [op for region in table.regions for block in region.blocks for op in block.ops]:
        yield op
        if op.traits & Trait.SYMBOL_TABLE:
            yield from _members(op)


def _identity(op: Op) -> tuple[type[Op], str | None]:
    if name := symbol_name(op):
        return type(op), name
    mentioned = [reference for inner in op.walk() for reference in references(inner)]
    return type(op), mentioned[-1].path[-1] if mentioned else None


def _earlier_self(part: Op, root: Op) -> Op:
    identity = _identity(part)
    found = [op for op in _members(root) if type(op) is type(part) and _identity(op) == identity]
    if len(found) > 1 and isinstance(part, Function):
        found = [op for op in found if isinstance(op, Function) and op.signature is part.signature]
    if len(found) != 1:
        raise Error(f"the log does not tell where this '{part.name}' belongs; {_MODULE_SCOPE}", part.place())
    return found[0]


def _exchange(old: Op, new: Op) -> None:
    assert old.block is not None
    old.block.insert(new, old)
    old.detach()


class History:
    """`supply_weights` gives a parsed dump the data that the user has for it."""

    def __init__(self, input: Op, dumps: Sequence[Dump], supply_weights: Callable[[Op], None]) -> None:
        self.input, self.dumps, self.supply_weights = input, dumps, supply_weights
        self.entry_names = {_own_name(name) for name in entry_points(input)}
        self.absent_from_input = absent_weights(input)
        self.parsed: dict[int, Op | Error] = {INPUT.whole: input.clone()}
        self.digests = Memo(_digest)
        self.slots: dict[int, str | None] = {}
        """For each dump of this program, the part that it replaces, or None for the whole."""
        self._sort_dumps()

    def _sort_dumps(self) -> None:
        """A compiler may build and dump other programs on the way, as IREE does to evaluate constants."""
        defined = {symbol_name(op) or "": bool(op.traits & Trait.SYMBOL_TABLE) for op in _members(self.input)}
        is_in_another = False
        for number, dump in enumerate(self.dumps):
            if dump.symbol and defined.get(dump.symbol) == dump.is_module:
                self.slots[number] = dump.symbol
            elif dump.is_module:
                inside = dump.definitions()
                is_in_another = not inside.keys() & self.entry_names
                if not is_in_another:
                    self.slots[number], defined = None, inside
            elif dump.symbol is None and not is_in_another:
                self.slots[number] = f"{dump.op_name} of {dump.last_reference}"

    def versions(self, function: str) -> list[Version]:
        """One for each dump that may have changed what the function computes."""
        others = self.entry_names - {_own_name(function)}
        versions: list[Version] = []
        whole, parts = INPUT.whole, dict[str, int]()
        for number, slot in self.slots.items():
            if slot in others:
                continue
            previous = parts.get(slot) if slot else None if parts or whole == INPUT.whole else whole
            if previous is not None and self.dumps[previous].text == self.dumps[number].text:
                continue
            if slot is None:
                whole, parts = number, {}
            else:
                parts[slot] = number
            versions.append(Version(number, whole, tuple(sorted(parts.values()))))
        return versions

    @contextmanager
    def program(self, version: Version) -> Iterator[Op]:
        """Valid only inside the block, since versions share their module. Raises an Error if it cannot be had."""
        root = self._parsed(version.whole, self.input)
        with ExitStack() as undo:
            for number in version.parts:
                part = self._parsed(number, root)
                replaced = _earlier_self(part, root)
                _exchange(replaced, part)
                undo.callback(_exchange, part, replaced)
                # Callers may have become invalid only if the type has changed.
                is_retyped = part.attributes.get("function_type") is not replaced.attributes.get("function_type")
                verify(root if is_retyped else part)
            yield root

    def fingerprint(self, root: Op, function: str) -> tuple[bytes, ...]:
        """Equal for programs that differ at most in the other entry points, which are judged on their own."""
        members = [op for op in _members(root) if not op.traits & Trait.SYMBOL_TABLE]
        others = self.entry_names - {_own_name(function)}
        return tuple([self.digests[op] for op in members if symbol_name(op) not in others])

    def _parsed(self, number: int, surroundings: Op) -> Op:
        if number not in self.parsed:
            try:
                self.parsed[number] = self._parse(self.dumps[number], surroundings)
            except Error as error:
                self.parsed[number] = error
        found = self.parsed[number]
        if isinstance(found, Error):
            raise found
        return found

    def _parse(self, dump: Dump, surroundings: Op) -> Op:
        """The dump of a function names its resources, but only that of a whole module holds them."""
        if dump.has_failed:
            raise Error("the pass failed")
        try:
            op = parse(dump.source, allow_unregistered=True, implicit_module=False, keep_names=True)
        except Error as error:  # Any advice after the first clause is for the author of a file.
            raise Error(error.message.partition("; ")[0], error.place) from None
        if empty := [resource for resource in _resources(op) if resource.hex is None]:
            known = {blob.key: blob.hex for root in (self.input, surroundings) for blob in _resources(root) if blob.hex}
            for resource in empty:
                resource.hex = known.get(resource.key)
        self.supply_weights(op)
        if absent := absent_weights(op) - self.absent_from_input:
            name, _ = min(absent)
            advice = "dump without --mlir-elide-elementsattrs-if-larger" if name == "__elided__" else _MODULE_SCOPE
            raise Error(f"it lacks the data of the weight '{name}'; {advice}")
        if dump.is_module:
            verify(op)
        return op
