"""pyopt-equiv --dumps, on logs in the forms that mlir-opt, iree-compile and pyopt write."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from pyopt.cli import equiv
from pyopt.hunting.dumps.judging import Judge

EXAMPLES = Path(__file__).parents[2] / "examples" / "hunting"


def function(op="addi", name="f", visibility="", type="i32"):
    head = f"func.func {visibility}@{name}(%a: {type}, %b: {type}) -> {type}"
    return f"{head} {{\n  %0 = arith.{op} %a, %b : {type}\n  return %0 : {type}\n}}\n"


def module(*members, head="module"):
    return f"{head} {{\n" + "".join(f"  {line}\n" for text in members for line in text.splitlines()) + "}\n"


def dump(name, text, moment="After"):
    return f"// -----// IR Dump {moment} SomePass ({name}) //----- //\n{text}\n"


def numbered(text, number):
    """The same program in other words, so that it counts as a change."""
    return text.replace("  return", f"  %c = arith.constant {number} : i8\n  return")


RIGHT, WRONG = function(), function("subi")
UNKNOWN = RIGHT.replace("arith.addi", "other.add")


@pytest.fixture
def hunt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def run(*dumps, input=RIGHT, flags=(), log="log"):
        if input:
            Path("in.mlir").write_text(input, "utf-8")
        if dumps:
            Path(log).write_bytes("".join(dumps).encode())
        result = CliRunner().invoke(equiv.main, ["in.mlir", "--dumps", log, *flags])
        return result.exit_code, result.output

    return run


def blamed(outcome):
    status, output = outcome
    assert status == 1, output
    return output.partition(" is the first to change")[0].splitlines()[-1]


@pytest.mark.parametrize("faulty", range(7))
@pytest.mark.parametrize("wrap", [module, str])
def test_the_first_wrong_pass_is_named(hunt, faulty, wrap):
    log = [dump(f"p{at}", wrap(numbered(WRONG if at >= faulty else RIGHT, at))) for at in range(7)]
    assert blamed(hunt(*log)) == f"pass 'p{faulty}'"


def test_the_report_shows_the_change_and_saves_what_the_pass_got(hunt):
    flags = "--save-before", "before.mlir", "--save-inputs", "in.npz"
    _, output = hunt(dump("a", numbered(RIGHT, 7)), dump("b", WRONG), flags=flags)
    assert "right: the dump after 'a' (log:1)\n  wrong: the dump after 'b' (log:8)" in output
    assert "'arith.subi' at log:10:8" in output
    assert "-%0 = arith.addi %a, %b : i32\n    +%0 = arith.subi %a, %b : i32" in output
    assert "arith.constant 7" in Path("before.mlir").read_text()
    assert set(np.load("in.npz")) == {"arg0", "arg1"}


def test_swapped_operands_show_in_the_diff(hunt):
    _, output = hunt(dump("a", WRONG.replace("%a, %b :", "%b, %a :")), input=WRONG)
    assert "+%0 = arith.subi %b, %a" in output


def test_a_fault_that_a_later_pass_undoes_is_found(hunt):
    assert blamed(hunt(dump("a", RIGHT), dump("b", WRONG), dump("c", module(RIGHT)))) == "pass 'b'"


def test_a_costly_function_is_only_bisected_unless_asked(hunt, monkeypatch):
    monkeypatch.setattr(Judge, "is_costly", property(lambda self: True, lambda self, value: None), raising=False)
    log = dump("a", RIGHT), dump("b", WRONG), dump("c", module(RIGHT))
    status, output = hunt(*log)
    assert status == 0 and "not run: 2 dumps of @f" in output
    assert blamed(hunt(*log, flags=["--every-dump"])) == "pass 'b'"


def test_a_right_log_agrees_despite_other_text(hunt):
    noise = "in.mlir:1:1: warning: mind the gap\nfunc.func @f(\n^\n"
    log = noise, dump("a", RIGHT), noise, dump("b", module(RIGHT)), module(WRONG)
    status, output = hunt(*log)
    assert status == 0 and output.startswith("@f: agree: from the input to the last dump") and "could not" not in output


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("// -----// IR Dump After CSEPass: cse{a=1 b={c}} //----- //", "cse"),
        ("// -----// IR Dump After mlir::detail::Adaptor: adapt //----- //", "adapt"),
        ("// -----// IR Dump After CSE (cse) ('func.func' operation: @f) //----- //", "cse"),
        ("// -----// IR Dump After CSE //----- //", "CSE"),
        ("// *** IR Dump After CSE ***", "CSE"),
    ],
)
def test_each_releases_header_is_read(hunt, header, name):
    assert blamed(hunt(f"\N{BYTE ORDER MARK}{header}\n{WRONG}".replace("\n", "\r\n"))) == f"pass '{name}'"


def test_dumps_from_before_each_pass_blame_the_one_before(hunt):
    log = [dump(name, text, "Before") for name, text in [("a", RIGHT), ("b", RIGHT), ("c", WRONG)]]
    assert blamed(hunt(*log)) == "pass 'b'"
    assert "a pass before 'c' that was not dumped" in blamed(hunt(dump("a", RIGHT), log[2]))


def test_an_unreadable_dump_widens_the_blame(hunt):
    outcome = hunt(dump("a", RIGHT), dump("b", UNKNOWN), dump("c", WRONG))
    assert "one of 2 passes is the first to change what @f computes: pass 'b', pass 'c'" in outcome[1]
    assert "could not read the dump after 'b' (log:7): Dialect `other' not found" in outcome[1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (UNKNOWN, "could not read"),
        (RIGHT[:60], "could not read"),
        (RIGHT.replace("arith.addi %a, %b : i32", '"other.add"(%a, %b) : (i32, i32) -> i32'), "could not compare"),
    ],
)
def test_it_says_where_its_knowledge_ends(hunt, text, reason):
    status, output = hunt(dump("a", RIGHT), dump("b", text))
    assert status == 3
    assert "it agrees from the input to the dump after 'a' (log:1); nothing is known" in output
    assert f"{reason} the dump after 'b'" in output


def test_the_search_goes_on_past_a_change_of_type(hunt):
    log = [dump("a", RIGHT), dump("widen", function(type="i64"))]
    assert blamed(hunt(*log, dump("c", function("subi", type="i64")))) == "pass 'c'"
    status, output = hunt(*log, dump("c", module(function(type="i64"))))
    assert status == 3 and "and from the dump after 'widen' (log:7) to the dump after 'c'" in output


UPDATE = """
func.func private @update(%a: T, %acc: T) -> (T, T) {
  %sum = linalg.add ins(%acc, %a : T, T) outs(%acc : T) -> T
  %gap = linalg.sub ins(%acc, %sum : T, T) outs(%a : T) -> T
  return %sum, %gap : T, T
}
func.func @f(%a: T, %acc: T) -> (T, T) {
  %r:2 = call @update(%a, %acc) : (T, T) -> (T, T)
  return %r#0, %r#1 : T, T
}
""".replace("T", "tensor<4x6xf32>")
STRIDED = "memref<4x6xf32, strided<[?, ?], offset: ?>>"
LOWERING = "one-shot-bufferize{bufferize-function-boundaries},drop-equivalent-buffer-results,"
LOWERING += "func.func(convert-linalg-to-loops,cse)"


@pytest.mark.parametrize("flags", [[], ["--function", "update"]])
@pytest.mark.parametrize(
    ("culprit", "right", "wrong", "shown"),
    [
        ("one-shot-bufferize", "outs(%alloc : memref<4x6xf32>", f"outs(%arg1 : {STRIDED}", "linalg.add"),
        ("drop-equivalent-buffer-results", "linalg.sub", "linalg.mul", "+linalg.mul"),
        ("convert-linalg-to-loops", "to %c6", "to %c4", "to %c4"),
    ],
)
def test_it_follows_tensors_into_buffers_and_loops(hunt, pyopt, tmp_path, flags, culprit, right, wrong, shown):
    (tmp_path / "update.mlir").write_text(UPDATE)
    pipeline = f"--pass-pipeline=builtin.module({LOWERING})"
    log = pyopt(tmp_path / "update.mlir", pipeline, "--mlir-print-ir-after-all").stderr
    status, output = hunt(log, input=UPDATE, flags=flags)
    assert status == 0 and "could not" not in output
    start = log.index(f"({culprit})")
    outcome = hunt(log[:start] + log[start:].replace(right, wrong), input=UPDATE, flags=flags)
    assert blamed(outcome) == f"pass '{culprit}'" and shown in outcome[1].partition("what changed there")[2]


def test_the_earliest_fault_of_any_function_is_named(hunt):
    log = dump("a", RIGHT), dump("b", function("muli", "g")), dump("c", WRONG)
    input = RIGHT + function(name="g")
    assert blamed(hunt(*log, input=input)) == "pass 'b'"
    assert blamed(hunt(*log, input=input, flags=["--function", "f"])) == "pass 'c'"


def test_a_private_function_is_judged_through_its_caller(hunt):
    caller = RIGHT.replace("arith.addi %a, %b : i32", "call @g(%a, %a) : (i32, i32) -> i32")
    input = caller + function("andi", "g", "private ")
    assert hunt(dump("a", function("ori", "g", "private ")), input=input)[0] == 0
    outcome = hunt(dump("a", caller), dump("b", function("xori", "g", "private ")), input=input)
    assert blamed(outcome) == "pass 'b'" and "arith.xori" in outcome[1]


def test_other_programs_in_the_log_are_left_out(hunt):
    other = function("muli", "evaluate")
    log = dump("a", module(RIGHT, head="module @f")), dump("b", module(other)), dump("c", other), dump("d", RIGHT)
    status, output = hunt(*log)
    assert status == 0 and "left out: 2 of the 4 dumps" in output


def test_a_function_whose_module_is_unclear_is_not_guessed(hunt):
    input = module(RIGHT, head="module @one") + module(WRONG, head="module @two")
    status, output = hunt(dump("a", RIGHT), input=input)
    assert status == 3 and "--mlir-print-ir-module-scope" in output
    assert blamed(hunt(dump("b", module(RIGHT, head="module @two")), input=input)) == "pass 'b'"


def test_an_initializer_is_known_by_its_global(hunt):
    def initializer(name, value):
        store = f"util.global.store %0, @{name} : i32"
        return f"util.initializer {{\n  %0 = arith.constant {value} : i32\n  {store}\n  util.return\n}}\n"

    reader = "func.func @f() -> i32 {\n  %0 = util.global.load @y : i32\n  return %0 : i32\n}\n"
    input = "".join(f"util.global private @{name} : i32\n{initializer(name, 1)}" for name in "xy") + reader
    assert blamed(hunt(dump("a", initializer("x", 2)), dump("b", initializer("y", 2)), input=input)) == "pass 'b'"


def test_a_functions_dump_gets_its_weights_from_the_module(hunt):
    def reading(key):
        type = "tensor<2xi8>"
        return f"func.func @f() -> {type} {{\n  %0 = arith.constant dense_resource<{key}> : {type}\n  return %0 : {type}\n}}\n"  # noqa: E501

    def data(digits):
        return f'\n{{-#\n dialect_resources: {{ builtin: {{ w: "0x01000000{digits}" }} }}\n#-}}\n'

    input = reading("w") + data("0102")
    assert hunt(dump("a", reading("w")), input=input)[0] == 0
    assert blamed(hunt(dump("a", module(reading("w")) + data("0103")), input=input)) == "pass 'a'"
    status, output = hunt(dump("a", reading("__elided__")), input=input)
    assert status == 3 and "--mlir-elide-elementsattrs-if-larger" in output


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--mlir-print-ir-tree-dir=log"],
        ["--mlir-print-ir-tree-dir=log", "--mlir-print-ir-before-all"],
        ["--mlir-print-ir-module-scope", "--mlir-print-debuginfo"],
        ["--mlir-print-op-generic", "--mlir-print-ir-after-change"],
    ],
)
def test_pyopts_own_dumps(hunt, pyopt, tmp_path, flags):
    harmless = "cse," * 10  # So that the files' numbers do not sort as text.
    pipeline = f"builtin.module({harmless}func.func(linalg-generalize-named-ops,sort-operands,cse),canonicalize)"
    plugin = f"--load-pass-plugin={EXAMPLES / 'sort_operands.py'}"
    done = pyopt(EXAMPLES / "layer.mlir", plugin, f"--pass-pipeline={pipeline}", "--mlir-print-ir-after-all", *flags)
    outcome = hunt(*filter(None, [done.stderr]), input=(EXAMPLES / "layer.mlir").read_text())
    assert blamed(outcome) == "pass 'sort-operands'" and "could not" not in outcome[1]


@pytest.mark.parametrize(
    ("text", "message"), [(RIGHT, "holds no IR dump"), (dump("a", function(name="g")), "is it the log of this input?")]
)
def test_a_useless_log_is_bad_input(hunt, text, message):
    status, output = hunt(text)
    assert status == 2 and message in output


@pytest.mark.parametrize("words", [["a"], ["a", "b", "--dumps", "c"], ["a", "b", "--every-dump"]])
def test_it_takes_a_second_file_or_a_log(words):
    assert CliRunner().invoke(equiv.main, words).exit_code == 2
