"""The forms of `--explain`, and `--view-op-graph`."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pyopt.catalog import PASS_GROUPS
from pyopt.passes.optimize import optimize

EXAMPLE = Path(__file__).parents[2] / "examples" / "feed_forward.mlir"
EDGES = "square sum, sum mean, mean scale, scale normed, normed up, w1_t up, up biased, biased gelu, gelu down"
EDGES += ", w2_t down, down y"


def remarks(pyopt, *flags):
    return json.loads(pyopt(EXAMPLE, *flags, "--explain-json=-", "-o", "/dev/null").stdout)


@pytest.mark.parametrize("flags", [["--optimize"], ["--linalg-fuse-elementwise", "--optimize", "--optimize"]])
def test_each_edge_has_one_remark_at_its_consumer(pyopt, flags):
    found = remarks(pyopt, *flags, "--explain=fuse")
    ends = [f"{remark['producer']['value'][1:]} {remark['at']['value'][1:]}" for remark in found["remarks"]]
    assert ends == EDGES.split(", ")
    lines = EXAMPLE.read_text("utf-8").splitlines()
    assert all(lines[r["at"]["location"]["line"] - 1].startswith(f"  {r['at']['value']} =") for r in found["remarks"])
    assert sum(row["count"] for row in found["counts"]) == len(ends)
    [gelu] = [remark for remark in found["remarks"] if remark["producer"]["value"] == "%gelu"]
    assert (gelu["applied"], gelu["reason"]) == (False, "would evaluate math.erf 256 times over")


@pytest.mark.parametrize("step", PASS_GROUPS["Steps of --optimize"])
def test_each_step_of_optimize_runs_alone_and_speaks(pyopt, step):
    example = EXAMPLE.parent / "passes" / f"{step}.mlir"
    flags = example.read_text("utf-8").splitlines()[0].split()[2:]
    found = json.loads(pyopt(example, *flags, "--explain-json=-", "-o", "/dev/null").stdout)
    assert any(remark["pass"] == step and remark["applied"] for remark in found["remarks"])


def test_optimize_has_no_step_but_those_and_the_general_passes():
    steps = {step.partition("{")[0] for step in optimize(target="cpu", reassociate=True).split(", ")}
    general = {"canonicalize", "cse", "linalg-fold-unit-extent-dims", "linalg-fuse-elementwise"}
    assert steps == {*PASS_GROUPS["Steps of --optimize"], *general}


@pytest.mark.parametrize(
    ("filter", "consumers"),
    [("fuse,applied,matmul", ["%up", "%down"]), ("fuse,missed,erf", ["%down"]), (":29:", ["%sum"]), ("raise", [])],
)
def test_filters(pyopt, filter, consumers):
    *lines, _ = re.split(r"\n(?=\S)", pyopt(EXAMPLE, "--optimize", f"--explain={filter}").stderr)
    assert [re.search(r"-> (\S+)", line)[1] for line in lines] == consumers


def test_a_long_list_groups_its_layers_and_puts_the_largest_first(pyopt):
    def layers(name, size, count):
        type = f"tensor<{size}xf32>"
        steps = [f"%{n + 1} = linalg.exp ins(%{n} : {type}) outs(%0 : {type}) -> {type}" for n in range(count + 1)]
        return "\n".join([f"func.func @{name}(%0: {type}) -> {type} {{", *steps, f"return %{count + 1} : {type} }}\n"])

    text = layers("many", 4, 40) + layers("large", 1000, 2)
    lines = pyopt("--linalg-fuse-elementwise", "--explain", input=text).stderr.splitlines()
    assert [line.rpartition(" [")[2] for line in lines[:2]] == ["2 alike, 8.0 kB]", "40 alike, 640 B]"]
    assert "42 of 42 remarks" in lines[2]
    assert pyopt("--linalg-fuse-elementwise", "--explain-all", input=text).stderr.count("remark: not fused") == 42


def test_watching_does_not_change_the_output(pyopt):
    flags = "--explain", "--print-cost", "--mlir-print-ir-diff", "--view-op-graph", "--report=page.html"
    assert pyopt(EXAMPLE, "--optimize", *flags).stdout == pyopt(EXAMPLE, "--optimize").stdout != ""


def test_a_failed_run_writes_no_files(pyopt, tmp_path):
    result = pyopt("--explain", "--print-cost", "--explain-json=remarks.json", "--report=page.html", input="}")
    assert (result.returncode, len(result.stderr.splitlines()), list(tmp_path.iterdir())) == (1, 3, [])


def test_a_forgotten_file_name_does_not_cost_the_input(pyopt, tmp_path):
    (tmp_path / "model.mlir").write_text("module {}")
    assert "would overwrite 'model.mlir'" in pyopt("--report", "model.mlir").stderr
    assert (tmp_path / "model.mlir").read_text() == "module {}"


def test_the_graph_has_a_node_for_each_kernel_where_the_pass_stands(pyopt):
    graphs = pyopt(EXAMPLE, "--view-op-graph", "--optimize", "--view-op-graph").stderr.split("digraph")[1:]
    assert [graph.count("fillcolor") for graph in graphs] == [12, 7]
    assert graphs[0].count(" -> ") == len(EDGES.split(", ")) + 7  # From six uses of arguments, and to the return.


def test_a_buffer_links_its_writer_to_its_readers(pyopt):
    text = """
    func.func @f(%a: memref<4xf32>, %b: memref<4xf32>) {
      linalg.exp ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
      linalg.log ins(%b : memref<4xf32>) outs(%a : memref<4xf32>)
      return
    }"""
    dot = pyopt("--view-op-graph", input=text).stderr
    exp, log = re.findall(r"(n\d+) .*<b>linalg", dot)
    assert f"{exp} -> {log}" in dot


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_names_stay_text_in_dot(pyopt):
    text = r'func.func @"<b>\22]; \\N &amp;\0A\FF"(%x: tensor<f32>) -> tensor<f32> { return %x : tensor<f32> }'
    dot = pyopt("--view-op-graph", input=text).stderr
    svg = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True).stdout
    texts = [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]
    assert texts == [r'@<b>"]; \N &amp;??', "%arg0", "return"]
