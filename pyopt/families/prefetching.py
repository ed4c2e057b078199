"""What `memref.prefetch` and `affine.prefetch` say after their address."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.types import I1, I32
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class Prefetching(CustomOp):
    is_write, is_data = field.integer("isWrite", I1), field.integer("isDataCache", I1)
    locality = field.integer(
        "localityHint",
        I32,
        where=lambda hint: 0 <= hint <= 3,
        description="32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3",
    )

    @staticmethod
    def read_access(p: Parser, access: str) -> bool:
        if access not in ("read", "write"):
            raise p.op_error("rw specifier has to be 'read' or 'write'")
        return access == "write"

    @staticmethod
    def read_cache(p: Parser, cache: str) -> bool:
        if cache not in ("data", "instr"):
            raise p.op_error("cache type has to be 'data' or 'instr'")
        return cache == "data"

    def write_access(self, p: Printer) -> str:
        return "write" if self.is_write.value else "read"

    def write_cache(self, p: Printer) -> str:
        return "data" if self.is_data.value else "instr"
