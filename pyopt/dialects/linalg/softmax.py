"""`linalg.softmax`, which stands for several structured ops and so has no body."""

from __future__ import annotations

import math

from pyopt.dialects.linalg.named import tensor_types
from pyopt.dialects.linalg.structured import GRAMMAR, verify_destinations
from pyopt.families.buffers import absorb_casts
from pyopt.families.shaped import dim_of
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.interfaces.sizes import accepts_refined_operands
from pyopt.interfaces.work import ShapeOf, Work, kernel_work
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import A_RANKED_TENSOR, A_SHAPED
from pyopt.ir.core import Effects, Folded, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Effect
from pyopt.ir.types import DYNAMIC, MemRefType, shapes_compatible
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp


class Softmax(CustomOp, DestinationStyle, ReifiesShapes, name="linalg.softmax"):
    syntax = GRAMMAR.rule("softmax_op")
    format = "$attributes dimension($dimension) ins($typed(input)) outs($typed(output)) $arrow"
    input, output = field.operand(A_SHAPED), field.operand(A_SHAPED)
    result_tensors = field.results(A_RANKED_TENSOR)
    dimension = field.integer()

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    @classmethod
    def build(cls, input: Value, output: Value, dimension: int) -> Softmax:
        return cls([input, output], tensor_types([output]), {"dimension": IntegerAttr(dimension)})

    def verify(self) -> None:
        if self.input.type.element is not self.output.type.element:
            raise self.error("failed to verify that input and output have same element type")
        if not shapes_compatible(self.input.type, self.output.type):
            raise self.error("incompatible output shape")
        if not 0 <= self.dimension.value < self.input.type.rank:
            raise self.error("incorrect dimension specified")
        verify_destinations(self)

    def effects(self) -> Effects:
        accesses = (Effect.READ, self.input), (Effect.READ, self.output), (Effect.WRITE, self.output)
        return [(effect, value) for effect, value in accesses if isinstance(value.type, MemRefType)]

    def fold(self) -> Folded:
        """Reads and writes through a memref.cast of a ranked buffer."""
        return absorb_casts(self, fits=lambda types: shapes_compatible(*types))

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        sizes = enumerate(self.output.type.shape)
        return [[dim_of(builder, self.input, axis) if size == DYNAMIC else size for axis, size in sizes]]


accepts_refined_operands.always(True, Softmax)


@kernel_work.of(Softmax)
def _work(op: Softmax, shape_of: ShapeOf) -> Work:
    """Each element is compared, shifted and summed, and takes an exponential and a division."""
    elements = math.prod(shape_of(op.input))
    return Work(light=3 * elements, heavy=2 * elements)
