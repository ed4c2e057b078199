"""A reduction's starting value changes no term, in every type of float."""

import numpy as np
import pytest

import pyopt
from pyopt.transforms.identities import identity_element

TYPES = ["f16", "f8E5M2", "f8E4M3FN", "f8E4M3FNUZ", "f6E3M2FN", "f4E2M1FN"]


@pytest.mark.parametrize("flags", ["none", "nnan", "ninf", "nnan,ninf"])
@pytest.mark.parametrize("name", ["maximumf", "minimumf", "maxnumf", "minnumf"])
@pytest.mark.parametrize("type", TYPES)
def test_an_extremum_with_its_identity_gives_the_other_operand(type, name, flags):
    module = pyopt.parse(f"""func.func @main(%x: f32) -> f32 {{
      %start = arith.constant 1.0 : {type}
      %term = arith.truncf %x : f32 to {type}
      %best = arith.{name} %start, %term fastmath<{flags}> : {type}
      %wide = arith.extf %best : {type} to f32
      return %wide : f32
    }}""")
    start, _, best, *_ = module.body.first.body.ops
    start.set_attribute("value", identity_element(best))
    for number in -6.0, -0.5, 0.5, 6.0:
        assert pyopt.run(module, np.float32(number)) == [number]
