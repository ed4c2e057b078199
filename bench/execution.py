"""Times the interpreter on the shared models: `python bench/execution.py SHARED`. Every time is CPU time.

It needs iree-compile on PATH. Set OPENBLAS_NUM_THREADS=1, or the figures include threads that only wait.
"""

import os
import subprocess
import sys
import timeit
from functools import partial
from pathlib import Path
from time import process_time

import numpy as np

import pyopt
from pyopt.interpreter import execute, functions_of

FUSION = "linalg-generalize-named-ops, linalg-fold-unit-extent-dims, linalg-fuse-elementwise-ops, canonicalize, cse"
FOR_THIS_CPU = "--iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu"


def measure(*command, input=b""):
    """The seconds and the peak memory of a command that writes to -o, and whether it failed."""
    process = subprocess.Popen([*command, "-o", os.devnull], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
    process.stdin.write(input)
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss // 1024} MB" + ", FAILED" * (status != 0)


def erf(x):
    """Abramowitz and Stegun's 7.1.26, since NumPy has none."""
    t = 1 / (1 + 0.3275911 * np.abs(x))
    series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))))
    return np.copysign(1 - series * np.exp(-x * x), x)


def feed_forward(x, up, up_bias, down, down_bias):
    """full_bert_ffn, written directly."""
    normal = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
    hidden = normal[0] @ up.T + up_bias
    return x + (hidden * (0.5 + 0.5 * erf(hidden / 2**0.5))) @ down.T + down_bias


def versions(path):
    module = pyopt.parse_file(path)
    yield path.stem, module
    pyopt.run_passes(module, FUSION)
    yield f"{path.stem}, fused", module


def best_time(call):
    return min(timeit.repeat(call, timer=process_time, number=1, repeat=7))


def main(models):
    # Smallest first: the peak memory of a child is never reported as less than this process had.
    for inputs in sorted(models.glob("*.inputs.npz")):
        path = inputs.with_suffix("").with_suffix(".mlir")
        running = measure("pyopt-run", path, "--inputs", inputs)
        compiling = measure("iree-compile", path, *FOR_THIS_CPU.split(), "--iree-llvmcpu-target-cpu=host")
        print(f"{path.stem}: pyopt-run {running}; iree-compile {compiling}", flush=True)
    for path in models / "full_bert_ffn.mlir", models / "full_bert_base.mlir":
        for name, module in versions(path):
            print(f"{name}:", measure("pyopt-run", "-", input=pyopt.to_text(module).encode()))
    rng = np.random.default_rng(0)
    for name, module in versions(models / "full_bert_ffn.mlir"):
        function = functions_of(module)["main"]
        arguments = [rng.standard_normal(type.shape, np.float32) / 32 for type in function.signature.inputs]
        np.testing.assert_allclose(execute(function, *arguments)[0], feed_forward(*arguments), atol=1e-4)
        ours, direct = best_time(partial(execute, function, *arguments)), best_time(partial(feed_forward, *arguments))
        print(f"{name}, without start-up: {ours * 1000:.0f} ms, {ours / direct:.1f} times NumPy's {direct * 1000:.0f}")


if __name__ == "__main__":
    main(Path(sys.argv[1], "models"))
