#!/usr/bin/env python3
"""Times pyopt, installed from a wheel built here, beside its peers: `bench/speed.py SHARED [--rounds N]`.

SHARED holds the models, the seed test and bench/workloads.py. mlir-opt-22 and xdsl-opt come from PATH.
Each round runs every command once, and a figure is the median of its rounds. Prints Markdown.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
FUSE = "--linalg-fuse-elementwise-ops"
LEAST_SECONDS = 8
"""Quick commands get more rounds, since a few of those say more of the machine's load than of them."""
BLOCKS = {"layers": "full_bert_ffn", "dynamic layers": "attention_dynamic"}
Command = tuple[str, ...]


class Usage(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def run(command: Command) -> Usage:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, resources = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Usage(time.perf_counter() - start, resources.ru_maxrss / 1024)


def interleaved(commands: list[Command], rounds: int) -> list[Usage]:
    runs, deadline = [], time.perf_counter() + LEAST_SECONDS
    while len(runs) < rounds or time.perf_counter() < deadline:
        runs.append([run(command) for command in commands])
    return [Usage(*map(median, zip(*column, strict=True))) for column in zip(*runs, strict=True)]


def install(scratch: Path) -> str:
    pip = [str(scratch / "venv/bin/pip"), "--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True)
    subprocess.run([*pip, "install", *scratch.glob("*.whl")], check=True)
    return str(scratch / "venv/bin/pyopt")


class Inputs(NamedTuple):
    shared: Path
    scratch: Path

    def model(self, name: str) -> str:
        return str(self.shared / "models" / f"{name}.mlir")

    def generated(self, kind: str, size: int) -> str:
        path = self.scratch / f"{kind}-{size}.mlir"
        with path.open("w") as file:
            subprocess.run(
                [sys.executable, self.shared / "bench/workloads.py", kind, str(size)], stdout=file, check=True
            )
        return str(path)

    def layers(self, model: str, count: int) -> str:
        """One function that applies a model's block many times over, to the same weights."""
        text = Path(self.model(model)).read_text()
        parts = re.fullmatch(r"(.*func\.func[^\n]*\n)(.*)( +return %(\w+).*)", text, re.DOTALL)
        assert parts is not None
        head, body, tail, result = parts.groups()
        path, source = self.scratch / f"{model}-{count}.mlir", "%arg0"
        with path.open("w") as file:
            file.write(head)
            for layer in range(count):
                file.write(re.sub(r"%arg0\b", source, re.sub(r"%(?!arg)", f"%l{layer}_", body)))
                source = f"%l{layer}_{result}"
            file.write(tail.replace(f"%{result}", source, 1))
        return str(path)

    def sized(self, kind: str, size: int) -> str:
        return self.layers(BLOCKS[kind], size) if kind in BLOCKS else self.generated(kind, size)


def first_run(pyopt: str, seed: str, rounds: int) -> None:
    first, [later] = run((pyopt, FUSE, seed)), interleaved([(pyopt, FUSE, seed)], rounds)
    print(f"The first run after installing takes {first.seconds / later.seconds:.2f} times as long as later ones.\n")


def beside_peers(pyopt: str, seed: str, inputs: Inputs, rounds: int) -> None:
    rows = [
        ("`seeds/fused-result-map.mlir`", (FUSE, seed), "mlir-opt-22", 2.5),
        *[
            (f"`{name}.mlir`", (FUSE, inputs.model(name)), "mlir-opt-22", 3.3)
            for name in ("full_bert_base", "full_gpt2", "full_resnet50")
        ],
        ("`dynamic layers 12`", (FUSE, inputs.sized("dynamic layers", 12)), "mlir-opt-22", 3.3),
        ("`full_llama_32l.mlir`", (FUSE, inputs.model("full_llama_32l")), "mlir-opt-22", 3),
        ("`chain 3000`", (FUSE, inputs.generated("chain", 3000)), "mlir-opt-22", 0.3),
        ("`weights 200`", (FUSE, inputs.generated("weights", 200)), "mlir-opt-22", 0.7),
        ("`full_resnet50.mlir`, no passes", (inputs.model("full_resnet50"),), "xdsl-opt", 0.125),
    ]
    print("| input | pyopt | peer | ratio | target |\n|---|---|---|---|---|")
    for name, arguments, peer, target in rows:
        ours, theirs = interleaved([(tool, *arguments) for tool in (pyopt, peer)], rounds)
        print(f"| {name} | {ours} | `{peer}`: {theirs} | {ours.seconds / theirs.seconds:.2g} | {target} |")


def growth(pyopt: str, inputs: Inputs, rounds: int) -> None:
    passes = ["--canonicalize", "--cse", "--optimize"]
    rows = [
        ("chain", 3000, [FUSE]),
        ("functions", 100, [FUSE]),
        ("weights", 20, [FUSE]),
        ("chain", 1000, passes),
        ("layers", 35, passes),
        ("dynamic layers", 4, ["--optimize"]),
        ("dynamic", 40, ["--optimize"]),
        ("indexed", 150, ["--optimize"]),
        ("arguments", 200, ["--linalg-fuse-elementwise"]),
        ("calls", 200, ["--inline"]),
    ]
    print("\n| input | pass | pyopt | on ten times the input | time | memory |\n|---|---|---|---|---|---|")
    for kind, size, flags in rows:
        files = [inputs.sized(kind, n) for n in (size, 10 * size)]
        for flag in flags:
            small, large = interleaved([(pyopt, flag, file) for file in files], rounds)
            ratios = f"{large.seconds / small.seconds:.1f} | {large.megabytes / small.megabytes:.1f}"
            print(f"| `{kind} {size}` | `{flag}` | {small} | {large} | {ratios} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    if missing := [tool for tool in ("mlir-opt-22", "xdsl-opt") if not shutil.which(tool)]:
        sys.exit(f"not on PATH: {', '.join(missing)}")
    seed = str(arguments.shared / "conformance/seeds/fused-result-map.mlir")
    with tempfile.TemporaryDirectory() as folder:
        inputs, pyopt = Inputs(arguments.shared, Path(folder)), install(Path(folder))
        first_run(pyopt, seed, arguments.rounds)
        beside_peers(pyopt, seed, inputs, arguments.rounds)
        growth(pyopt, inputs, arguments.rounds // 2 or 1)


if __name__ == "__main__":
    main()
