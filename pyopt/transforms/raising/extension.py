"""A contraction or convolution widens its inputs itself, so a generic that does it beforehand can go."""

from __future__ import annotations

from pyopt.analysis.bodies import is_elementwise
from pyopt.dialects import arith, linalg
from pyopt.dialects.linalg.loops import indexing_fault
from pyopt.ir.core import Op
from pyopt.ir.types import I1
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(linalg.Contraction, linalg.SlidingWindow)
def absorb_extension(op: linalg.Named, rewriter: Rewriter) -> bool:
    """op(extend(x)) is op(x), if the producer does exactly what the op would then do to x.

    So it must leave each element in its place, extend its own input, reach the accumulator's type,
    and treat the sign as the op does.
    """
    changed = False
    for position in range(2) if op.results else ():
        producer = op.operands[position].producer
        if not isinstance(producer, linalg.Generic) or (extension := _yielded_extension(producer)) is None:
            continue
        if fault := _fault(op, position, producer, extension):
            decline("raise", fault, op, producer)
            continue
        accept("raise", f"folded {extension.name} into the op's own conversion", op, producer)
        _extend_inside(op, position, extension, rewriter)
        rewriter.set_operand(op, position, producer.inputs[0])
        changed = True
    return changed


def _yielded_extension(producer: linalg.Generic) -> Op | None:
    if producer.input_count != 1 or len(producer.results) != 1:
        return None
    scalar = producer.yielded[0].producer
    return scalar if isinstance(scalar, (arith.ExtF, arith.ExtSI, arith.ExtUI)) else None


def _fault(op: linalg.Named, position: int, producer: linalg.Generic, extension: Op) -> str | None:
    if not all(map.is_identity for map in producer.maps):
        return "the extension also transposes or broadcasts: its indexing maps are not all identities"
    if extension.operands != producer.body.arguments[:1] or not is_elementwise(producer):
        return "the producer does not just extend its own input"
    if extension.result.type is not op.result.type.element:
        return "the extension does not end at the accumulator's type, so two conversions remain"
    if not _converts_alike(op, position, producer, extension):
        return f"the op's own conversion has another signedness than {extension.name}"
    if isinstance(extension, arith.ExtUI) or extension.operands[0].type is I1:
        return "unsigned and boolean extensions stay explicit"
    types = op.operand_types
    types[position] = producer.inputs[0].type
    if indexing_fault(op.maps, tuple(types), op.loop_count):
        return "the static sizes of the extension's input do not fit the op"
    return None


def _converts_alike(op: linalg.Named, position: int, producer: linalg.Generic, extension: Op) -> bool:
    """Asks the op's definition what it does to the narrow input; its `cast` or its name may decide that."""
    if not op.reads(position):
        position = 0  # A pooling's window gives only a shape, but upstream holds it to the image's signedness.
    operands = list(op.operands)
    operands[position] = producer.inputs[0]
    element = op.build_body(operands, op.attributes).blocks[0].arguments[position]
    return all(type(user) is type(extension) for user in element.users)


def _extend_inside(op: linalg.Named, position: int, extension: Op, rewriter: Rewriter) -> None:
    element = op.body.arguments[position]
    element.type = extension.operands[0].type
    with rewriter.excursion():
        rewriter.at_start(op.body)
        wide = rewriter.insert(type(extension)([element], extension.result_types))
    rewriter.replace_uses(element, wide.result, lambda user: user is not wide)
