#!/usr/bin/env python3
"""What `--optimize` does to the full-size models, beside upstream's pipeline: `bench/optimize.py SHARED [--no-timing]`.

Costs come from SHARED/bench/cost.py, which shares no code with pyopt. Needs pyopt and mlir-opt-22 on PATH, and
IREE's compiler and runtime in this Python. Prints Markdown, and exits 1 if a cost is past its bound.
"""

import argparse
import runpy
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean, median

UPSTREAM = [
    "mlir-opt-22",
    "--linalg-generalize-named-ops",
    "--linalg-fold-unit-extent-dims",
    "--linalg-fuse-elementwise-ops",
    "--canonicalize",
    "--cse",
]
OURS = ["pyopt", "--optimize"]


def versions(model: Path) -> list[str]:
    """The input, upstream's output and ours."""
    return [model.read_text(), *[subprocess.check_output([*tool, model], text=True) for tool in (UPSTREAM, OURS)]]


def costs_hold(shared: Path) -> bool:
    measure = runpy.run_path(str(shared / "bench/cost.py"))["measure"]
    print("| model | kernels | MB written | heavy math | all work, against the input |\n|---|---|---|---|---|")
    kernels, megabytes, holds = [], [], True
    for model in sorted(shared.glob("models/full_*.mlir")):
        costs = given, upstream, ours = [measure(text) for text in versions(model)]
        columns = [
            [f"{cost.kernels}" for cost in costs],
            [f"{cost.megabytes:.0f}" for cost in costs],
            [f"{cost.heavy:.1e}" for cost in costs],
            [f"{cost.work / given.work:.2f}" for cost in costs],
        ]
        print(f"| `{model.stem}` |", " | ".join(f"{a} / {b} / **{c}**" for a, b, c in columns), "|")
        kernels.append(ours.kernels / upstream.kernels)
        megabytes.append(ours.megabytes / upstream.megabytes)
        holds &= ours.heavy <= given.heavy and ours.work <= 1.02 * given.work
    means = geometric_mean(kernels), geometric_mean(megabytes)
    print("\nGeometric means against upstream: {:.2f} for kernels, {:.2f} for MB.".format(*means))
    return holds and means[0] <= 1 and means[1] <= 1.4


def time_compiled(model: Path, rounds: int = 15) -> None:
    import numpy as np
    from iree import compiler, runtime

    flags = ["--iree-llvmcpu-target-cpu=host"]
    binaries = [compiler.compile_str(text, target_backends=["llvm-cpu"], extra_args=flags) for text in versions(model)]
    functions = [runtime.load_vm_flatbuffer(binary, driver="local-sync").main for binary in binaries]
    signature = model.read_text().partition("@main(")[2].partition(")")[0]
    shapes = [[int(size) for size in part.split("x")[:-1]] for part in signature.split("tensor<")[1:]]
    inputs = [np.random.default_rng(0).normal(0, 0.05, shape).astype(np.float32) for shape in shapes]

    def seconds(function):
        start = time.perf_counter()
        function(*inputs).to_host()
        return time.perf_counter() - start

    runs = [[seconds(function) for function in functions] for _ in range(rounds)]
    times = [1000 * median(column) for column in zip(*runs, strict=True)]
    print(f"`{model.stem}` under IREE: " + "{:.0f} ms unfused, {:.0f} ms upstream, {:.0f} ms optimized.".format(*times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--no-timing", action="store_true", help="only the costs")
    arguments = parser.parse_args()
    holds = costs_hold(arguments.shared)
    if not arguments.no_timing:
        time_compiled(arguments.shared / "models/full_bert_ffn.mlir")
    sys.exit(not holds)


if __name__ == "__main__":
    main()
