"""What `memref.prefetch` and `affine.prefetch` say after their address."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.attributes import Attributes, IntegerAttr, bool_attr
from pyopt.ir.types import I1, I32
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


def _boolean(name: str) -> IntegerAttr:
    return field.attribute(IntegerAttr, name, where=lambda flag: flag.type is I1, description="bool attribute")


class Prefetching(CustomOp):
    is_write, is_data = _boolean("isWrite"), _boolean("isDataCache")
    locality = field.attribute(
        IntegerAttr,
        "localityHint",
        where=lambda hint: hint.type is I32 and 0 <= hint.value <= 3,
        description="32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3",
    )

    @staticmethod
    def read_hints(p: Parser, access: str, locality: int, cache: str) -> Attributes:
        if access not in ("read", "write"):
            raise p.op_error("rw specifier has to be 'read' or 'write'")
        if cache not in ("data", "instr"):
            raise p.op_error("cache type has to be 'data' or 'instr'")
        flags = {"isWrite": bool_attr(access == "write"), "isDataCache": bool_attr(cache == "data")}
        return {**flags, "localityHint": p.int32(locality)}

    def write_hints(self, p: Printer) -> str:
        access, cache = "write" if self.is_write.value else "read", "data" if self.is_data.value else "instr"
        hints = f", {access}, locality<{self.locality.value}>, {cache}"
        return f"{hints}{p.attributes(self, *self.inherent)} : {p.type(self.operands[0].type)}"
