"""Bounds on what a small input may make pyopt recurse into or materialise."""

from __future__ import annotations

from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.interned import Interned, Memo

MAX_NESTING = 1000
"""Of types, attributes, brackets and affine expressions. A region takes two levels: itself and its op."""
MAX_EXPANSION = 1 << 30
"""Of the bytes that one alias or one list of elements may stand for."""
MAX_LITERAL_BITS = 14_000
"""Of an integer literal; Python converts no more to decimal."""

TOO_DEEP = f"nesting is deeper than the limit of {MAX_NESTING // 2} regions or {MAX_NESTING} brackets"
_BYTES_A_PART = 16


class Extents(Memo[Interned, tuple[int, int]]):
    """The depth and rough printed size of each value. Aliases can make both far exceed the text's own."""

    def __init__(self) -> None:
        super().__init__(self._measure)

    def _measure(self, value: Interned) -> tuple[int, int]:
        depth, size = 0, _BYTES_A_PART
        parts = [getattr(value, name) for name in value.__match_args__ or vars(value)]
        while parts:
            part = parts.pop()
            if isinstance(part, tuple):
                parts += part
            elif isinstance(part, Interned) and not isinstance(part, AffineExpr):
                part_depth, part_size = self[part]
                depth, size = max(depth, part_depth + 1), size + part_size
            else:
                size += len(part) if isinstance(part, str) else 1
        return depth, size
