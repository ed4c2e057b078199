"""Reads and prints an op by one line of format, such as `$tensor[$indices] $attributes : $type(tensor)`.

The Lark rule is the syntax. The format says what each of the rule's children means, in order, and how the text between
them is spaced. docs/extending.md lists what may follow a `$`. `{...}` is printed only if its first `$` has something
to show, and `{{` is a brace.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir.core import Op, Region, Value
from pyopt.ir.field import MANY, ONE, Group, Inherent
from pyopt.ir.interned import Memo
from pyopt.ir.parts import FIELDS, Parts
from pyopt.ir.types import DYNAMIC, FunctionType, Type
from pyopt.syntax.parser import Parser

if TYPE_CHECKING:
    from pyopt.syntax.printer import Printer

Writer = Callable[[Any, "Printer"], str]
_PIECE = re.compile(r"\$(\w+)(?:\((\w[\w, ]*)\))?|\{\{|\}\}|[{}]|[^${}]+")
_SPACES_ITSELF = re.compile(r" (?=\$(?:attributes|keyword_attributes|arrow)\b)")


class Slot:
    """One `$...`: it takes in one child of the rule, and prints the same text back."""

    spells: Sequence[str] = ()
    """The attributes that it prints, which the attribute dictionary then leaves out."""

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        raise NotImplementedError

    def write(self, op: Op, p: Printer) -> str:
        raise NotImplementedError

    def is_shown(self, op: Op) -> bool:
        return True


class _Operands(Slot):
    def __init__(self, group: Group) -> None:
        self.group = group
        self.spells = [group.static] if group.static else []

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        parts.set(self.group, child)

    def write(self, op: Op, p: Printer) -> str:
        values = self.group.values(op)
        if not self.group.static:
            return p.values(values)
        dynamic = iter(values)
        return p.mixed([next(dynamic) if number == DYNAMIC else number for number in self._numbers(op)])

    def is_shown(self, op: Op) -> bool:
        return bool(self._numbers(op) if self.group.static else self.group.values(op))

    def _numbers(self, op: Op) -> Sequence[int]:
        return getattr(op.attributes.get(self.group.static), "values", ())


class _TypedOperands(_Operands):
    def read(self, p: Parser, parts: Parts, child: list[Value] | Value | None) -> None:
        parts.set(self.group, child)
        parts.types[self.group] = [value.type for value in parts.operands[self.group]]

    def write(self, op: Op, p: Printer) -> str:
        values = self.group.values(op)
        return p.typed_values(values) if values else ""


class _Attribute(Slot):
    def __init__(self, declared: Inherent) -> None:
        self.declared = declared
        self.spells = [declared.name]

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        parts.set(self.declared, child)

    def write(self, op: Op, p: Printer) -> str:
        attribute = op.attributes.get(self.declared.name, self.declared.default)
        return "" if attribute is None else self.declared.spell(attribute, p)

    def is_shown(self, op: Op) -> bool:
        return bool(self.declared.name in op.attributes and getattr(op, self.declared.field_name))


class _Types(Slot):
    """The types of some groups, in a row."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups = groups

    def read(self, p: Parser, parts: Parts, child: Type | Sequence[Type] | None) -> None:
        if child is None:
            return
        if isinstance(child, Type) and (kind := self.groups[0].constraint.kind) and not isinstance(child, kind.type):
            raise p.op_error(f"invalid kind of type specified: expected {kind.name}, but found '{child}'")
        _distribute([child] if isinstance(child, Type) else child, self.groups, parts)

    def values(self, op: Op) -> list[Value]:
        return [value for group in self.groups for value in group.values(op)]

    def write(self, op: Op, p: Printer) -> str:
        return p.types_of(self.values(op))

    def is_shown(self, op: Op) -> bool:
        return bool(self.values(op))


def _distribute(types: Sequence[Type], groups: Sequence[Group], parts: Parts) -> None:
    """An operand group takes a type for each operand, result groups share theirs, and the last takes what is left."""
    varying = [group for group in groups if group.arity != ONE]
    share = (len(types) - len(groups) + len(varying)) // max(len(varying), 1)
    start = 0
    for group in groups:
        count = len(parts.operands.get(group, ())) if group.side == "operands" else share if group in varying else 1
        parts.types[group] = types[start:] if group is groups[-1] else types[start : start + count]
        start += count


class _Arrow(_Types):
    def write(self, op: Op, p: Printer) -> str:
        return p.arrow(op.result_types)


class _Signature(_Types):
    """`(the groups' types) -> the results' types`"""

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        if child is not None:
            signature = p.function_type(child)
            for types, groups in (signature.inputs, self.groups), (signature.results, parts.kind.result_groups):
                if types and not groups:
                    raise ValueError(f"has too many types in '{child}'")
                _distribute(types, groups, parts)

    def write(self, op: Op, p: Printer) -> str:
        return p.functional_type([value.type for value in self.values(op)], op.result_types)


class _ShortSignature(_Signature):
    """Like `_Signature`, but the one operand's type alone if there are no results."""

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        super().read(p, parts, child if isinstance(child, FunctionType) else FunctionType([child], []))

    def write(self, op: Op, p: Printer) -> str:
        return super().write(op, p) if op.results else p.types_of(self.values(op))


class _Dictionary(Slot):
    def __init__(self, spelled: list[str], keyword: bool) -> None:
        self.spelled = spelled
        self.keyword = keyword

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        if child:
            parts.attributes = {**child, **parts.attributes}

    def write(self, op: Any, p: Printer) -> str:
        return p.attributes(op, *self.spelled, *op.unspoken_attributes(), keyword=self.keyword)


class _Region(Slot):
    def __init__(self, position: int, terminator: type[Op] | None) -> None:
        self.position = position
        self.terminator = terminator

    def read(self, p: Parser, parts: Parts, child: Region | None) -> None:
        if child is not None and self.terminator:
            p.terminated(child, self.terminator)
        parts.regions.append(child or Region())

    def write(self, op: Op, p: Printer) -> str:
        region = op.regions[self.position]
        last = region.blocks[0].last if region.blocks else None
        is_implied = last is not None and type(last) is self.terminator and not (last.operands or last.attributes)
        return p.region(region, terminator=not is_implied)

    def is_shown(self, op: Op) -> bool:
        return bool(op.regions[self.position].blocks)


class _Successor(Slot):
    def __init__(self, position: int) -> None:
        self.position = position

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        parts.successors.append(child)

    def write(self, op: Op, p: Printer) -> str:
        return p.successor(op.successors[self.position])


class _Custom(Slot):
    """`$name(a, b)`: the op's `write_name` prints those fields. The child holds their values, unless the op has a
    class method `read_name` to get them from it."""

    def __init__(self, kind: type[Op], name: str, fields: Sequence[Group | Inherent]) -> None:
        self.fields = fields
        self.convert = getattr(kind, f"read_{name}", None)
        self.writer: Writer = getattr(kind, f"write_{name}")
        self.slots = [_field_slot(field) for field in fields]
        self.spells = [name for slot in self.slots for name in slot.spells]

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        values = self.convert(p, child) if self.convert else child
        if values is not None:
            for field, value in zip(self.fields, [values] if len(self.fields) == 1 else values, strict=True):
                parts.set(field, value)

    def write(self, op: Op, p: Printer) -> str:
        return self.writer(op, p)

    def is_shown(self, op: Op) -> bool:
        return any(slot.is_shown(op) for slot in self.slots)


def _field_slot(declared: Group | Inherent) -> Slot:
    if isinstance(declared, Inherent):
        return _Attribute(declared)
    return _Operands(declared) if declared.side == "operands" else _Types([declared])


class Format:
    def __init__(self, kind: type[Op], text: str, terminator: type[Op] | None) -> None:
        self.kind = kind
        self.terminator = terminator
        self.slots: list[Slot] = []
        self.spelled: list[str] = []
        spaced = f" {text}" if text[:1] == "$" or text[:1].isalpha() else text
        self.pieces = self._pieces(_PIECE.finditer(_SPACES_ITSELF.sub("", spaced)))

    def read(self, p: Parser, children: Sequence[Any]) -> Op:
        kind, parts = self.kind, Parts(self.kind)
        if len(children) != len(self.slots):
            raise TypeError(f"the rule of {kind.name} has {len(children)} children, and its format {len(self.slots)}")
        try:
            for slot, child in zip(self.slots, children, strict=True):
                slot.read(p, parts, child)
            groups = [_resolve(p, parts, group) for group in kind.operand_groups]
            result_types = parts.result_types()
        except ValueError as fault:
            raise p.op_error(str(fault)) from None
        return p.create_grouped(kind, groups, result_types, parts.attributes, parts.regions, parts.successors)

    def write(self, op: Op, p: Printer) -> str:
        return _written(self.pieces, op, p)

    def _pieces(self, matches: Iterator[re.Match[str]]) -> list[str | Writer]:
        """The text and writers up to the `}` that ends this group."""
        pieces: list[str | Writer] = []
        for match in matches:
            if match[0] == "}":
                break
            if match[0] == "{":
                first = len(self.slots)
                inner = self._pieces(matches)
                pieces.append(_optional(self.slots[first], inner))
            elif match[1]:
                slot = self._slot(match[1], match[2])
                self.slots.append(slot)
                self.spelled += slot.spells
                pieces.append(slot.write)
            else:
                pieces.append(match[0].replace("{{", "{").replace("}}", "}"))
        return pieces

    def _slot(self, name: str, arguments: str | None) -> Slot:
        kind = self.kind
        if arguments is None and name in FIELDS[kind]:
            return _field_slot(FIELDS[kind][name])
        fields = [field for word in re.findall(r"\w+", arguments or "") for field in self._fields(word)]
        groups = [field for field in fields if isinstance(field, Group)]
        match name:
            case "attributes" | "keyword_attributes":
                return _Dictionary(self.spelled, keyword=name != "attributes")
            case "type":
                return _Types(groups)
            case "typed":
                return _TypedOperands(*groups)
            case "signature":
                return _Signature(groups or kind.operand_groups)
            case "short_signature":
                return _ShortSignature(kind.operand_groups)
            case "arrow":
                return _Arrow(kind.result_groups)
            case "region":
                return _Region(sum(isinstance(slot, _Region) for slot in self.slots), self.terminator)
            case "successor":
                return _Successor(sum(isinstance(slot, _Successor) for slot in self.slots))
            case "operands":
                return _AllOperands(kind.operand_groups)
        if not hasattr(kind, f"write_{name}"):
            raise TypeError(f"the format of {kind.name} has ${name}, which is no field and has no write_{name} method")
        return _Custom(kind, name, fields)

    def _fields(self, name: str) -> Sequence[Group | Inherent]:
        if name in FIELDS[self.kind]:
            return [FIELDS[self.kind][name]]
        if name in ("operands", "results"):
            return self.kind.operand_groups if name == "operands" else self.kind.result_groups
        raise TypeError(f"the format of {self.kind.name} names '{name}', which is no field")


class _AllOperands(Slot):
    """Every operand in one list. The last group takes those that the others leave."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups = groups

    def read(self, p: Parser, parts: Parts, child: Any) -> None:
        tokens = child if isinstance(child, list) else [child] if child else []
        for position, group in enumerate(self.groups):
            parts.operands[group] = tokens[position:] if group is self.groups[-1] else tokens[position : position + 1]

    def write(self, op: Op, p: Printer) -> str:
        return p.values(op.operands)

    def is_shown(self, op: Op) -> bool:
        return bool(op.operands)


def _resolve(p: Parser, parts: Parts, group: Group) -> list[Value]:
    tokens = parts.operands.get(group, [])
    if tokens and isinstance(tokens[0], Value):
        return tokens
    types = parts.types_of(group)
    return p.resolve_each(tokens, types) if group.arity == MANY or len(types) != 1 else p.resolve_all(tokens, *types)


def _written(pieces: Sequence[str | Writer], op: Op, p: Printer) -> str:
    return "".join([piece if isinstance(piece, str) else piece(op, p) for piece in pieces])


def _optional(anchor: Slot, pieces: Sequence[str | Writer]) -> Writer:
    return lambda op, p: _written(pieces, op, p) if anchor.is_shown(op) else ""


FORMATS: Memo[Any, Format] = Memo(lambda kind: Format(kind, kind.format, kind.implied_terminator))
"""By op class, each made when it is first read or printed."""
