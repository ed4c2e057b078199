"""Help, start-up, plug-ins, internal errors and the tools that watch passes."""

import re
import shlex

import pytest

from pyopt import registry
from pyopt.cli.flags import SECTIONS

FUNCTIONS = """
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}
func.func @g() { return }
"""

FAULTY_PASSES = """
import pyopt

@pyopt.pattern(pyopt.op_class("arith.muli"))
def divide_by_zero(op, rewriter):
    return 1 / 0

@pyopt.register_pass("crash")
def crash(root):
    pyopt.apply_greedily(root, [divide_by_zero])

@pyopt.register_pass("drop-returns")
def drop_returns(root):
    for op in root.walk():
        if op.name == "func.return":
            op.erase()
"""


def test_help_is_short_and_complete(pyopt):
    text = pyopt("--help").stdout
    assert len(text.splitlines()) < 130
    assert re.search(r"\nBufferize:\n  --one-shot-bufferize ", text)
    assert all(f"--{flag.name}" in text for flags in SECTIONS.values() for flag in flags if flag.name != "output")
    assert "--linalg-fuse-elementwise " in text.replace("\n", " ")


def test_help_on_a_pass_shows_its_options_and_example(pyopt):
    text = pyopt("--help=canonicalize").stdout
    assert "region-simplify=normal (disabled | normal | aggressive)" in text
    assert "Example:\n  // pyopt --canonicalize" in text
    assert "did you mean 'canonicalize'" in pyopt("--help=canonicalise").stderr


def test_help_on_a_flag(pyopt):
    assert "missed" in pyopt("--help=explain").stdout
    assert "did you mean 'report'" in pyopt("--help=reprot").stderr


def test_listings(pyopt):
    assert re.findall(r"^  --(\S+) +- \w", pyopt("--list-passes").stdout, re.M) == registry.pass_names()
    assert pyopt("--show-dialects").stdout.startswith("Available Dialects: affine,arith,")
    assert re.match(r"pyopt \d+\.\d+", pyopt("--version").stdout)


def test_shell_completion_offers_flags_and_passes(pyopt):
    request = {"_PYOPT_COMPLETE": "bash_complete", "COMP_WORDS": "pyopt --s", "COMP_CWORD": "1"}
    assert {"plain,--split-input-file", "plain,--symbol-dce"} <= set(pyopt(env=request).stdout.split())


def test_a_plain_run_imports_only_what_it_needs(pyopt):
    pyopt("--canonicalize", input=FUNCTIONS)  # The first run may have to build the parser tables.
    result = pyopt("--canonicalize", "--split-input-file", "-o", "out", input=FUNCTIONS, env={"PYTHONVERBOSE": "1"})
    assert result.returncode == 0
    imported = set(re.findall(r"^import '([\w.]+)'", result.stderr.partition("import 'pyopt'")[2], re.M))
    assert "pyopt.dialects.arith" in imported
    assert not imported & {
        *("lark", "numpy", "ml_dtypes", "click", "importlib.metadata", "tempfile", "shlex", "difflib", "dataclasses"),
        *("pyopt.dialects.linalg", "pyopt.dialects.tensor", "pyopt.dialects.scf", "pyopt.interpreter"),
        "pyopt.report",
    }


def test_an_internal_error_names_its_cause_and_leaves_a_reproducer(pyopt, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY_PASSES)
    square = "func.func @h(%x: i32) -> i32 {\n  %y = arith.muli %x, %x : i32\n  return %y : i32\n}\n"
    flags = "--load-pass-plugin=faulty.py", "--crash"
    result = pyopt(*flags, "--split-input-file", input=f"{square}// -----{FUNCTIONS}")
    story = "pass 'crash' failed on 'builtin.module': divide_by_zero failed on 'arith.muli': ZeroDivisionError"
    assert result.stderr.startswith(f"<stdin>:2:8: internal error: {story}")
    assert "Traceback" not in result.stderr
    assert (result.returncode, "@g()" in result.stdout) == (1, True)

    command = shlex.split(re.search(r"to see it again: pyopt (.*)", result.stderr)[1])
    again = pyopt(*command, env={"PYOPT_TRACEBACK": "1"}).stderr
    assert story in again
    assert "return 1 / 0" in again


def test_a_pass_that_leaves_invalid_ir_is_named(pyopt, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY_PASSES)
    flags = "--load-pass-plugin=faulty.py", "--drop-returns"
    errors = pyopt(*flags, "--mlir-print-ir-after-failure", input=FUNCTIONS).stderr
    assert "IR Dump After DropReturnsPass Failed (drop-returns)" in errors
    assert "internal error: pass 'drop-returns' left invalid IR: block with no terminator" in errors
    assert pyopt(*flags, "--verify-each=false", "--mlir-print-op-generic", input=FUNCTIONS).returncode == 0


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\ndef (", "bad.py:2:1: error: cannot load the plug-in: SyntaxError"),
        (
            "import pyopt\n\npyopt.register_pass('cse')(print)",
            "bad.py:3:1: error: cannot load the plug-in: a pass named",
        ),
    ],
)
def test_a_broken_plugin_is_a_plain_error(pyopt, tmp_path, code, message):
    (tmp_path / "bad.py").write_text(code)
    assert pyopt("--load-pass-plugin=bad.py").stderr.startswith(message)


def test_installed_packages_add_passes_and_dialects(pyopt, tmp_path):
    (tmp_path / "toy-1.dist-info").mkdir()
    (tmp_path / "toy-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    (tmp_path / "toy-1.dist-info/entry_points.txt").write_text(
        "[pyopt.passes]\ntoy-tag = toy:tag\n[pyopt.dialects]\ntoy = toy:DIALECT\n"
    )
    (tmp_path / "toy.py").write_text(
        "import pyopt\n"
        "DIALECT = pyopt.Dialect()\n"
        "class Twice(pyopt.SameTypeForm, name='toy.twice'):\n"
        "    input, output = pyopt.field.operand(), pyopt.field.result()\n"
        "def tag(root, *, level=1):\n"
        "    root.set_attribute('toy.level', pyopt.parse_attribute(str(level)))\n"
    )
    text = pyopt("--toy-tag=level=3", input="%a = arith.constant 1 : i8\n%b = toy.twice %a : i8").stdout
    assert "toy.level = 3 : i64" in text
    assert "toy.twice %c1_i8 : i8" in text
    assert ",toy," in pyopt("--show-dialects").stdout


def test_dumps_go_to_a_tree_of_files(pyopt, tmp_path):
    pipeline = "--pass-pipeline=builtin.module(cse,func.func(canonicalize,cse),symbol-dce)"
    assert pyopt(pipeline, "--mlir-print-ir-after-all", "--mlir-print-ir-tree-dir=tree", input=FUNCTIONS).stderr == ""
    module = tmp_path / "tree/builtin_module_no-symbol-name"
    assert sorted(str(file.relative_to(module)) for file in module.rglob("*.mlir")) == [
        *("0_cse.mlir", "1_symbol-dce.mlir", "func_func_f/0_0_canonicalize.mlir", "func_func_f/0_1_cse.mlir"),
        *("func_func_g/0_0_canonicalize.mlir", "func_func_g/0_1_cse.mlir"),
    ]
    assert "arith.addi" in (module / "0_cse.mlir").read_text()
    assert "arith.addi" not in (module / "func_func_f/0_0_canonicalize.mlir").read_text()


def test_pyopt_lit_runs_a_bare_folder_and_leaves_it_alone(pyopt, tmp_path):
    pytest.importorskip("lit")
    folder = tmp_path / "my tests"
    (folder / "deeper").mkdir(parents=True)
    (folder / "deeper/lit.local.cfg").write_text("config.targets.append('upstream only')")
    (folder / "deeper/good.mlir").write_text(
        '// RUN: mlir-opt "%s" -o "%t" && iree-opt "%t" | FileCheck "%s"\n'
        '// RUN: not mlir-opt --no-such-flag 2>&1 | count 1\n// RUN: sh -c "not false"\n// CHECK: module\n'
    )
    (folder / "bad.mlir").write_text('// RUN: mlir-opt "%s" | count 99\n')
    (tmp_path / "launch.py").write_text("from pyopt.cli.lit import main\nif __name__ == '__main__':\n    main()")
    before = sorted(tmp_path.rglob("*"))
    result = pyopt(folder, "-j1", "-D", "filecheck=filecheck", module="launch")
    assert result.returncode == 1
    assert "PASS: pyopt :: deeper/good.mlir" in result.stdout
    assert "FAIL: pyopt :: bad.mlir" in result.stdout
    assert sorted(path for path in tmp_path.rglob("*") if "__pycache__" not in path.parts) == before
