"""Handles, and the attributes that describe devices. Those that hold no alias and no symbol stay text."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import ClassVar

from pyopt.interfaces.handles import Handle
from pyopt.ir.attributes import Attribute, Attributes, DictionaryAttr, SymbolRef
from pyopt.ir.constraints import exactly
from pyopt.ir.interned import Speller
from pyopt.ir.parametrized import DialectAttribute, TypedDialectAttribute
from pyopt.support.spelling import quote
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser

GRAMMAR = Grammar("hal.lark")


class Buffer(Handle, name="hal.buffer"): ...


class BufferView(Handle, name="hal.buffer_view"): ...


class Device(Handle, name="hal.device"): ...


class Fence(Handle, name="hal.fence"): ...


A_BUFFER_VIEW = exactly("buffer_view", BufferView())
A_STORAGE = exactly("buffer", Buffer()) | A_BUFFER_VIEW
A_DEVICE = exactly("device", Device())
A_FENCE = exactly("fence", Fence())


def _alias(stem: str, name: str) -> str:
    return f"{stem}_{re.sub(r'[^A-Za-z0-9_$]', '_', name)}"


class ExecutableTarget(DialectAttribute, name="hal.executable.target"):
    backend: str
    format: str
    configuration: DictionaryAttr = DictionaryAttr({})

    @property
    def alias(self) -> str:  # type: ignore[override]
        return _alias("executable_target", self.format)


class DeviceAttribute(TypedDialectAttribute):
    _defaults: ClassVar[dict[str, Hashable]] = {"stated_type": Device()}


class DeviceTarget(DeviceAttribute, name="hal.device.target"):
    syntax = GRAMMAR.rule("device_target_parameters")
    device: str
    configuration: DictionaryAttr
    executable_targets: tuple[Attribute, ...]

    @property
    def alias(self) -> str:  # type: ignore[override]
        return _alias("device_target", self.device)

    @classmethod
    def read(
        cls, p: Parser, device: str, configuration: Attributes | None, targets: list[Attribute] | None
    ) -> DeviceTarget:
        return cls(device, DictionaryAttr(configuration or {}), targets or ())

    def write(self, p: Speller) -> str:
        parts = [quote(self.device)]
        if self.configuration.items:
            parts.append(p.attribute(self.configuration))
        if self.executable_targets:
            parts.append(f"[{', '.join(map(p.attribute, self.executable_targets))}]")
        return f"<{', '.join(parts)}>"


class DeviceSelect(DeviceAttribute, name="hal.device.select"):
    devices: tuple[Attribute, ...]


class DeviceFallback(DeviceAttribute, name="hal.device.fallback"):
    device: SymbolRef


class DeviceAffinity(DialectAttribute, name="hal.device.affinity"):
    device: SymbolRef
    queues: tuple[int, ...] = ()


class DeviceOptimal(DialectAttribute, name="hal.device.optimal"):
    affinities: tuple[Attribute, ...]


TYPES = Buffer, BufferView, Device, Fence
ATTRIBUTES = ExecutableTarget, DeviceTarget, DeviceSelect, DeviceFallback, DeviceAffinity, DeviceOptimal
