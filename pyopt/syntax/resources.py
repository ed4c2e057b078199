"""Prints the `{-# ... #-}` section that ends a file, and holds what a parsed file has besides its ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

from pyopt.ir.core import Op
from pyopt.ir.elements import Resource
from pyopt.ir.interned import BooleanForm
from pyopt.support.excerpts import Excerpt
from pyopt.support.spelling import name_or_string

Groups = dict[str, dict[str, str]]
"""The text of each resource, by its owner and then its key."""

EXTERNAL_RESOURCES: WeakKeyDictionary[Op, Groups] = WeakKeyDictionary()
"""What other tools left in each parsed file, by its top-level op. No op refers to these, and they print unchanged."""


BOOLEAN_FORMS: WeakKeyDictionary[Op, BooleanForm] = WeakKeyDictionary()
"""How each parsed file wrote `i1` data in hex, by its top-level op, if it did so and in one way."""


def _braced(entries: list[str], indent: str) -> str:
    return f"{{\n{indent}  " + f",\n{indent}  ".join(entries) + f"\n{indent}}}"


def resource_section(root: Op, used: Iterable[Resource], limit: int | None, bulk: Callable[[Excerpt], str]) -> str:
    """The `{-# ... #-}` section at the end of a file, without the values longer than `limit` characters."""

    def shown(length: int) -> bool:
        return limit is None or length <= limit

    blobs = {blob.key: blob.hex for blob in used if blob.hex is not None}
    external = EXTERNAL_RESOURCES.get(root, {})
    if not blobs and not external:
        return ""
    sections = {
        "dialect_resources": {
            "builtin": {key: f'"0x{bulk(digits)}"' for key, digits in blobs.items() if shown(len(digits) + len('"0x"'))}
        },
        "external_resources": {
            owner: {key: text for key, text in group.items() if shown(len(text))} for owner, group in external.items()
        },
    }
    spelled = []
    for title, groups in sections.items():
        owners = [
            f"{owner}: {_braced([f'{name_or_string(key)}: {text}' for key, text in group.items()], '    ')}"
            for owner, group in groups.items()
            if group
        ]
        spelled += [f"  {title}: {_braced(owners, '  ')}"] * bool(owners)
    return "\n{-#\n" + ",\n".join(spelled) + "\n#-}\n"
