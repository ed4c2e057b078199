"""Runs schedules that reshape loops, or restate structured ops, on generated programs, and judges by execution.

python fuzz/loop_schedules.py 0:1000 [--compare]
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from types import SimpleNamespace

import programs
import reference
from campaign import seed_ranges
from control_flow import comparison
from programs.checking import SOUND, Subject

OP = "!transform.any_op"
FOR = '!transform.op<"scf.for">'
_SLICE = "[{}] [2] [1]"
_NEST_BOUNDS = {"lower": [0, 0, 1, 2], "upper": [0, 3, 4, 4], "step": [1, 1, 2]}
_WINDOWS = {
    "conv_2d": "yx HW hw",
    "conv_2d_nhwc_hwcf": "nyxc HWcf nhwf",
    "conv_2d_nchw_fchw": "ncyx fcHW nfhw",
    "depthwise_conv_2d_nhwc_hwc": "nyxc HWc nhwc",
    "pooling_nchw_sum": "ncyx HW nchw",
    "pooling_nhwc_min_unsigned": "nyxc HW nhwc",
}


def _loop(rng, name, bounds):
    """It folds its variable into a number, a slice of a tensor and a buffer, each in a way that shows the order."""
    lower, upper, step = bounds
    reach = rng.choice(["(s, u - i)", "(u - i, s)", "(s + 1, u - i + 1)", "(s, u - i - 1)", "(3, u - i)"])
    written, read = rng.choice([0, 2]), rng.choice([0, 1, 2, 4])
    cell = rng.choice(["%c0", "%c1"])
    buffer = rng.choice(["%m", "%n", f"%{name}_own"])
    return f"""  %{name}:2 = scf.for %i = {lower} to {upper} step {step}
      iter_args(%x = %c1, %t = %start) -> (index, tensor<6xindex>) {{
    %size = affine.{rng.choice(["min", "min", "max"])} affine_map<(i)[u, s] -> {reach}>(%i)[{upper}, {step}]
    %old = memref.load {buffer}[{cell}] : memref<2xindex>
    %sum = affine.apply affine_map<(x, size, i, old) -> ((x * 3 + size + i + old) mod 1009)>(%x, %size, %i, %old)
    memref.store %sum, {buffer}[{cell}] : memref<2xindex>
    %a = tensor.extract_slice %t{_SLICE.format(written)} : tensor<6xindex> to tensor<2xindex>
    %b = tensor.extract_slice %t{_SLICE.format(read)} : tensor<6xindex> to tensor<2xindex>
    %ab = arith.addi %a, %b : tensor<2xindex>
    %new = tensor.insert %sum into %ab[%c0] : tensor<2xindex>
    %next = tensor.insert_slice %new into %t{_SLICE.format(written)} : tensor<2xindex> into tensor<6xindex>
    scf.yield %sum, %next : index, tensor<6xindex>
  }}
"""


def loop_program(seed):
    """Two loops over one range, which may be empty or reversed. Each bound is a constant or an argument."""
    rng = random.Random(seed)
    numbers = {"lower": rng.choice([0, 0, 1, -2]), "upper": rng.randint(-5, 11), "step": rng.randint(1, 4)}
    dynamic = [name for name in numbers if rng.random() < 0.4]
    constants = {"c0": 0, "c1": 1} | {name: number for name, number in numbers.items() if name not in dynamic}
    text = f"func.func @main({', '.join(f'%{name}: index' for name in dynamic)}) -> "
    text += "(index, tensor<6xindex>, index, tensor<6xindex>) {\n"
    text += "".join(f"  %{name} = arith.constant {number} : index\n" for name, number in constants.items())
    text += "  %start = arith.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xindex>\n"
    for buffer in "m", "n", "p_own", "q_own":
        text += f"  %{buffer} = memref.alloca() : memref<2xindex>\n"
        text += "".join(f"  memref.store %c1, %{buffer}[{cell}] : memref<2xindex>\n" for cell in ("%c0", "%c1"))
    text += "".join(_loop(rng, name, [f"%{bound}" for bound in numbers]) for name in "pq")
    text += "  return %p#0, %p#1, %q#0, %q#1 : index, tensor<6xindex>, index, tensor<6xindex>\n}\n"
    return programs.Program(seed, "loops", text, [(None, numbers[name]) for name in dynamic])


def nest_program(seed):
    """Three nested loops, any of which may be empty or reversed, that update a buffer in an order that shows."""
    rng = random.Random(seed)
    numbers = {f"{part}{at}": rng.choice(choices) for at in range(3) for part, choices in _NEST_BOUNDS.items()}
    dynamic = [name for name in numbers if not name.endswith("0") and rng.random() < 0.3]
    text = f"func.func @main({', '.join(f'%{name}: index' for name in dynamic)}) -> tensor<4x4xindex> {{\n"
    text += "".join(f"  %{name} = arith.constant {numbers[name]} : index\n" for name in numbers if name not in dynamic)
    heads = [f"scf.for %i{at} = %lower{at} to %upper{at} step %step{at} {{" for at in range(3)]
    read, written = (rng.choice(["%i0, %i1", "%i0, %i2", "%i0, %i2", "%i2, %i0"]) for _ in range(2))
    text += f"""  %ones = arith.constant dense<1> : tensor<4x4xindex>
  %m = memref.alloc() : memref<4x4xindex>
  bufferization.materialize_in_destination %ones in writable %m : (tensor<4x4xindex>, memref<4x4xindex>) -> ()
  {" ".join(heads)}
    %old = memref.load %m[{read}] : memref<4x4xindex>
    %new = affine.apply affine_map<(x, i, j, k) -> ((x * 3 + i + j * 5 + k * 7) mod 1009)>(%old, %i0, %i1, %i2)
    memref.store %new, %m[{written}] : memref<4x4xindex>
  }} }} }} {{outer}}
  %r = bufferization.to_tensor %m restrict : memref<4x4xindex> to tensor<4x4xindex>
  return %r : tensor<4x4xindex>
}}
"""
    return programs.Program(seed, "nests", text, [(None, numbers[name]) for name in dynamic])


def tile_program(seed):
    """An inner loop reads a slice that the outer one moves. Where the slice is out of bounds, it does not run."""
    rng = random.Random(seed)
    length, size, shift = rng.randint(3, 6), rng.randint(1, 3), rng.choice([0, 0, 1])
    whole, part = f"tensor<{length}xi32>", f"tensor<{size}xi32>"
    text = f"""func.func @main(%a: {whole}, %start: {part}) -> {part} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant {rng.randint(1, length + 1)} : index
  %twice = linalg.add ins(%a, %a : {whole}, {whole}) outs(%a : {whole}) -> {whole}
  %r = scf.for %i = %c0 to %end step %c1 iter_args(%outer = %start) -> {part} {{
    %at = affine.apply affine_map<(i) -> (i + {shift})>(%i)
    %room = affine.apply affine_map<(i) -> ({length - size + 1} - i)>(%at)
    %s = scf.for %j = %c0 to %room step %c1 iter_args(%inner = %outer) -> {part} {{
      %tile = tensor.extract_slice {rng.choice(["%a", "%twice"])}[%at] [{size}] [1] : {whole} to {part}
      %sum = linalg.add ins(%tile, %inner : {part}, {part}) outs(%inner : {part}) -> {part}
      scf.yield %sum : {part}
    }}
    scf.yield %s : {part}
  }}
  return %r : {part}
}}
"""
    return programs.Program(seed, "tiles", text, [(SimpleNamespace(shape=[each]), None) for each in (length, size)])


def window_program(seed):
    """A 2-D convolution or pooling with small sizes, many of them 1, whose image may be larger than it needs."""
    rng = random.Random(seed)
    name, layouts = rng.choice(list(_WINDOWS.items()))
    sizes = {axis: rng.choice([1, 1, 2]) for axis in "nhwcfHW"}
    strides, dilations = ([1 if name == "conv_2d" else rng.randint(1, 2) for _ in "hw"] for _ in range(2))
    for axis, stride, dilation, reach in zip("hw", strides, dilations, "yx", strict=True):
        sizes[reach] = (sizes[axis] - 1) * stride + (sizes[axis.upper()] - 1) * dilation + rng.randint(1, 2)
    shapes = [[sizes[axis] for axis in layout] for layout in layouts.split()]
    image, window, result = (f"tensor<{'x'.join(map(str, shape))}xi32>" for shape in shapes)
    steps = f"{{strides = dense<{strides}> : tensor<2xi64>, dilations = dense<{dilations}> : tensor<2xi64>}}"
    text = f"""func.func @main(%x: {image}, %w: {window}, %y: {result}) -> {result} {{
  %r = linalg.{name} {"" if name == "conv_2d" else steps}
    ins(%x, %w : {image}, {window}) outs(%y : {result}) -> {result}
  return %r : {result}
}}
"""
    return programs.Program(seed, "windows", text, [(SimpleNamespace(shape=shape), None) for shape in shapes])


def _schedule(selector, step, *, each=True):
    """Applies the step to `%op`, and carries on where it does not apply."""
    attempt = f"transform.sequence %found : {OP} failures(suppress) {{\n^bb1(%op: {OP}):\n{step}\n}}"
    if each:
        attempt = f"transform.foreach %all : {OP} {{\n^bb0(%found: {OP}):\n{attempt}\n}}"
    return f"""module attributes {{transform.with_named_sequence}} {{
transform.named_sequence @__transform_main(%root: {OP} {{transform.readonly}}) {{
%{"all" if each else "found"} = transform.structured.match {selector} in %root : ({OP}) -> {OP}
{attempt}
transform.yield
}}
}}
"""


def _peel(attributes):
    return f"%for = transform.cast %op : {OP} to {FOR}\ntransform.loop.peel %for {attributes} : ({FOR}) -> ({OP}, {OP})"


def _fuse(target, source):
    split = f"%loop:2 = transform.split_handle %op : ({OP}) -> ({OP}, {OP})"
    return f"{split}\ntransform.loop.fuse_sibling %loop#{target} into %loop#{source} : ({OP}, {OP}) -> {OP}"


def _restate(*steps):
    lines = [
        f"%op{number + 1} = transform.structured.{step.format(f'%op{number or str()}')} : ({OP}) -> {OP}"
        for number, step in enumerate(steps)
    ]
    return _schedule("interface{LinalgOp}", "\n".join(lines))


_LOOPS = 'ops{["scf.for"]}'
LOOP_SCHEDULES = {
    "peel": _schedule(_LOOPS, _peel("")),
    "peel front": _schedule(_LOOPS, _peel("{peel_front = true}")),
    "unroll": _schedule(_LOOPS, f"transform.loop.unroll %op {{factor = 3}} : {OP}"),
    "promote": _schedule(_LOOPS, f"transform.loop.promote_if_one_iteration %op : {OP}"),
    "hoist subsets": _schedule(_LOOPS, f"transform.loop.hoist_loop_invariant_subsets %op : {OP}"),
    "outline": _schedule(_LOOPS, f'transform.loop.outline %op {{func_name = "part"}} : ({OP}) -> ({OP}, {OP})'),
    "fuse down": _schedule(_LOOPS, _fuse(0, 1), each=False),
    "fuse up": _schedule(_LOOPS, _fuse(1, 0), each=False),
}
NEST_SCHEDULES = {
    "coalesce": _schedule("attributes {outer}", f"transform.loop.coalesce %op : ({OP}) -> {OP}"),
    "jam": _schedule("attributes {outer}", f"transform.loop.unroll_and_jam %op {{factor = 2}} : {OP}"),
}
_GREEDY = f'transform.apply_registered_pass "test-linalg-greedy-fusion" to %op : ({OP}) -> {OP}'
TILE_SCHEDULES = {"fuse greedily": _schedule('ops{["func.func"]}', _GREEDY)}
STRUCTURED_SCHEDULES = {
    "there and back": _restate("generalize {}", "specialize {}"),
    "swap two": _restate("generalize {}", "interchange {} iterator_interchange = [1, 0]"),
    "rotate three": _restate("generalize {}", "interchange {} iterator_interchange = [2, 0, 1]"),
}
WINDOW_SCHEDULES = {"decompose": _restate("decompose {}")}


def subjects_for(seed):
    kinds = (
        (loop_program, LOOP_SCHEDULES),
        (nest_program, NEST_SCHEDULES),
        (tile_program, TILE_SCHEDULES),
        (programs.generate, STRUCTURED_SCHEDULES),
        (window_program, WINDOW_SCHEDULES),
    )
    for generate, schedules in kinds:
        program = generate(seed)
        for name, schedule in schedules.items():
            yield name, Subject(program._replace(text=program.text + schedule))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_ranges)
    parser.add_argument("--compare", action="store_true", help="also compare the text with mlir-opt-22's")
    options = parser.parse_args()
    counts, checked = defaultdict(Counter), []
    for seed in options.seeds:
        for name, subject in subjects_for(seed):
            outcome = subject.check("transform-interpreter")
            counts[name][outcome.verdict] += 1
            checked += [(name, subject, outcome.text)] if options.compare else []
            if outcome.verdict not in SOUND:
                print(f"seed {seed}, {name}: {outcome.verdict}: {outcome.detail}", flush=True)
    is_sound = all(verdict in SOUND for verdicts in counts.values() for verdict in verdicts)
    if options.compare:
        texts = [subject.program.text for _, subject, _ in checked]
        outputs = reference.optimize_each(reference.command_for("transform-interpreter"), texts)
        for (name, subject, ours), theirs in zip(checked, outputs, strict=True):
            counts[name][comparison(subject, ours, theirs)] += 1
    for name, verdicts in counts.items():
        print(f"{name}: {dict(verdicts)}")
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
