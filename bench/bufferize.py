#!/usr/bin/env python3
"""Times `--one-shot-bufferize` beside mlir-opt-22, and on ten times the layers: `bench/bufferize.py SHARED`.

Both tools come from PATH. A figure is the least CPU time of the whole command over the rounds. Prints Markdown.
Fails if pyopt is slower than mlir-opt-22 on full_llama_32l, or if ten times the layers take over ten times as long.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import Inputs

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
ROW, PART = "tensor<64xf32>", "tensor<8xf32>"

# Each layer turns %x into %y, and has # for its number. All of them share %empty.
LAYERS = {
    "residual layers on one `tensor.empty`": f"""
  %f# = linalg.fill ins(%zero : f32) outs(%empty : {ROW}) -> {ROW}
  %m# = linalg.mul ins(%x, %f# : {ROW}, {ROW}) outs(%empty : {ROW}) -> {ROW}
  %y = linalg.add ins(%x, %m# : {ROW}, {ROW}) outs(%empty : {ROW}) -> {ROW}""",
    "tiled layers on one `tensor.empty`": f"""
  %y = scf.for %i = %c0 to %c64 step %c8 iter_args(%all = %empty) -> {ROW} {{
    %in = tensor.extract_slice %x[%i] [8] [1] : {ROW} to {PART}
    %out = tensor.extract_slice %all[%i] [8] [1] : {ROW} to {PART}
    %tile = linalg.exp ins(%in : {PART}) outs(%out : {PART}) -> {PART}
    %next = tensor.insert_slice %tile into %all[%i] [8] [1] : {PART} into {ROW}
    scf.yield %next : {ROW}
  }}""",
    "conditional updates of one tensor": f"""
  %y = scf.if %flag -> {ROW} {{
    %new = tensor.insert %zero into %x[%c8] : {ROW}
    scf.yield %new : {ROW}
  }} else {{
    scf.yield %x : {ROW}
  }}""",
}


# What holds the layers: the text before them, which defines %v0, and after them, where %last is their result.
FRAMES = {
    "an `scf.while`": (
        f"""%r = scf.while (%w = %v) : ({ROW}) -> {ROW} {{
    scf.condition(%flag) %w : {ROW}
  }} do {{
  ^bb0(%v0: {ROW}):""",
        f"scf.yield %last : {ROW} }} return %r : {ROW}",
    ),
    "a second block": (f"cf.br ^next(%v : {ROW}) ^next(%v0: {ROW}):", f"return %last : {ROW}"),
}
UPDATE = f"%y = linalg.exp ins(%x : {ROW}) outs(%x : {ROW}) -> {ROW}"
LAYERS["blocks that update one tensor"] = f"{UPDATE} cf.br ^after# ^after#:"


def stack(layer: str, count: int, frame: tuple[str, str] | None = None) -> str:
    start, end = frame or ("", f"return %last : {ROW}")
    first = "%v" if frame else "%v0"
    lines = [
        f"func.func @main({first}: {ROW}, %zero: f32, %flag: i1) -> {ROW} {{",
        f"  %empty = tensor.empty() : {ROW}",
    ]
    lines += [f"  %c{number} = arith.constant {number} : index" for number in (0, 8, 64)] + [start]
    lines += [layer.replace("%x", f"%v{n}").replace("%y", f"%v{n + 1}").replace("#", str(n)) for n in range(count)]
    return "\n".join([*lines, end.replace("%last", f"%v{count}"), "}"])


def seconds(tool: str, path: str, rounds: int) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times = []
    for _ in range(rounds):
        start = spent()
        subprocess.run([tool, path, BUFFERIZE], stdout=subprocess.DEVNULL, check=True)
        times.append(spent() - start)
    return min(times)


def workloads(inputs: Inputs) -> dict[str, list[str]]:
    """For each kind of layer, a file with some and a file with ten times as many."""
    found = {"20 and 200 `full_bert_ffn` layers": [inputs.layers("full_bert_ffn", count) for count in (20, 200)]}
    kinds = [(name, layer, None) for name, layer in LAYERS.items()]
    kinds += [(f"updates of one tensor in {name}", UPDATE, frame) for name, frame in FRAMES.items()]
    for number, (name, layer, frame) in enumerate(kinds):
        paths = {count: inputs.scratch / f"{number}-{count}.mlir" for count in (200, 2000)}
        for count, path in paths.items():
            path.write_text(stack(layer, count, frame))
        found[f"200 and 2000 {name}"] = list(map(str, paths.values()))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(options.shared, Path(scratch))
        model = inputs.model("full_llama_32l")
        rows = {"`full_llama_32l`: mlir-opt-22 and pyopt": ([("mlir-opt-22", model), ("pyopt", model)], 1)}
        rows |= {name: ([("pyopt", path) for path in paths], 10) for name, paths in workloads(inputs).items()}
        print("| Input | First | Second | Ratio | Limit |\n|---|---|---|---|---|")
        is_too_slow = False
        for name, (runs, limit) in rows.items():
            first, second = (seconds(tool, path, options.rounds) for tool, path in runs)
            print(f"| {name} | {first:.2f} s | {second:.2f} s | {second / first:.2f} | {limit} |", flush=True)
            is_too_slow |= second > limit * first
    return int(is_too_slow)


if __name__ == "__main__":
    sys.exit(main())
