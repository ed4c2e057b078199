"""Shows what the analysis decided as attributes, under the names that upstream's tests check."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from pyopt.ir.attributes import UNIT, ArrayAttr, StringAttr
from pyopt.ir.core import Op, Value
from pyopt.syntax.names import Names
from pyopt.transforms.bufferize.analysis import Analysis
from pyopt.transforms.bufferize.buffer_types import is_tensor, owner_of
from pyopt.transforms.bufferize.conflicts import Overwrite, ReadOnly


def annotate_decisions(root: Op, analysis: Analysis) -> None:
    for op in root.walk():
        if any(map(is_tensor, op.operands)):
            words = [
                str(analysis.is_in_place((op, index))).lower() if is_tensor(value) else "none"
                for index, value in enumerate(op.operands)
            ]
            op.set_attribute("__inplace_operands_attr__", ArrayAttr(map(StringAttr, words)))


def annotate_alias_sets(root: Op, analysis: Analysis) -> None:
    names = Names(root, generic=False).values

    def sets_of(values: Iterable[Value]) -> ArrayAttr:
        sets = [analysis.sharing(value) for value in values if is_tensor(value)]
        return ArrayAttr([ArrayAttr([StringAttr(names[member]) for member in members]) for members in sets])

    for op in root.walk():
        if any(map(is_tensor, op.results)):
            op.set_attribute("__opresult_alias_set_attr__", sets_of(op.results))
        if any(is_tensor(value) for region in op.regions for block in region.blocks for value in block.arguments):
            regions = [ArrayAttr([sets_of(block.arguments) for block in region.blocks]) for region in op.regions]
            op.set_attribute("__bbarg_alias_set_attr__", ArrayAttr(regions))


def annotate_conflicts(analysis: Analysis) -> None:
    def mark(value: Value, label: str) -> None:
        owner_of(value).set_attribute(f"{label}: {'result' if value.producer else 'bbArg'} {value.index}]", UNIT)

    overwrites, read_only = count(), count()
    for conflict in analysis.conflicts.values():
        match conflict:
            case Overwrite((writer, written), (reader, read), definition):
                name = f"C_{next(overwrites)}"
                writer.set_attribute(f"{name}[CONFL-WRITE: {written}]", UNIT)
                reader.set_attribute(f"{name}[READ: {read}]", UNIT)
                mark(definition, f"{name}[DEF")
            case ReadOnly(_, tensors):
                for tensor in tensors:
                    mark(tensor, f"W_{next(read_only)}[NOT-WRITABLE")
