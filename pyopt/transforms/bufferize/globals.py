"""The constant buffers of a module."""

from __future__ import annotations

from itertools import count

from pyopt.dialects import memref
from pyopt.ir.attributes import UNIT, Attribute, IntegerAttr, StringAttr, TypeAttr
from pyopt.ir.core import Op
from pyopt.ir.symbols import symbols_of
from pyopt.ir.types import I64, Type
from pyopt.rewrite.builder import Builder


class Globals:
    """Gives one `memref.global` for each constant. Each new one comes first in the module."""

    def __init__(self, module: Op) -> None:
        self.module = module
        self._names = set(symbols_of(module))
        self._suffixes = count()
        self._known = {
            (op.initial_value, op.type.value, op.alignment): op
            for op in reversed(module.body.ops)
            if isinstance(op, memref.Global) and op.constant
        }

    def holding(self, builder: Builder, data: Attribute, type: Type, alignment: int) -> memref.Global:
        aligned = IntegerAttr(alignment, I64) if alignment else None
        if (data, type, aligned) not in self._known:
            attributes = {
                "sym_name": StringAttr(self._new_name(type)),
                "sym_visibility": StringAttr("private"),
                "type": TypeAttr(type),
                "initial_value": data,
                "constant": UNIT,
                **({"alignment": aligned} if aligned else {}),
            }
            with builder.excursion():
                builder.at_start(self.module.body)
                self._known[data, type, aligned] = builder.insert(memref.Global((), (), attributes))
        return self._known[data, type, aligned]

    def _new_name(self, type: Type) -> str:
        name = stem = f"__constant_{'x'.join(map(str, type.shape))}x{type.element}"
        while name in self._names:
            name = f"{stem}_{next(self._suffixes)}"
        self._names.add(name)
        return name
