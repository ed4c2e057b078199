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


def _format(outs: str) -> str:
    ins = "ins($query, $key, $value, $scale{, $mask} : $type(query, key, value, scale, mask))"
    return f"{properties(Attending.property_names)} $attributes {ins} outs({outs}) $region{RESULTS}"


class Attending(Mapped):
    """Its scores are body(query @ key * scale) + mask, and they weigh the rows of `value`."""

    region_count = 1
    property_names = "indexing_maps", "decomposition_config"
    query, key, value = field.operand(AN_ARRAY), field.operand(AN_ARRAY), field.operand(AN_ARRAY)
    scale, mask, outputs = field.operand(A_FLOAT), field.optional_operand(AN_ARRAY), field.operand(AN_ARRAY)
    decomposition_config = field.optional_attribute(DictionaryAttr)

    @property
    def operand_loops(self) -> list[set[int]]:
        """The loops of the query, the key, the value and the output."""
        maps = self.maps
        return [set(map.used_dims) for map in (*maps[:3], maps[self.init_positions.start])]

    def verify_operands(self) -> None:
        self.verify_maps()
        floats = self.query, self.key, self.value, *self.inits
        self.require(all(isinstance(operand.type.element, FloatType) for operand in floats), "tensors of floats")
        query, key, value, output = self.operand_loops
        self.require(output <= query | key | value, "each loop of the output to index an input")
        if self.mask is not None:
            summed = (query & key) - value - output
            self.require(self.maps[4].used_dims <= (query | key) - summed, "the mask to follow the scores' loops")

    def body_signature(self) -> tuple[list[Type], Type]:
        """The scores may be of any float type."""
        written = [type for type in self.body.argument_types if isinstance(type, FloatType)]
        score = written[0] if written else self.scale.type
        return [score], score


class Attention(Attending, name="iree_linalg_ext.attention"):
    """softmax(scores) @ value"""

    syntax = GRAMMAR.rule("attention_op")
    format = _format("$typed(outputs)")


class OnlineAttention(Attending, name="iree_linalg_ext.online_attention"):
    """Adds more keys to an attention that is not yet divided by its sum.

    With s = scores * log2(e), `max` takes in each row of s, `sum` gains 2**(s - max), and the output gains
    2**(s - max) @ value. What those two held is first scaled to the new maximum.
    """

    syntax = GRAMMAR.rule("online_attention_op")
    format = _format("$outputs, $max, $sum : $type(outputs, max, sum)")
    query, key, value = field.operand(AN_ARRAY), field.operand(AN_ARRAY), field.operand(AN_ARRAY)
    scale, mask, outputs = field.operand(A_FLOAT), field.optional_operand(AN_ARRAY), field.operand(AN_ARRAY)
    max, sum = field.operand(AN_ARRAY), field.operand(AN_ARRAY)
    init_fields = "outputs", "max", "sum"

    def verify_operands(self) -> None:
        super().verify_operands()
        query, key, _, output = self.operand_loops
        have_rows = all(map.used_dims == (query | key) & output for map in self.maps[-2:])
        self.require(have_rows, "a maximum and a sum for each row of scores")


class Index(CustomOp, name="iree_linalg_ext.index"):
    """In an attention's body, the position of the score along one loop."""

    traits = Trait.PURE | Trait.POSITIONAL
    parents = Attention.name, OnlineAttention.name
    syntax = GRAMMAR.rule("index_op")
    format = "$dim $attributes : $type(position)"
    dim, position = field.integer(), field.result(AN_INDEX)

    def verify(self) -> None:
        assert isinstance(self.parent, Attending)
        if not 0 <= self.dim.value < (count := self.parent.maps[0].dim_count):
            raise self.error(f"expected dim ({self.dim.value}) to be lower than the number of loops ({count})")
