"""Devices, and the fences by which a caller waits for an asynchronous function."""

from __future__ import annotations

from pyopt.dialects.hal.types import A_DEVICE, A_FENCE, GRAMMAR
from pyopt.dialects.util.hints import AN_I32
from pyopt.ir import field
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import Effects
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Effect, Trait
from pyopt.syntax.forms import CustomOp


class GetDevice(CustomOp, name="hal.devices.get"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("get_device_op")
    format = "$index $attributes : $type(device)"
    index, device = field.operand(AN_INDEX), field.result(A_DEVICE)

    def result_names(self) -> tuple[str]:
        number = constant_int(self.index)
        return (f"device_{'n' if number is None else number}",)


class CountDevices(CustomOp, name="hal.devices.count"):
    traits = Trait.PURE
    result_name = "device_count"
    syntax = GRAMMAR.rule("count_devices_op")
    format = "$attributes : $type(count)"
    count = field.result(AN_INDEX)


class Flagged(CustomOp):
    flags = field.choice(["None"])


class CreateFence(Flagged, name="hal.fence.create"):
    result_name = "fence"
    syntax = GRAMMAR.rule("create_fence_op")
    format = 'device($device : $type(device)) flags("$flags") : $type(fence) $keyword_attributes'
    device, fence = field.operand(A_DEVICE), field.result(A_FENCE)

    def effects(self) -> Effects:
        return [(Effect.ALLOCATE, self.fence)]


class JoinFences(Flagged, name="hal.fence.join"):
    traits = Trait.PURE
    result_name = "fence"
    syntax = GRAMMAR.rule("join_op")
    format = 'at([$fences]) flags("$flags") -> $type(joined) $keyword_attributes'
    fences, joined = field.operands(A_FENCE), field.result(A_FENCE)


class SignalFence(CustomOp, name="hal.fence.signal"):
    syntax = GRAMMAR.rule("signal_op")
    format = "<$fence : $type(fence)> $keyword_attributes"
    fence = field.operand(A_FENCE)

    def effects(self) -> Effects:
        return [(Effect.WRITE, self.fence)]


class AwaitFences(Flagged, name="hal.fence.await"):
    """Its effects are unknown: while it waits, the work behind the fences may write anywhere."""

    result_name = "status"
    syntax = GRAMMAR.rule("await_op")
    format = 'until([$fences]) timeout_millis($timeout) flags("$flags") : $type(status) $keyword_attributes'
    timeout, fences, status = field.operand(AN_I32), field.operands(A_FENCE), field.result(AN_I32)
