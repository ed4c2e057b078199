"""What a dialect provides besides its op classes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyopt.ir import field
from pyopt.ir.attributes import Attribute, EnumAttr
from pyopt.ir.core import Op
from pyopt.ir.types import Type

if TYPE_CHECKING:
    from pyopt.ir.parametrized import DialectAttribute, DialectType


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

    def field(self, name: str | None = None, default: str | None = None, description: str = "") -> EnumAttr:
        """Declare an inherent attribute of this kind, which a format spells as its bare keyword."""
        return field.attribute(
            EnumAttr,
            name,
            default=self(default) if default else None,
            where=self.accepts,
            description=description or f"#{self.kind}",
            wrap=self,
            spell=lambda case, speller: case.value,
        )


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
    """What a dialect owns besides its op classes.

    Each part is given directly, or as the text "module:attribute", which is imported when the part is first needed.
    """

    def __init__(
        self,
        *,
        materialize: Callable[[Attribute, Type], Op | None] | None = None,
        types: Iterable[type[DialectType]] | str = (),
        attributes: Iterable[type[DialectAttribute]] | str = (),
        enumerations: Iterable[Enumeration] = (),
        canonicalizations: Sequence[Any] | str = (),
        general_canonicalizations: Sequence[Any] | str = (),
        execution: Mapping[type[Op], Callable[..., Any]] | str | None = None,
        interfaces: str | None = None,
        lazy_ops: Mapping[str, Callable[[], object]] | None = None,
        op_modules: Sequence[str] = (),
        lacking: Mapping[str, str] | None = None,
        allows_unknown_ops: bool = False,
        is_partial: bool = False,
        is_complete: bool = False,
    ) -> None:
        self.materialize = materialize
        """Builds the constant op for an attribute that one of the dialect's folds gave."""
        self._types, self._attributes = types, attributes
        self.enumerations = {enumeration.kind: enumeration for enumeration in enumerations}
        self.canonicalizations = canonicalizations
        """The patterns of `--canonicalize`, in the order that they are tried."""
        self.general_canonicalizations = general_canonicalizations
        """Patterns for whole families of ops, which are tried before any dialect's `canonicalizations`."""
        self.execution = execution
        """The interpreter's rule for each op class, or the name of a module that registers them with `evaluates`."""
        self.interfaces = interfaces
        """The name of a module that attaches interfaces to the dialect's ops."""
        self.lazy_ops = lazy_ops or {}
        """For ops whose class is made on first use: a function that defines it, by op name."""
        self.op_modules = op_modules
        """Modules that define more ops. They are imported in this order until the op that is wanted appears."""
        self.lacking = lacking or {}
        """For upstream's ops that pyopt leaves out: how their names begin, and what they are for."""
        self.allows_unknown_ops = allows_unknown_ops
        self.is_partial = is_partial
        """pyopt has only some of it, so other ops count as unregistered, and other types and attributes stay text."""
        self.is_complete = is_complete
        """It has no types or attributes but those that it lists, even if it lists none."""

    def why_lacking(self, name: str) -> str:
        """For an op that is not defined, a sentence if it is one that pyopt leaves out."""
        topic = next((topic for start, topic in self.lacking.items() if name.startswith(start)), None)
        return f"pyopt lacks {topic}, and so the op '{name}'; run that step with mlir-opt" if topic else ""

    @cached_property
    def types(self) -> dict[str, type[DialectType]]:
        return {kind.name: kind for kind in load(self._types)}

    @cached_property
    def attributes(self) -> dict[str, type[DialectAttribute]]:
        return {kind.name: kind for kind in load(self._attributes)}

    @property
    def has_opaque_types(self) -> bool:
        """Whether a type that it does not list is kept as text, and is no mistake."""
        return self.is_partial or not (self.is_complete or self.types)

    @property
    def has_opaque_attributes(self) -> bool:
        return self.is_partial or not (self.is_complete or self.attributes)


def load(part: Any) -> Any:
    """What the text "module:attribute" or "module" names. Anything but text stands for itself."""
    if not isinstance(part, str):
        return part
    module, _, attribute = part.partition(":")
    return getattr(import_module(module), attribute) if attribute else import_module(module)


def lazy_exports(package: dict[str, Any], modules: Sequence[str]) -> Callable[[str], Any]:
    """A `__getattr__` for the package with these globals. It seeks a name of `__all__` in the modules, in order."""

    def find(name: str) -> Any:
        if name in package["__all__"]:
            for module in map(import_module, modules):
                if hasattr(module, name):
                    return package.setdefault(name, getattr(module, name))
        raise AttributeError(f"module '{package['__name__']}' has no attribute '{name}'")

    return find
