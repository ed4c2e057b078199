"""torch-mlir's forerunners of the iree_linalg_ext ops. They share their rules and differ in spelling."""

from __future__ import annotations

import math

from pyopt.dialects.iree_linalg_ext.base import AN_ARRAY, GRAMMAR, RESULTS, BodyEnd, Computation, sizes_agree
from pyopt.dialects.iree_linalg_ext.indexed import Scattering
from pyopt.dialects.iree_linalg_ext.rows import Scanning, Selection, Sorting
from pyopt.dialects.iree_linalg_ext.work import attention_work
from pyopt.families.properties import HasProperties, properties
from pyopt.interfaces.work import ShapeOf, Work, kernel_work
from pyopt.ir import field
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.dialect import Dialect
from pyopt.ir.types import FloatType

_OPERANDS = "{ ins($typed(inputs))} outs($typed(outputs))"


class Yield(BodyEnd, name="tm_tensor.yield"): ...


class Sort(Sorting, name="tm_tensor.sort"):
    syntax = GRAMMAR.rule("torch_sort_op")
    format = f"$attributes dimension($dimension){_OPERANDS} $region{RESULTS}"

    def verify_operands(self) -> None:
        self.require(not self.inputs, "no `ins` operand")
        super().verify_operands()


class Scan(Scanning, name="tm_tensor.scan"):
    syntax = GRAMMAR.rule("torch_scan_op")
    format = f"dimension($dimension) inclusive($inclusive) $attributes{_OPERANDS} $region{RESULTS}"
    inputs, outputs = field.operands(AN_ARRAY), field.operands(AN_ARRAY)


class TopK(Selection, name="tm_tensor.topk"):
    syntax = GRAMMAR.rule("torch_topk_op")
    format = f"$attributes dimension($dimension){_OPERANDS} $region{RESULTS}"
    inputs, outputs = field.operands(AN_ARRAY), field.operands(AN_ARRAY)
    init_fields = ("outputs",)


class Scatter(Scattering, HasProperties, name="tm_tensor.scatter"):
    """Its slices are counted by one axis, and may also reach along the axes that are indexed."""

    syntax = GRAMMAR.rule("torch_scatter_op")
    property_names = ("dimension_map",)
    format = f"{properties(property_names)} $attributes unique_indices($unique_indices){_OPERANDS} $region{RESULTS}"
    inputs, outputs = field.operands(AN_ARRAY), field.operands(AN_ARRAY)

    @property
    def batch_rank(self) -> int:
        return 1

    def has_valid_map(self) -> bool:
        axes = self.dimension_map
        return len(set(axes)) == len(axes) and all(0 <= axis < self.whole.type.rank for axis in axes)

    def verify_operands(self) -> None:
        self.require(len(self.inputs) == 2 and len(self.outputs) == 1, "updates, indices and one output")
        super().verify_operands()


class Attention(Computation, HasProperties, name="tm_tensor.attention"):
    """softmax(query @ transpose(key) * scale + mask) @ value, over the last two axes."""

    syntax = GRAMMAR.rule("torch_attention_op")
    property_names = ("scale",)
    format = f"{properties(property_names)} $attributes{_OPERANDS}{RESULTS}"
    inputs, outputs = field.operands(AN_ARRAY), field.operands(AN_ARRAY)
    scale = field.optional_attribute(FloatAttr, description="64-bit float attribute")

    def verify_operands(self) -> None:
        self.require(
            len(self.inputs) in (3, 4) and len(self.outputs) == 1, "query, key, value, mask if any, and output"
        )
        floats = [*self.inputs[:3], *self.outputs]
        self.require(all(isinstance(operand.type.element, FloatType) for operand in floats), "tensors of floats")
        query, key, value, *mask, output = (operand.type.shape for operand in self.operands)
        self.require(min(map(len, (query, key, value))) >= 2, "matrices or batches of them")
        self.require(sizes_agree(key, [*query[:-2], value[-2], query[-1]]), "the key to fit the query and the value")
        self.require(sizes_agree(value[:-2], query[:-2]), "the value to have the query's batch")
        self.require(sizes_agree(output, [*query[:-1], value[-1]]), "the output to fit the query and the value")
        self.require(all(len(shape) == len(query) for shape in mask), "the mask to have the query's rank")


@kernel_work.of(Attention)
def _attending(op: Attention, shape_of: ShapeOf) -> Work:
    query, key, value = map(shape_of, op.inputs[:3])
    scores = math.prod(query[:-1]) * key[-2]
    return attention_work(scores, scores * query[-1], scores * value[-1])


DIALECT = Dialect(execution="pyopt.interpreter.rules.linalg_ext", is_partial=True)
