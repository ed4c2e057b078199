"""The region whose end frees what `alloca` made inside it."""

from __future__ import annotations

from pyopt.dialects.memref.common import GRAMMAR
from pyopt.families.control import ControlTransfer, HoldsRegions, require_block
from pyopt.interfaces.memory import frees_allocas
from pyopt.ir.attributes import Attributes
from pyopt.ir.core import Op, Region
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.syntax.forms import Terminator
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class AllocaScopeReturn(Terminator, name="memref.alloca_scope.return"):
    parents = ("memref.alloca_scope",)


class AllocaScope(HoldsRegions, name="memref.alloca_scope"):
    traits = HoldsRegions.traits | Trait.RUNS_REGIONS_ONCE
    region_count = 1
    syntax = GRAMMAR.rule("alloca_scope_op")

    @classmethod
    def read(cls, p: Parser, types: list[Type] | None, region: Region, attributes: Attributes | None) -> Op:
        return p.create(cls, (), types or (), attributes, [p.terminated(region, AllocaScopeReturn)])

    def write(self, p: Printer) -> str:
        types = f" -> ({p.types(self.result_types)})" if self.results else ""
        return f" {types} {p.region(self.regions[0], terminator=bool(self.results))}{p.attributes(self)}"

    def verify(self) -> None:
        require_block(self, 0, "bodyRegion")
        if self.body.arguments:
            raise self.error("region should have no arguments")
        self.require_terminators(AllocaScopeReturn)

    def verify_regions(self) -> None:
        ControlTransfer(self.body.terminator, 0, self.results).verify(self)


frees_allocas.always(True, AllocaScope)
