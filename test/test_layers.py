"""Imports go one way: down the layers, down the dialects, and never in a cycle."""

import ast
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "pyopt"
LAYERS = (
    "support < ir catalog < registry < syntax < rewrite < interfaces < families < dialects < analysis < patterns"
    " < interpreter < transforms < passes < schedules < checking < report < hunting"
    " < instruments < api < cli < __main__"
)
DIALECTS = (
    "builtin < func ub < arith < math < index complex cf < affine < memref tensor"
    " < bufferization scf vector < linalg < util iree_tensor_ext iree_linalg_ext stream"
    " < check hal flow iree_encoding tm_tensor"
)

FILES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in FILES)
        elif isinstance(node, ast.ImportFrom) and node.module in FILES:
            for alias in node.names:
                yield f"{node.module}.{alias.name}" if f"{node.module}.{alias.name}" in FILES else node.module


TREES = {name: ast.parse(file.read_text("utf-8")) for name, file in FILES.items()}
EDGES = {(name, target) for name, tree in TREES.items() for target in imported(ast.walk(tree)) if name != "pyopt"}


def upward(order, package, edges):
    """The imports between members of a package that do not go down its order."""
    ranks = {f"{package}.{name}": rank for rank, names in enumerate(order.split("<")) for name in names.split()}
    depth = package.count(".") + 2
    found = []
    for edge in edges:
        source, target = (".".join(name.split(".")[:depth]) for name in edge)
        if source != target and source in ranks and ranks.get(target, -1) >= ranks[source]:
            found.append(edge)
    return sorted(found)


def test_every_module_is_in_a_layer():
    assert {name.split(".")[1] for name in FILES if name != "pyopt"} <= set(LAYERS.split())


def test_layers_import_downward():
    assert upward(LAYERS, "pyopt", EDGES) == []


def test_the_public_names_are_imported_only_for_str_and_the_version():
    assert {source for source, target in EDGES if target == "pyopt"} == {"pyopt.ir.core", "pyopt.cli.about"}


def test_dialects_import_downward():
    assert upward(DIALECTS, "pyopt.dialects", EDGES) == []


def test_the_interpreter_shares_nothing_with_rewriting():
    rewriting = ("pyopt.patterns", "pyopt.transforms", "pyopt.rewrite.folding")
    assert [edge for edge in EDGES if edge[0].startswith("pyopt.interpreter") and edge[1].startswith(rewriting)] == []


def test_no_modules_import_each_other_while_loading():
    graph = {name: set(imported(tree.body)) - {name} for name, tree in TREES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_what_a_dialect_exports_lazily_is_what_the_type_checker_is_told():
    for name, tree in TREES.items():
        if "__getattr__ = lazy_exports(" in FILES[name].read_text("utf-8"):
            for node in [node for branch in tree.body if isinstance(branch, ast.If) for node in branch.body]:
                for alias in node.names:
                    assert getattr(import_module(name), alias.name) is getattr(import_module(node.module), alias.name)
