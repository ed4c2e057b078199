"""Deferring a pattern changes when it is imported, and never which ops it is offered or in what order."""

import subprocess
import sys
from pathlib import Path

from pyopt import registry
from pyopt.ir.dialect import load
from pyopt.passes.fusion import CLEANUP_PATTERNS
from pyopt.rewrite.pattern import PatternSet, loaded

EXAMPLE = Path(__file__).parents[2] / "examples" / "fuse.mlir"


def test_each_op_gets_the_patterns_that_it_would_if_all_were_loaded():
    names = [name for name, home in registry.DIALECTS.items() if isinstance(home, str)]
    patterns = list(CLEANUP_PATTERNS)
    for dialect in map(registry.find_dialect, names):
        patterns += [*load(dialect.general_canonicalizations), *load(dialect.canonicalizations)]
    lazy, eager = PatternSet(patterns), PatternSet(loaded(patterns))
    assert len(eager.patterns) > len(lazy.patterns)
    kinds = [registry.op_class(op) for name in names for op in registry.op_names(name)]
    assert [kind.name for kind in kinds if lazy[kind] != eager[kind]] == []


def test_fusing_generics_imports_nothing_for_other_ops():
    program = (
        "import sys, pyopt; pyopt.run_passes(pyopt.parse_file(sys.argv[1]), 'linalg-fuse-elementwise');"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program, EXAMPLE], text=True).split()
    assert "pyopt.transforms.fusion.elementwise" in modules
    unwanted = "pyopt.patterns.tensor.", "pyopt.patterns.affine.", "pyopt.dialects.linalg.pack", "numpy"
    assert [name for name in modules if name.startswith(unwanted)] == []
