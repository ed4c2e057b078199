"""The host's C library, whose last bits are those that upstream's folds give on the same machine.

Python's `math` has no single-precision functions, and raises where C gives a NaN or an infinity.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache

from pyopt.support.floats import FORMATS, FloatFormat

C_FORMATS = FORMATS["f32"], FORMATS["f64"]


@cache
def function(name: str, format: FloatFormat) -> Callable[..., int]:
    """The named function at one of `C_FORMATS`, from bit patterns to a bit pattern."""
    import ctypes  # Few files need it, and all pay for start-up.

    library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    is_single = format.width == 32
    real, word = (ctypes.c_float, ctypes.c_uint32) if is_single else (ctypes.c_double, ctypes.c_uint64)
    native = library[name + ("f" if is_single else "")]
    native.restype = real

    def call(*operands: int) -> int:
        answer = native(*[real.from_buffer(word(bits)) for bits in operands])
        return word.from_buffer(real(answer)).value

    return call
