"""How reports refer to ops, which passes replace again and again."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from pyopt.analysis.cost import bytes_of, scalar_work
from pyopt.analysis.dataflow import VIEWS, is_node
from pyopt.analysis.work import is_contraction, is_heavy
from pyopt.dialects.linalg import REDUCTION, Generic
from pyopt.interfaces.scalars import is_library_call
from pyopt.ir.core import Op
from pyopt.ir.locations import Location, WrittenLocation
from pyopt.ir.types import DYNAMIC, spell_size
from pyopt.support.diagnostics import Place

Identity: TypeAlias = tuple[Location, bool]
_MOST_SCALARS = 4


def identity(op: Op) -> Identity:
    """A replacement has the location of what it replaces, and so have the views that are made around it."""
    return op.location, isinstance(op, VIEWS)


class Subject(NamedTuple):
    """An op as it was at one time."""

    identity: Identity
    op: str
    value: str | None
    """Its first result's name, with the `%`."""
    place: Place | None
    origin: Place | None
    """Where its `loc(...)` points, such as a line of the model's Python."""
    outline: tuple[object, ...]
    """What it has in common with its twin in each other layer of a model."""
    bytes: int
    """The size of its results."""
    is_static: bool

    @classmethod
    def of(cls, op: Op) -> Subject:
        name = op.results[0].name if op.results else None
        origin = op.location.target.place() if isinstance(op.location, WrittenLocation) else None
        outline, size = (gist(op), *op.result_types), sum(map(bytes_of, op.result_types))
        is_static = all(DYNAMIC not in type.shape for type in op.result_types)
        return cls(identity(op), op.name, name and f"%{name}", op.place(), origin, outline, size, is_static)

    def spell(self, *details: str) -> str:
        """`%gelu (linalg.generic, detail)`"""
        return f"{self.value + ' ' if self.value else ''}({', '.join([self.op, *details])})"


class Subjects(dict[Identity, Subject]):
    """The input's nodes and views."""

    def __init__(self, root: Op | None = None) -> None:
        ops = root.walk() if root else ()
        self.update({identity(op): Subject.of(op) for op in ops if is_node(op) or isinstance(op, VIEWS)})

    def find(self, op: Op) -> Subject:
        """The op as the input has it, or else as it is."""
        return self.get(identity(op)) or Subject.of(op)


def _contraction_name(op: Generic) -> str:
    """A convolution has subscripts such as `i + k`, and its window is the loops like `k`."""
    sliding = {dim for map in op.maps for dim in map.used_dims if dim not in map.bare_dims}
    window = [spell_size(op.known_loop_sizes[loop]) for loop in sorted(sliding) if op.iterators[loop] == REDUCTION]
    return f"convolution {'x'.join(window)}" if window else "matmul"


def gist(op: Op) -> str:
    """What a kernel does, in a few words: its name, or for a generic its scalar ops, the heavy ones first."""
    if not isinstance(op, Generic):
        return op.name
    if is_contraction(op) and not any(map(is_heavy, op.body.ops)):
        return f"generic: {_contraction_name(op)}"
    scalars = sorted(scalar_work(op), key=lambda scalar: (not is_library_call(scalar), not is_heavy(scalar)))
    names = list(dict.fromkeys([scalar.name.partition(".")[2] for scalar in scalars]))
    if not names:
        return "generic: " + ("copy" if op.body.first is op.body.last else op.body.ops[-2].name)
    return "generic: " + " ".join(names[:_MOST_SCALARS]) + (" ..." if len(names) > _MOST_SCALARS else "")


def printable(text: str) -> str:
    """Users' names may hold control characters and bytes that are not UTF-8."""
    return "".join([letter if letter.isprintable() else "?" for letter in text])
