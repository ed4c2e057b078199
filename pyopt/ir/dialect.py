"""What a dialect provides besides its op classes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from pyopt.ir import field
from pyopt.ir.attributes import Attribute, EnumAttr
from pyopt.ir.core import Op
from pyopt.ir.types import Type


class Enumeration:
    """The keywords that `#<kind><...>` may hold."""

    def __init__(self, kind: str, cases: Sequence[str]) -> None:
        self.kind = kind
        self.cases = cases

    def __call__(self, case: str) -> EnumAttr:
        """The attribute for some text; ValueError if it is not a case."""
        if case not in self.cases:
            raise ValueError(f"expected #{self.kind} to be one of: {', '.join(self.cases)}")
        return EnumAttr(self.kind, case)

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, EnumAttr) and attribute.kind == self.kind

    def field(self, name: str | None = None, default: str | None = None) -> EnumAttr:
        """Declare an inherent attribute of this kind."""
        fallback = self(default) if default else None
        return field.attribute(EnumAttr, name, default=fallback, where=self.accepts, description=f"#{self.kind}")


class Flags(Enumeration):
    """An enumeration whose cases combine. `none` is the empty set, and `everything` may name the full one."""

    def __init__(self, kind: str, cases: Sequence[str], separator: str, everything: str = "") -> None:
        super().__init__(kind, cases)
        self.separator = separator
        self.everything = everything

    def __call__(self, case: str) -> EnumAttr:
        return self.of(word.strip() for word in case.split(","))

    def of(self, words: Iterable[str]) -> EnumAttr:
        chosen = set(words) - {"none"}
        if self.everything and self.everything in chosen:
            chosen = chosen - {self.everything} | set(self.cases)
        for word in chosen:
            super().__call__(word)
        if self.everything and len(chosen) == len(self.cases):
            return EnumAttr(self.kind, self.everything)
        return EnumAttr(self.kind, self.separator.join([case for case in self.cases if case in chosen]) or "none")

    def members(self, attribute: EnumAttr) -> set[str]:
        if attribute.value == self.everything:
            return set(self.cases)
        return set(attribute.value.split(self.separator)) - {"none"}


class Dialect:
    """Each dialect's module holds one of these as `DIALECT`."""

    def __init__(
        self,
        *,
        materialize: Callable[[Attribute, Type], Op | None] | None = None,
        enumerations: Iterable[Enumeration] = (),
        lazy_ops: Mapping[str, Callable[[], object]] | None = None,
        allows_unknown_ops: bool = False,
        is_partial: bool = False,
    ) -> None:
        self.materialize = materialize
        """Builds the constant op for an attribute that one of the dialect's folds gave."""
        self.enumerations = {enumeration.kind: enumeration for enumeration in enumerations}
        self.lazy_ops = lazy_ops or {}
        """For ops whose class is made on first use: a function that defines it, by op name."""
        self.allows_unknown_ops = allows_unknown_ops
        self.is_partial = is_partial
        """pyopt has only some of its ops, so the others count as unregistered, not as mistakes."""
