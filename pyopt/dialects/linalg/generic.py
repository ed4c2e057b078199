"""`linalg.generic`, the structured op that spells out its maps, loops and body."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import cast

from pyopt.dialects.linalg.loops import Maps
from pyopt.dialects.linalg.structured import GRAMMAR, PARALLEL, REDUCTION, Structured
from pyopt.ir import field
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, DictionaryAttr, EnumAttr, StringAttr
from pyopt.ir.constraints import A_RANKED_TENSOR, A_SHAPED
from pyopt.ir.core import Op, Region, Value
from pyopt.ir.dialect import Enumeration
from pyopt.ir.types import TensorType, Type
from pyopt.syntax.attribute_actions import alias
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

ITERATOR_TYPE = Enumeration("linalg.iterator_type", [PARALLEL, REDUCTION])


@GRAMMAR.action
def more_traits(p: Parser, first: Attributes, second: Attributes) -> Attributes:
    return {**first, **second}


@GRAMMAR.action
def aliased_traits(p: Parser, name: Token) -> Attributes:
    traits: DictionaryAttr = p.expect(alias(p, name), DictionaryAttr, "a dictionary")
    return traits.entries


@cache
def _iterator_names(array: ArrayAttr) -> tuple[str, ...]:
    return tuple([item.value if isinstance(item, (EnumAttr, StringAttr)) else str(item) for item in array.items])


@cache
def _iterator_attribute(names: tuple[str, ...]) -> ArrayAttr:
    return ArrayAttr(map(ITERATOR_TYPE, names))


@cache
def _written_traits(*inherent: tuple[str, Attribute]) -> DictionaryAttr:
    """Custom form spells the iterators as strings."""
    traits = dict(inherent)
    names = _iterator_names(traits["iterator_types"])
    return DictionaryAttr({**traits, "iterator_types": ArrayAttr(map(StringAttr, names))})


@cache
def _traits(maps: Maps, iterators: tuple[str, ...]) -> Attributes:
    return {"indexing_maps": ArrayAttr(maps), "iterator_types": _iterator_attribute(iterators)}


def holds_maps(array: ArrayAttr) -> bool:
    return all(isinstance(item, AffineMap) for item in array.items)


class Generic(Structured, name="linalg.generic"):
    syntax = GRAMMAR.rule("generic_op")
    ins, outs = field.operands(), field.operands(A_SHAPED)
    result_tensors = field.results(A_RANKED_TENSOR)
    indexing_maps = field.attribute(ArrayAttr, where=holds_maps, description="AffineMap array attribute")
    iterator_types = field.attribute(
        ArrayAttr,
        where=lambda array: all(map(ITERATOR_TYPE.accepts, array.items)),
        description="Iterator type should be an enum.",
    )
    doc = field.optional_attribute(StringAttr)
    library_call = field.optional_attribute(StringAttr)

    @property
    def maps(self) -> Maps:
        return self.attributes["indexing_maps"].items  # type: ignore[attr-defined, no-any-return]

    @property
    def iterators(self) -> tuple[str, ...]:
        return _iterator_names(self.attributes["iterator_types"])

    @classmethod
    def build(
        cls,
        inputs: Sequence[Value],
        inits: Sequence[Value],
        maps: Iterable[AffineMap],
        iterators: Iterable[str],
        region: Region,
        extra: Attributes | None = None,
    ) -> Generic:
        """`region` holds the body; `extra` holds attributes other than the maps and iterators."""
        traits = _traits(tuple(maps), tuple(iterators))
        results = [init.type for init in inits if isinstance(init.type, TensorType)]
        attributes = {**extra, **traits} if extra else traits
        return cls([*inputs, *inits], results, attributes, [region], segments=(len(inputs), len(inits)))

    @classmethod
    def read(
        cls,
        p: Parser,
        traits: Attributes,
        inputs: list[Value] | None,
        inits: list[Value] | None,
        extra: Attributes | None,
        region: Region,
        result_types: list[Type] | None,
    ) -> Op:
        written, maps = traits.get("iterator_types"), traits.get("indexing_maps")
        if not isinstance(written, ArrayAttr):
            raise p.op_error('expected "iterator_types" array attribute')
        try:
            iterators = _iterator_attribute(_iterator_names(written))
        except ValueError:
            unknown = next(name for name in _iterator_names(written) if name not in ITERATOR_TYPE.cases)
            raise p.op_error(f"unexpected iterator_type ({unknown})") from None
        if len(traits) == 2 and not extra and isinstance(maps, ArrayAttr):
            attributes = _traits(cast("Maps", maps.items), _iterator_names(written))
        else:
            attributes = {**traits, **(extra or {}), "iterator_types": iterators}
        inputs, inits = inputs or [], inits or []
        return p.create(cls, inputs + inits, result_types or (), attributes, [region], (), (len(inputs), len(inits)))

    def write(self, p: Printer) -> str:
        traits = _written_traits(*[item for item in self.attributes.items() if item[0] in self.inherent])
        head = f" {p.attribute(traits)}{self.write_operands(p)}"
        extra = f" attrs = {p.attributes(self, *self.inherent)}" if len(self.attributes) > len(traits.items) else ""
        if not (self.operands or extra):
            extra = " attrs = {}"  # Or the body would be read as a dictionary.
        return f"{head}{extra} {p.region(self.regions[0])}{p.arrow(self.result_types)}"

    def argument_names(self, region: Region) -> Sequence[str]:
        return ["in"] * self.segments[0] + ["out"] * self.segments[1]
