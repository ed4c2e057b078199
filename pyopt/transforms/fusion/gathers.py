"""Fuses an elementwise op into a body that reads it with `tensor.extract`: f(x)[i] is f(x[i])."""

from __future__ import annotations

from pyopt.analysis.bodies import is_elementwise
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Index
from pyopt.ir.core import CloneMap
from pyopt.ir.types import TensorType
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control


def gather_fusion(control: Control) -> Pattern:
    @pattern(tensor.Extract)
    def fuse_into_gather(extract: tensor.Extract, rewriter: Rewriter) -> bool:
        """Legal when each element of the producer comes from one iteration, whose body has no effects."""
        producer, consumer = extract.tensor.producer, extract.parent
        if not (isinstance(producer, Generic) and isinstance(consumer, Generic)):
            return False
        if len(producer.results) != 1 or not is_elementwise(producer):
            return decline("fuse", "the tensor that is gathered from is not elementwise", consumer, producer)
        if reason := control(extract, 0):
            return decline("fuse", reason, consumer, producer)
        accept("fuse", "elementwise producer, into a gather", consumer, producer)
        position = dict(zip(producer.maps[-1].bare_dims, extract.indices, strict=True))
        scalars: CloneMap = {}
        for value, map, argument in zip(producer.operands, producer.maps, producer.body.arguments, strict=True):
            if isinstance(value.type, TensorType):
                indices = [rewriter.index(0) if loop is None else position[loop] for loop in map.result_dims]
                value = rewriter.add(tensor.Extract.build(value, indices))
            scalars[argument] = value
        for op in producer.body.ops[:-1]:
            if isinstance(op, Index):
                scalars[op.result] = position[op.dim.value]
            else:
                rewriter.clone(op, scalars)
        yielded = producer.yielded[0]
        rewriter.replace(extract, scalars.get(yielded, yielded))
        return True

    return fuse_into_gather
