"""Splits a generic into a chain of generics, each of one scalar op."""

from __future__ import annotations

from pyopt.dialects import linalg, tensor
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import scalar_from_bits
from pyopt.ir.core import Block, CloneMap, Op, Region, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import FloatType, IndexType, IntegerType
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _is_number(value: Value) -> bool:
    type = value.type
    return isinstance(type, (FloatType, IndexType)) or (isinstance(type, IntegerType) and not type.signedness)


def _generic(op: linalg.Generic, inputs: list[Value], inits: list[Value], maps: list[AffineMap]) -> linalg.Generic:
    body = Block([linalg.structured.scalar_type(value.type) for value in inputs + inits])
    return linalg.Generic.build(inputs, inits, maps, op.iterators, Region(body))


def _peeled(op: linalg.Generic, first: Op, rewriter: Rewriter) -> linalg.Generic:
    """Has the op's operands, and one more result for each of `first`'s."""
    sizes, inits, maps = op.loop_sizes(rewriter), op.inits, list(op.maps)
    for result in first.results:
        if result in op.yielded:
            position = op.input_count + op.yielded.index(result)
            inits.append(op.operands[position])
            maps.append(op.maps[position])
        else:
            inits.append(rewriter.add(tensor.Empty.build(sizes, result.type)))
            maps.append(AffineMap.identity(op.loop_count))
    return rewriter.insert(_generic(op, op.inputs, inits, maps))


@pattern(linalg.Generic)
def peel_first_statement(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """generic(g(f(x))) = generic(g, generic(f, x)), if it is parallel, has no effects and writes each element once."""
    count, body = op.input_count, op.body
    first, *rest = body.ops
    if len(rest) < 2 or not op.results or not op.is_all_parallel or not is_effect_free(op):
        return False
    if not all(map.is_permutation for map in op.maps[count:]) or not all(map(_is_number, first.results + op.yielded)):
        return False
    peeled = _peeled(op, first, rewriter)
    passed, passed_maps = peeled.results[len(op.results) :], peeled.maps[len(op.operands) :]
    maps = [*op.maps[:count], *passed_maps, *op.maps[count:]]
    residual = rewriter.insert(_generic(op, op.inputs + passed, op.inits, maps))

    is_peeled = [value.producer is first for value in op.yielded]
    rewriter.before(peeled)
    zeros = {
        value: rewriter.constant(scalar_from_bits(0, value.type)) for value in op.yielded if value.producer is not first
    }
    mapping: CloneMap = dict(zip(body.arguments, peeled.body.arguments, strict=False))
    rewriter.at_end(peeled.body)
    copy = rewriter.clone(first, mapping)
    rewriter.insert(linalg.Yield.build([*[zeros.get(value) or mapping[value] for value in op.yielded], *copy.results]))

    scalars = [*body.arguments[:count], *first.results, *body.arguments[count:]]
    for old, new in zip(scalars, residual.body.arguments, strict=True):
        rewriter.replace_uses(old, new)
    for scalar in rest:
        rewriter.move(scalar, residual.body)
    rewriter.replace(op, [(peeled if is_first else residual).results[at] for at, is_first in enumerate(is_peeled)])
    return True
