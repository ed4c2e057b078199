"""pyopt-checks: what it writes passes, notices a change, and is written again the same."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pyopt.cli import checks

pytest.importorskip("lit")

TWO_SECTIONS = """\
// RUN: mlir-opt %s --split-input-file \\
// RUN:   --cse --symbol-dce | FileCheck %s

// Both sums are the same.
// CHECK-LABEL: stale
func.func @twice(%x: index) -> (index, index) {
  %a = affine.apply affine_map<(i) -> (i + 1)>(%x) // CHECK: stale
  // CHECK-NOT: stale
  %b = affine.apply affine_map<(i) -> (i + 1)>(%x) // This one goes.
  return %a, %b : index, index
}

func.func private @unused() {
  return
}

// -----

func.func @brackets(%x: tensor<2x3xf32>, %c: i1) -> tensor<6xf32> {
  %r = scf.if %c -> tensor<6xf32> {
    %flat = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
    scf.yield %flat : tensor<6xf32>
  } else {
    %empty = tensor.empty() {note = "{{ café %x }}"} : tensor<6xf32>
    scf.yield %empty : tensor<6xf32>
  }
  return %r : tensor<6xf32>
}
"""
SUM = "func.func @f(%x: i32) -> i32 {\n  %c = arith.constant 0 : i32\n  %y = arith.addi %x, %c : i32\n  return %y : i32\n}\n"  # noqa: E501


@pytest.fixture
def test(tmp_path):
    return tmp_path / "test.mlir"


def write(*files):
    result = CliRunner().invoke(checks.main, [*map(str, files)])
    return result.exit_code, result.output


def written(test, text):
    test.write_bytes(text.encode())
    assert write(test) == (0, f"{test}: written\n")
    return test.read_bytes().decode()


def passes(test, text):
    test.write_text(text, "utf-8")
    words = [sys.executable, "-c", "from pyopt.cli.lit import main; main()", "-j1", "-v", test]
    return subprocess.run(words).returncode == 0


def test_the_lines_pass_and_need_each_pass(test):
    text = written(test, TWO_SECTIONS)
    assert write(test) == (0, f"{test}: unchanged\n")
    assert passes(test, text)
    assert not passes(test, text.replace("--cse", ""))
    assert not passes(test, text.replace("--symbol-dce", ""))


def test_names_are_captured_and_comments_stay(test):
    text = written(test, TWO_SECTIONS)
    assert "stale" not in text and "(%x) // This one goes." in text
    assert (
        """\
// Both sums are the same.
//       CHECK: #[[$MAP:.+]] = affine_map<(d0) -> (d0 + 1)>
// CHECK-LABEL: func.func @twice(
//  CHECK-SAME:     %[[ARG0:[^ ,:)]+]]: index) -> (index, index) {
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply #[[$MAP]](%[[ARG0]])
//  CHECK-NEXT:   return %[[APPLY]], %[[APPLY]] : index, index
//  CHECK-NEXT: }
func.func @twice("""
        in text
    )
    assert text.index("// -----") < text.index("CHECK-LABEL: func.func @brackets")


def test_run_lines_share_what_they_have_in_common(test):
    runs = (
        "// RUN: pyopt %s > %t\n// RUN: FileCheck %s --input-file=%t --check-prefixes=ALL,PLAIN\n"
        "// RUN: pyopt %s --canonicalize | FileCheck --check-prefix ALL -check-prefix=FOLDED %s\n"
        "// RUN: pyopt %s --mlir-print-op-generic --mlir-print-debuginfo | FileCheck %s --check-prefixes=GENERIC,IDLE\n"
    )
    text = written(test, runs + SUM)
    assert text.count("ALL-LABEL") == 1 and "FOLDED-NEXT:   return %[[ARG0]]" in text
    assert write(test) == (0, f"{test}: unchanged\n")
    assert passes(test, text)


def test_an_expected_error_keeps_its_line(test):
    run = "// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s\n"
    text = written(test, f"{run}{SUM}// -----\n// expected-error @+1 {{{{public}}}}\nfunc.func @g()\n// -----\n{SUM}")
    assert text.count("CHECK-LABEL") == 2 and passes(test, text)


def test_line_ends_and_an_odd_path_change_nothing(test):
    clean = written(test, TWO_SECTIONS)
    odd = test.with_name('it\'s $(a) "b".mlir')
    mark = "\N{BYTE ORDER MARK}"
    assert written(odd, mark + TWO_SECTIONS.replace("\n", "\r\n")) == mark + clean.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ("", "has no RUN line"),
        ("// RUN: pyopt %s --no-such-pass | FileCheck %s", "test.mlir:1:4: error: this RUN line exits with 1"),
        ("// RUN: true", "no RUN line calls"),
        ("// RUN: true \\", "none follows"),
        ("// RUN: true | FileCheck %s", "nothing to check"),
        ("// RUN: echo a | FileCheck %s\n// RUN: echo b | FileCheck %s", "share a prefix"),
    ],
)
def test_a_file_that_cannot_be_done_stays_and_the_next_is_done(test, runs, message):
    test.write_text(text := f"{runs}\n// CHECK: old\n{SUM}")
    other = Path(test.with_name("other.mlir"))
    other.write_text("// RUN: echo new | FileCheck %s\n")
    status, output = write(test, other)
    assert status == 1 and message in output
    assert test.read_text() == text and "CHECK: new" in other.read_text()
