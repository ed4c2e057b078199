"""Scaled dot-product attention."""

from __future__ import annotations

from pyopt.dialects.iree_linalg_ext.base import AN_ARRAY, GRAMMAR, RESULTS, Mapped
from pyopt.families.properties import properties
from pyopt.ir import field
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.constraints import A_FLOAT, AN_INDEX
from pyopt.ir.traits import Trait
from pyopt.ir.types import FloatType, Type
from pyopt.syntax.forms import CustomOp


class Attention(Mapped, name="iree_linalg_ext.attention"):
    """softmax(body(query @ key * scale) + mask) @ value"""

    region_count = 1
    syntax = GRAMMAR.rule("attention_op")
    property_names = "indexing_maps", "decomposition_config"
    format = (
        properties(property_names) + " $attributes "
        "ins($query, $key, $value, $scale{, $mask} : $type(query, key, value, scale, mask)) "
        "outs($typed(outputs)) $region" + RESULTS
    )
    query, key, value = field.operand(AN_ARRAY), field.operand(AN_ARRAY), field.operand(AN_ARRAY)
    scale, mask, outputs = field.operand(A_FLOAT), field.optional_operand(AN_ARRAY), field.operand(AN_ARRAY)
    decomposition_config = field.optional_attribute(DictionaryAttr)

    def verify_operands(self) -> None:
        self.verify_maps()
        floats = self.query, self.key, self.value, self.outputs
        self.require(all(isinstance(operand.type.element, FloatType) for operand in floats), "tensors of floats")
        query, key, value, _, *mask, output = (set(map.used_dims) for map in self.maps)
        self.require(output <= query | key | value, "each loop of the output to index an input")
        summed = (query & key) - value - output
        self.require(all(loops <= (query | key) - summed for loops in mask), "the mask to follow the scores' loops")

    def body_signature(self) -> tuple[list[Type], Type]:
        """The scores may be of any float type."""
        written = [type for type in self.body.argument_types if isinstance(type, FloatType)]
        score = written[0] if written else self.scale.type
        return [score], score


class Index(CustomOp, name="iree_linalg_ext.index"):
    """In an attention's body, the position of the score along one loop."""

    traits = Trait.PURE | Trait.POSITIONAL
    parents = ("iree_linalg_ext.attention",)
    syntax = GRAMMAR.rule("index_op")
    format = "$dim $attributes : $type(position)"
    dim, position = field.integer(), field.result(AN_INDEX)

    def verify(self) -> None:
        assert isinstance(self.parent, Attention)
        if not 0 <= self.dim.value < (count := self.parent.maps[0].dim_count):
            raise self.error(f"expected dim ({self.dim.value}) to be lower than the number of loops ({count})")
