"""Holds the interpreter to LLVM's mlir-runner, on generated programs.

python fuzz/against_runner.py 0:2100
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import programs
from campaign import seed_ranges
from programs.checking import Subject
from programs.writer import Axis, Scalar, affine_map, commas, is_float, width

from pyopt.checking.expected import check_expected
from pyopt.checking.trials import Trial
from pyopt.interpreter import Array, Machine
from pyopt.interpreter.functions import named_outputs
from pyopt.interpreter.numbers import format_of
from pyopt.ir.types import ShapedType

LLVM = Path("/usr/lib/llvm-22")
_BATCH, _SECONDS = 25, 15
_LOWERING = """--transform-interpreter --test-transform-dialect-erase-schedule --convert-elementwise-to-linalg
    --one-shot-bufferize=bufferize-function-boundaries --convert-bufferization-to-memref
    --convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm
    --convert-complex-to-standard --convert-math-to-llvm --convert-math-to-libm
    --convert-to-llvm --reconcile-unrealized-casts"""
_LOWER_PACKS = """
transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
  %packs = transform.structured.match ops{["linalg.pack"]} in %root
    : (!transform.any_op) -> !transform.op<"linalg.pack">
  %a:3 = transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false} : (!transform.op<"linalg.pack">)
    -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
  %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
    : (!transform.any_op) -> !transform.op<"linalg.unpack">
  %b:4 = transform.structured.lower_unpack %unpacks {lowerUnpadLikeWithExtractSlice = false}
    : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
      !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
  transform.yield
}"""


def _literal(data, element):
    """Nested lists, with every digit of a float."""
    if data.ndim:
        return f"[{commas(_literal(row, element) for row in data)}]"
    return f"{float(data):.17e}" if is_float(element) else str(data.item()).lower()


def define(name, value, data):
    if isinstance(value, Scalar):
        return f"{name} = arith.constant {_literal(data, value.element)}" + f" : {value.type}" * (value.type != "i1")
    static = value._replace(axes=tuple(map(Axis, value.shape)), kind="tensor")
    lines = [f"{name}_k = arith.constant dense<{_literal(data, value.element) if data.size else ''}> : {static.type}"]
    if value.kind == "tensor":
        return "\n".join([*lines, f"{name} = tensor.cast {name}_k : {static.type} to {value.type}"])
    buffer = static._replace(kind="memref").type
    return f"""{lines[0]}
    {name}_m = memref.alloc() : {buffer}
    bufferization.materialize_in_destination {name}_k in writable {name}_m : ({static.type}, {buffer}) -> ()
    {name} = memref.cast {name}_m : {buffer} to {value.type}"""


def _print_scalar(name, element):
    """A float goes as the bits of the same number in f64."""
    if element == "index":
        steps = [("index_cast", "i64")]
    elif is_float(element):
        steps = [("extf", "f64")] * (width(element) < 64) + [("bitcast", "i64")]
    else:
        steps = [("extsi", "i64")] * (width(element) < 64)
    lines = []
    for cast, target in steps:
        lines.append(f"{name}_{target} = arith.{cast} {name} : {element} to {target}")
        name, element = f"{name}_{target}", target
    return "\n".join([*lines, f"vector.print {name} : i64"])


def _print(name, type):
    """The sizes, and then the elements."""
    if not isinstance(type, ShapedType):
        return _print_scalar(name, str(type))
    dialect, loops = str(type).partition("<")[0], range(type.rank)
    sizes = [
        f"""{name}_c{axis} = arith.constant {axis} : index
        {name}_d{axis} = {dialect}.dim {name}, {name}_c{axis} : {type}
        vector.print {name}_d{axis} : index"""
        for axis in loops
    ]
    iterators = commas(['"parallel"'] * type.rank)
    elements = f"""linalg.generic {{indexing_maps = [{affine_map(type.rank, loops)}], iterator_types = [{iterators}]}}
      ins({name} : {type}) {{ ^bb0(%x: {type.element}): {_print_scalar("%x", str(type.element))} linalg.yield }}"""
    return "\n".join([*sizes, elements])


def _using_every_argument(text):
    """LLVM's bufferization does not copy an `outs` that the body ignores, even where part of it is never written."""

    def with_uses(header):
        arguments = re.findall(r"(%\w+): (\w+)", header[0])
        uses = [
            f"{name}_use = builtin.unrealized_conversion_cast {name} : {type} to {type}" for name, type in arguments
        ]
        return "\n".join([header[0], *uses])

    return re.sub(r"\^bb0\(.*\):", with_uses, text)


def _without_complex_constants(text):
    """LLVM folds `x * 1` and the like while it lowers them, which loses a sign or a NaN."""
    made = r"\1_re = arith.constant \2\n\1_im = arith.constant \3\n\1 = complex.create \1_re, \1_im"
    return re.sub(r"(%\w+) = complex\.constant \[(.*?), (.*?)\]", made, text)


def _harness(subject):
    """The program under names of its own, and a function that calls it and prints its outputs."""
    program, signature = subject.program, subject.function.signature
    names = [f"%arg{position}" for position in range(len(program.arguments))]
    results = commas(f"%result{position}" for position in range(len(signature.results)))
    lines = [
        *map(define, names, [value for value, _ in program.arguments], [a.data for a in subject.trial.arguments]),
        f"{results}{' = ' * bool(results)}func.call @main({commas(names)}) : {signature}",
        *(_print(f"%{name}", type) for name, type in named_outputs(subject.function)),
    ]
    text = _using_every_argument(_without_complex_constants(program.text))
    return re.sub(
        r"@(\w+)",
        rf"@\1_{program.seed}",
        "\n".join([text, "func.func @run() {", *lines, "return }"]),
    )


def _tool(name, text, *flags):
    try:
        done = subprocess.run(
            [LLVM / "bin" / name, *flags],
            input=text,
            capture_output=True,
            text=True,
            env={"LLVM_DISABLE_SYMBOLIZATION": "1"},
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ChildProcessError(f"{name}: still running after {_SECONDS} s") from None
    if done.returncode:
        raise ChildProcessError(f"{name}: {(re.findall('error: (.*)', done.stderr) or ['crash'])[0][:60]}")
    return done.stdout


def printed_numbers(subjects):
    calls = [f'func.call @run_{subject.program.seed}() : () -> ()\nvector.print str "end\\n"' for subject in subjects]
    lines = [*map(_harness, subjects), "func.func @entry() {", *calls, "return }", _LOWER_PACKS]
    module = "\n".join(["module attributes {transform.with_named_sequence} {", *lines, "}"])
    lowered = _tool(
        "mlir-opt", module, "--mlir-disable-threading", *[flag.replace(",", " ") for flag in _LOWERING.split()]
    )
    libraries = ",".join(str(LLVM / "lib" / f"libmlir_{name}_utils.so") for name in ("runner", "c_runner"))
    printed = _tool("mlir-runner", lowered, "-e", "entry", "-entry-point-result=void", f"-shared-libs={libraries}")
    return [[int(word) for word in part.split()] for part in printed.split("end")[:-1]]


def verdict(subject, numbers):
    """Element by element, on whole arrays in loop order, and on the fast path, the interpreter must agree."""
    runs = [Machine(way).run(subject.function, subject.trial.arguments) for way in ("reference", "forward", "fast")]
    is_exact, expected = True, {}
    for (name, type), *ours in zip(named_outputs(subject.function), *runs, strict=True):
        rank, size = len(ours[0].shape), ours[0].data.size
        shape, bits, numbers = numbers[:rank], np.array(numbers[rank : rank + size], np.int64), numbers[rank + size :]
        if tuple(shape) != ours[0].shape:
            return "DIFFERS in shape"
        data = bits.view(np.float64) if ours[0].data.dtype.kind == "f" else bits
        with np.errstate(all="ignore"):
            theirs = Array(format_of(type).fit(data).reshape(shape))
        expected[name] = theirs.data
        is_exact &= all(np.array_equal(array.data, theirs.data, equal_nan=data.dtype.kind == "f") for array in ours)
    for outputs in runs:
        if check_expected(subject.function, Trial(subject.trial.arguments, outputs), expected).outcome == "differ":
            return "DIFFERS in value"
    return "equal" if is_exact else "within the tolerance"


def verdicts(subjects):
    """One program that LLVM cannot run spoils its batch, so halve that."""
    try:
        return list(map(verdict, subjects, printed_numbers(subjects)))
    except ChildProcessError as error:
        middle = len(subjects) // 2
        return verdicts(subjects[:middle]) + verdicts(subjects[middle:]) if middle else [f"not run: {error}"]


def main(seeds):
    counts = Counter()
    for start in range(0, len(seeds), _BATCH):
        batch = seeds[start : start + _BATCH]
        for seed, outcome in zip(batch, verdicts([Subject(programs.generate(seed)) for seed in batch]), strict=True):
            counts[outcome] += 1
            if outcome.startswith(("DIFFERS", "not run")):
                print(f"seed {seed}: {outcome}", flush=True)
    print(*(f"{count:9} {outcome}" for outcome, count in counts.most_common()), sep="\n")
    return int(any(outcome.startswith("DIFFERS") for outcome in counts))


if __name__ == "__main__":
    sys.exit(main(seed_ranges(sys.argv[1])))
