"""Sends generated scalar programs, of calls, branches and loops, through the passes that follow control flow.

python fuzz/control_flow.py 0:1000 [--compare] [--only PIPELINE]
"""

import argparse
import random
import sys
from collections import Counter
from itertools import count

import reference
from campaign import seed_ranges
from programs import Program
from programs.checking import SOUND, Subject

import pyopt

PIPELINES = (
    "sccp",
    "remove-dead-values",
    "remove-dead-values{canonicalize=0}",
    "loop-invariant-code-motion",
    "control-flow-sink",
    "scf-for-loop-canonicalization",
    "duplicate-function-elimination",
)
_ARITHMETIC = ("addi", "addi", "muli", "subi", "andi", "xori", "maxsi")


def _types(values):
    return ", ".join(["i32"] * len(values))


def _typed(values):
    return f"{', '.join(values)} : {_types(values)}" if values else ""


def _declared(values):
    return ", ".join(f"{value}: i32" for value in values)


class FlowWriter:
    """Every value is an i32, and every program ends and is defined for all arguments."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = count()
        self.lines = []
        self.functions = []

    def fresh(self, number):
        return [f"%v{next(self.numbers)}" for _ in range(number)]

    def define(self, text, number=1):
        names = self.fresh(number)
        self.lines.append(f"{', '.join(names)} = {text}" if names else text)
        return names

    def one(self, text):
        return self.define(text)[0]

    def some(self, visible, number):
        return self.random.choices(visible, weights=range(1, len(visible) + 1), k=number)

    def constant(self, number, type="i32"):
        return self.one(f"arith.constant {number} : {type}")

    def condition(self, visible):
        a, b = self.some(visible, 2)
        return self.one(f"arith.cmpi {self.random.choice(['slt', 'eq', 'ne'])}, {a}, {b} : i32")

    def small(self, visible):
        """From 0 to 3."""
        return self.one(f"arith.andi {self.some(visible, 1)[0]}, {self.constant(3)} : i32")

    def index(self, value):
        return self.one(f"arith.index_cast {value} : i32 to index")

    def statements(self, visible, depth):
        """Gives what is visible after them."""
        kinds = [self.arithmetic] * 4 + [self.number, self.number, self.access, self.call]
        if depth < 2:
            kinds += [self.conditional, self.conditional, self.switch, self.counted_loop, self.while_loop]
        for _ in range(self.random.randint(1, 6 - 2 * depth)):
            visible = visible + self.random.choice(kinds)(visible, depth + 1)
        return visible

    def arm(self, visible, depth, number, closing="}"):
        values = self.some(self.statements(visible, depth), number)
        self.lines += f"scf.yield {_typed(values)}", closing

    def number(self, visible, depth):
        return [self.constant(self.random.randint(0, 2))]

    def arithmetic(self, visible, depth):
        return self.define(f"arith.{self.random.choice(_ARITHMETIC)} {', '.join(self.some(visible, 2))} : i32")

    def access(self, visible, depth):
        if self.random.random() < 0.5:
            return self.define("memref.load %cell[] : memref<i32>")
        return self.define(f"memref.store {self.some(visible, 1)[0]}, %cell[] : memref<i32>", 0)

    def call(self, visible, depth):
        if not self.functions:
            return []
        name, inputs, outputs = self.random.choice(self.functions)
        type = f"({_types(inputs)}, memref<i32>) -> ({_types(outputs)})"
        return self.define(
            f"func.call @{name}({', '.join(self.some(visible, len(inputs)))}, %cell) : {type}", len(outputs)
        )

    def conditional(self, visible, depth):
        carried = range(self.random.randint(0, 2))
        results = self.define(f"scf.if {self.condition(visible)} -> ({_types(carried)}) {{", len(carried))
        self.arm(visible, depth, len(results), "} else {")
        self.arm(visible, depth, len(results))
        return results

    def switch(self, visible, depth):
        results = self.define(f"scf.index_switch {self.index(self.small(visible))} -> i32 case 1 {{")
        self.arm(visible, depth, 1, "} default {")
        self.arm(visible, depth, 1)
        return results

    def counted_loop(self, visible, depth):
        """Its body divides by the upper bound, which is safe only inside."""
        variable, *carried = self.fresh(self.random.randint(2, 4))
        limit = self.small(visible) if self.random.random() < 0.6 else self.constant(self.random.randint(0, 6))
        lower, upper, step = self.constant(0, "index"), self.index(limit), self.random.randint(1, 3)
        pairs = ", ".join(map(" = ".join, zip(carried, self.some(visible, len(carried)), strict=True)))
        head = f"{variable} = {lower} to {upper} step {self.constant(step, 'index')}"
        results = self.define(f"scf.for {head} iter_args({pairs}) -> ({_types(carried)}) {{", len(carried))
        if self.random.random() < 0.3:
            carried.append(self.one(f"arith.divui {self.some(visible, 1)[0]}, {limit} : i32"))
        if self.random.random() < 0.4:
            choices = f"affine_map<(i)[n] -> ({self.random.randint(0, 4)}, n - i)>({variable})[{upper}]"
            size = self.one(f"affine.{self.random.choice(['min', 'max'])} {choices}")
            carried.append(self.one(f"arith.index_cast {size} : index to i32"))
        self.arm(visible + carried, depth, len(results))
        return results

    def while_loop(self, visible, depth):
        before, after = self.fresh(self.random.randint(1, 3)), self.fresh(self.random.randint(1, 3))
        inits, limit = [self.constant(0), *self.some(visible, len(before) - 1)], self.small(visible)
        pairs = ", ".join(map(" = ".join, zip(before, inits, strict=True)))
        results = self.define(f"scf.while ({pairs}) : ({_types(before)}) -> ({_types(after)}) {{", len(after))
        passed = [before[0], *self.some(self.statements(visible + before, depth), len(after) - 1)]
        goes_on = self.one(f"arith.cmpi slt, {before[0]}, {limit} : i32")
        self.lines += f"scf.condition({goes_on}) {_typed(passed)}", f"}} do {{ ^body({_declared(after)}):"
        yielded = self.some(self.statements(visible + after, depth), len(before) - 1)
        counter = self.one(f"arith.addi {after[0]}, {self.constant(1)} : i32")
        self.lines += f"scf.yield {_typed([counter, *yielded])}", "}"
        return results

    def diamond(self, visible):
        merged = self.fresh(2)
        self.lines.append(f"cf.cond_br {self.condition(visible)}, ^aside, ^merge({_typed(self.some(visible, 2))})")
        self.lines.append("^aside:")
        self.lines.append(f"cf.br ^merge({_typed(self.some(self.statements(visible, 1), 2))})")
        self.lines.append(f"^merge({_declared(merged)}):")
        return visible + merged

    def back_edge(self, visible):
        carried, limit = self.fresh(3), self.small(visible)
        self.lines.append(f"cf.br ^loop({_typed([self.constant(0), *self.some(visible, 2)])})")
        self.lines.append(f"^loop({_declared(carried)}):")
        visible = self.statements(visible + carried, 1)
        counter = self.one(f"arith.addi {carried[0]}, {self.constant(1)} : i32")
        goes_on = self.one(f"arith.cmpi slt, {counter}, {limit} : i32")
        self.lines += f"cf.cond_br {goes_on}, ^loop({_typed([counter, *self.some(visible, 2)])}), ^done", "^done:"
        return visible

    def body(self, visible):
        visible = self.statements(visible, 0)
        for shape in self.diamond, self.back_edge:
            visible = shape(visible) if self.random.random() < 0.2 else visible
        return visible

    def helper(self, name):
        inputs, outputs = self.fresh(self.random.randint(1, 3)), range(self.random.randint(0, 2))
        self.lines.append(
            f"func.func private @{name}({_declared(inputs)}, %cell: memref<i32>) -> ({_types(outputs)}) {{"
        )
        self.lines += f"return {_typed(self.some(self.body(inputs), len(outputs)))}", "}"
        self.functions.append((name, inputs, outputs))

    def main(self):
        inputs = self.fresh(3)
        self.lines.append(f"func.func @main({_declared(inputs)}) -> (i32, i32) {{")
        self.lines += "%cell = memref.alloca() : memref<i32>", f"memref.store {inputs[0]}, %cell[] : memref<i32>"
        results = [*self.some(self.body(inputs), 1), self.one("memref.load %cell[] : memref<i32>")]
        self.lines += f"return {_typed(results)}", "}"


def generate(seed):
    writer = FlowWriter(seed)
    for number in range(seed % 3):
        writer.helper(f"helper{number}")
    writer.main()
    return Program(seed, "control flow", "\n".join(writer.lines), [(None, None)] * 3)


def comparison(subject, ours, theirs):
    if not theirs:
        return "upstream crashes or gives invalid IR"
    if theirs.strip() == ours.strip():
        return "text is the same"
    is_wrong = subject.execute(pyopt.parse(theirs)).verdict == "wrong value"
    return "upstream's values are wrong" if is_wrong else "text differs"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_ranges)
    parser.add_argument("--compare", action="store_true", help="also compare the text with mlir-opt-22's")
    parser.add_argument("--only", action="append", metavar="PIPELINE")
    options = parser.parse_args()
    subjects, is_sound = [Subject(generate(seed)) for seed in options.seeds], True
    for pipeline in options.only or PIPELINES:
        outcomes = [subject.check(pipeline) for subject in subjects]
        counts = Counter(outcome.verdict for outcome in outcomes)
        for subject, outcome in zip(subjects, outcomes, strict=True):
            if outcome.verdict not in SOUND:
                is_sound = False
                print(f"seed {subject.program.seed}, {pipeline}: {outcome.verdict}: {outcome.detail}")
        if options.compare:
            texts = [subject.program.text for subject in subjects]
            outputs = reference.optimize_each(reference.command_for(pipeline), texts)
            for subject, outcome, theirs in zip(subjects, outcomes, outputs, strict=True):
                counts[verdict := comparison(subject, outcome.text, theirs)] += 1
                if verdict == "text differs":
                    print(f"seed {subject.program.seed}, {pipeline}: {verdict}")
        print(f"{pipeline}: {dict(counts)}", flush=True)
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
