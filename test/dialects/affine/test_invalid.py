"""What affine's parsers and verifiers refuse."""

import re

import pytest

import pyopt

# %i is a dim and no symbol; %loaded is neither.
FUNCTION = """
func.func @f(%m: memref<4xindex>, %n: index, %x: f32) {{
  affine.for %i = 0 to 4 {{
    %loaded = affine.load %m[%i] : memref<4xindex>
    {}
  }}
  return
}}"""
ONE = "affine_map<(d) -> (d)>"
BUFFER = ": memref<4xindex>"


@pytest.mark.parametrize(
    ("op", "message"),
    [
        (f"%0 = affine.apply {ONE}()", "dimension or symbol index mismatch"),
        ("%0 = affine.apply affine_map<()[s] -> (s)>()[%i]", "dimensional operand cannot be used as a symbol"),
        ("%0 = affine.apply affine_map<() -> (1, 2)>()", "mapping must produce one value"),
        ("%0 = affine.min affine_map<() -> ()>()", "at least one result"),
        ("affine.for %j = 0 to %i {}", "cannot be used as a symbol"),
        (f"affine.for %j = 0 to {ONE}(%loaded) {{}}", "cannot be used as a dimension id"),
        (f"affine.for %j = 0 to {ONE}() {{}}", "dim operand count and affine map dim count must match"),
        ("affine.for %j = 0 to affine_map<() -> (1, 2)>() {}", "requires 'min' prefix"),
        ("affine.for %j = affine_map<() -> ()>() to 1 {}", "lower bound map to have at least one result"),
        ("affine.for %j = 0 to 4 step -1 {}", "positive signed integer"),
        ("affine.for %j = 0 to 4 iter_args(%a = %x) -> (f32, f32) {}", "loop-carried values and results"),
        ("%0 = affine.for %j = 0 to 4 iter_args(%a = %x) -> f32 {}", "same number of results"),
        ("%0 = affine.for %j = 0 to 4 iter_args(%a = %x) -> f32 { affine.yield %n : index }", "types mismatch"),
        ("affine.if affine_set<(d) : (d == 0)>(%loaded) {}", "cannot be used as a dimension id"),
        ("affine.if affine_set<()[s] : (s == 0)>() {}", "integer set symbol count must match"),
        ("%0 = affine.if affine_set<() : ()>() -> f32 { affine.yield %x : f32 }", "from parent to parent"),
        ("affine.parallel (%a, %b) = (0) to (4) {}", "must all match"),
        ("affine.parallel (%a) = (0) to (4) step (%n) {}", "steps must be constant integers"),
        ("affine.parallel (%a) = (max()) to (4) {}", "at least one result"),
        ('%0 = affine.parallel () = () to () reduce ("sum") -> f32 {}', "invalid reduction value"),
        ('%0 = affine.parallel () = () to () reduce ("addi") -> f32 { affine.yield %x : f32 }', "cannot match"),
        ("%0 = affine.parallel () = () to () -> f32 { affine.yield %x : f32 }", "a reduction must be specified"),
        (f"%0 = affine.load %m[%loaded] {BUFFER}", "cannot be used as a dimension id"),
        (f"%0 = affine.load %m[%i * %i] {BUFFER}", "non-affine expression"),
        (f"%0 = affine.load %m[i] {BUFFER}", "undeclared identifier"),
        (f"affine.store %n, %m[] {BUFFER}", "must equal memref rank"),
        (f"%0 = affine.vector_load %m[0] {BUFFER}, vector<2xf32>", "same elemental type"),
        (f"affine.prefetch %m[0], read, locality<4>, data {BUFFER}", "maximum value is 3"),
        (f"affine.prefetch %m[0], both, locality<1>, data {BUFFER}", "'read' or 'write'"),
        (f"affine.dma_start %m[0], %m[0], %m[0], %n, %n {BUFFER}", "two stride related operands"),
        (f"affine.dma_wait %m[%loaded], %n {BUFFER}", "valid dimension or symbol"),
        ("%0 = affine.delinearize_index %n into (2, 3) : index", "an index for each basis element"),
        ("%0:2 = affine.delinearize_index %n into (2, 0) : index, index", "statically non-positive"),
        ("%0 = affine.linearize_index [%n, %n] by () : index", "a basis element for each index"),
        ("scf.execute_region { affine.yield }", "only terminates affine.if/for/parallel"),
    ],
)
def test_refused(op, message):
    with pytest.raises(pyopt.Error, match=re.escape(message)) as raised:
        pyopt.parse(FUNCTION.format(op))
    assert raised.value.place.line == 5
