"""`--linalg-inline-scalar-operands`"""

from __future__ import annotations

from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import Generic
from pyopt.ir.core import Op
from pyopt.ir.types import RankedTensorType
from pyopt.rewrite.driver import apply_greedily
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Generic)
def inline_scalar_inputs(op: Generic, rewriter: Rewriter) -> bool:
    """An input whose subscripts are all constants is one element, which the body can read for itself."""
    origin = [0] * op.loop_count
    fixed = {at: map.evaluate(origin) for at, map in enumerate(op.maps[: op.input_count]) if not map.used_dims}
    if not op.on_tensors or not fixed or None in fixed.values():
        return False
    kept, body = [position for position in range(len(op.operands)) if position not in fixed], op.body
    inputs = [op.operands[position] for position in kept if position < op.input_count]
    maps = [op.maps[position] for position in kept]
    new = rewriter.insert(Generic.build(inputs, op.inits, maps, op.iterators, op.regions[0].take()))
    rewriter.revisit(body)
    rewriter.at_start(body)
    for position, subscripts in reversed(fixed.items()):
        scalar = op.operands[position]
        if isinstance(scalar.type, RankedTensorType):
            indices = [rewriter.add(arith.index(subscript)) for subscript in subscripts or ()]
            scalar = rewriter.add(tensor.Extract.build(scalar, indices))
        rewriter.replace_uses(body.arguments[position], scalar)
    body.set_arguments([body.arguments[position] for position in kept])
    rewriter.replace(op, new)
    return True


def inline_scalar_operands(root: Op) -> None:
    """Read a generic's one-element inputs inside its body."""
    apply_greedily(root, [inline_scalar_inputs])
