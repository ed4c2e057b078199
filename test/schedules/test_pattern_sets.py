"""Every set that `transform.apply_patterns` can name loads its patterns."""

import pyopt
from pyopt import registry
from pyopt.schedules.base import PatternsOp


def test_every_set_has_patterns():
    kinds = [kind for kind in map(pyopt.op_class, registry.op_names("transform")) if issubclass(kind, PatternsOp)]
    payload = pyopt.parse("%c = arith.constant 0 : index")
    assert len(kinds) > 10
    assert [kind.name for kind in kinds if not kind().patterns_for(payload).patterns] == []
