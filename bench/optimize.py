#!/usr/bin/env python3
"""Guards `--optimize`: `bench/optimize.py SHARED [MODEL...]`. It exits 1 if a guard fails.

With no MODEL, it prints the costs of the full-size models beside those of upstream's pipeline. They come from
SHARED/bench/cost.py, which shares no code with pyopt. Otherwise it compiles each small MODEL with IREE after
`--optimize`, and compares the results with the front end's own. Needs pyopt and mlir-opt-22 on PATH, and IREE.
"""

import argparse
import runpy
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from iree import compiler, runtime

OPTIONS = ("", "target=cpu reassociate")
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
    return holds and means[0] <= 1.15 and means[1] <= 1.5


def run_compiled(text: str, inputs: list[np.ndarray]) -> list[np.ndarray]:
    binary = compiler.compile_str(text, target_backends=["llvm-cpu"], extra_args=["--iree-llvmcpu-target-cpu=host"])
    results = runtime.load_vm_flatbuffer(binary, driver="local-sync").main(*inputs)
    return [np.array(result.to_host()) for result in (results if isinstance(results, tuple) else [results])]


def values_hold(model: Path, options: str) -> bool:
    inputs, expected = (list(np.load(model.with_suffix(f".{kind}.npz")).values()) for kind in ("inputs", "expected"))
    found = run_compiled(subprocess.check_output(["pyopt", f"--optimize={options}", model], text=True), inputs)
    error = max(abs(a.astype(float) - e).max() / e.std(dtype=float) for a, e in zip(found, expected, strict=True))
    print(f"{model.stem:20}{options:24}error {error:.1e}", flush=True)
    return bool(error < (5e-2 if found[0].itemsize == 2 else 1e-3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("models", nargs="*")
    arguments = parser.parse_args()
    models = [arguments.shared / f"models/{name}.mlir" for name in arguments.models]
    checks = [values_hold(model, options) for model in models for options in OPTIONS]
    sys.exit(not (all(checks) if models else costs_hold(arguments.shared)))


if __name__ == "__main__":
    main()
