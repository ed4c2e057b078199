"""Checks `--linalg-collapse-dimensions` on models of static shapes, with a test of legality that is not the pass's.

python fuzz/collapsed_models.py MODEL.mlir...

mlir-opt-22 must accept each result. One with NAME.expected.npz beside it is also compiled by IREE, and run.
"""

import math
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np

import pyopt
from pyopt.dialects.linalg import Copy, Generic

_TARGET = "--iree-hal-target-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=generic"


def _step(map, shape, loop):
    """How far one iteration of the loop moves in the operand's row-major data."""
    origin, moved = (map.evaluate([distance * (each == loop) for each in range(map.dim_count)]) for distance in (0, 1))
    return sum((moved[axis] - origin[axis]) * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def could_merge(op, outer, inner):
    """Two loops of one kind could be one if, in every operand, the outer step spans a whole run of the inner loop.

    The exception is an operand that indexes one of them and broadcasts along the other with a constant subscript.
    """
    sizes = op.static_loop_sizes
    for map in op.maps:
        ignored = [loop for loop in (outer, inner) if loop not in map.used_dims]
        if None in map.result_dims and len(ignored) == 1 and sizes[ignored[0]] > 1:
            return False
    return op.iterators[outer] == op.iterators[inner] and (
        1 in (sizes[outer], sizes[inner])
        or all(
            _step(map, type.shape, outer) == _step(map, type.shape, inner) * sizes[inner]
            for map, type in zip(op.maps, op.operand_types, strict=True)
        )
    )


def count_loops(module):
    """All loops, and the adjacent pairs that could merge."""
    ops = [op for op in module.walk() if isinstance(op, (Generic, Copy))]
    pairs = [(op, *pair) for op in ops for pair in pairwise(range(op.loop_count))]
    return sum(op.loop_count for op in ops), sum(could_merge(*pair) for pair in pairs)


def gives_expected_values(text, model):
    inputs, expected = (np.load(model.with_suffix(f".{part}.npz")) for part in ("inputs", "expected"))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["iree-compile", "-", *_TARGET, "-o", "model"], input=text.encode(), cwd=folder, check=True)
        flags = ["--module=model", "--function=main"]
        for position in range(len(inputs)):
            np.save(f"{folder}/arg{position}.npy", inputs[f"arg{position}"])
            flags.append(f"--input=@arg{position}.npy")
        flags += [f"--output=@{name}.npy" for name in expected]
        subprocess.run(["iree-run-module", *flags], cwd=folder, check=True, capture_output=True)
        return all(np.allclose(np.load(f"{folder}/{name}.npy"), expected[name], 1e-4, 1e-4) for name in expected)


def check(model):
    module = pyopt.parse_file(model)
    before, _ = count_loops(module)
    pyopt.run_passes(module, "linalg-collapse-dimensions")
    (after, left), text = count_loops(module), pyopt.to_text(module)
    checks = {"accepted": not subprocess.run(["mlir-opt-22"], input=text.encode(), capture_output=True).returncode}
    if model.with_suffix(".expected.npz").exists():
        checks["expected values"] = gives_expected_values(text, model)
    print(f"{model.stem}: {before} loops, then {after}; {left} pairs left; {checks}", flush=True)
    return not left and all(checks.values())


if __name__ == "__main__":
    sys.exit(0 if min(check(Path(name)) for name in sys.argv[1:]) else 1)
